import json
import runpy
import sys
from pathlib import Path

import pytest

from address_er.cli import main

HEADER = "address_1,address_2,label,kind,split\n"
# By `plain`: one true match, one false, two missed and one rightly refused.
ROWS = """\
1 Oak St Lima OH,1 Oak St Lima OH,1,same,test
Oak St,Oak St,0,vague,test
1 Oak St Lima OH,1 Oak Street Lima OH,1,spelling,test
N/A,1 Oak St,1,spelling,Test
1 Oak St Lima OH,92 Elm Rd Reno NV,0,,test
2 Oak St,2 Oak St,0,same,train
"""


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text(HEADER + ROWS)
    return tmp_path / "pairs.csv"


def figures(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_test_split_is_judged_overall_and_by_kind(pairs, capsys):
    plain = figures(capsys, pairs, "--method", "plain")["plain"]
    assert (plain["precision"], plain["recall"], plain["accuracy"]) == (1 / 2, 1 / 3, 2 / 5)
    assert (plain["pairs"], plain["unusable"]) == (5, 1)
    accuracy = {kind: own["accuracy"] for kind, own in plain["by_kind"].items()}
    assert accuracy == {"none": 1, "same": 1, "spelling": 0, "vague": 0}
    assert plain["by_kind"]["spelling"]["precision"] is None


def test_without_a_split_every_row_is_judged_by_every_method(pairs, capsys):
    pairs.write_text("A;B;Label\n1 Oak St;1 Oak St;yes\n1 Oak St;92 Elm Rd;no\n")
    found = figures(capsys, pairs, "--baselines", "--left", "a", "--right", "b")
    assert len(found) == 14
    assert all({"precision", "recall", "accuracy", "seconds"} < set(own) for own in found.values())
    assert found["tfidf"]["accuracy"] == found["segment"]["accuracy"] == 1


def test_the_filled_in_rows_of_a_review_file_are_labels(pairs, capsys):
    rows = ["1 Oak St,1 Oak St,match", "1 Oak St,1 Oak St,different", "1 Oak St,2 Oak St,"]
    pairs.write_text("\n".join(["address_1,address_2,verdict", *rows]))
    plain = figures(capsys, pairs, "--method", "plain")["plain"]
    assert (plain["pairs"], plain["precision"]) == (2, 0.5)


def test_the_tables_are_printed_and_the_plots_drawn(pairs, tmp_path, capsys):
    plots = tmp_path / "new" / "quality.svg"
    assert main(["evaluate", str(pairs), "--method", "plain", "--plots", str(plots)]) == 0
    last = capsys.readouterr().out.splitlines()[-1]
    assert last.replace("|", " ").split()[:4] == ["plain", "0.500", "0.333", "0.400"]
    assert "Calibration" in plots.read_text()


@pytest.mark.parametrize("row", ["N/A,N/A,1", "1 Oak St,1 Oak St,1", "1 Oak St,1 Oak St,0"])
def test_one_pair_can_be_plotted(pairs, tmp_path, capsys, row):
    pairs.write_text(f"address_1,address_2,label\n{row}\n")
    assert figures(capsys, pairs, "--plots", tmp_path / "one.svg")["shipped"]["pairs"] == 1


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("address_1,address_2\na,b\n", [], "no column 'label'"),
        ("address_1,address_2,label\n", [], "no pairs"),
        (HEADER + "a,b,maybe,x,test\n", [], "'maybe'"),
        (HEADER + "a,b,1,x,train\n", [], "no row whose 'split' is test"),
        (HEADER + ROWS, ["--method", "jaccard"], "no method 'jaccard'"),
        (HEADER + ROWS, ["--baselines", "--level", "town"], "no level but building"),
        (HEADER + ROWS, ["--plots", "quality.xlsx"], "must end in"),
    ],
)
def test_a_mistake_is_named(pairs, capsys, text, options, cause):
    pairs.write_text(text)
    assert main(["evaluate", str(pairs), *options]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.usefixtures("spark")
def test_the_spark_job_gives_the_embedded_figures(pairs, capsys, monkeypatch):
    embedded = figures(capsys, pairs)["shipped"]
    monkeypatch.setattr(sys, "argv", ["evaluate.py", str(pairs), "--json"])
    with pytest.raises(SystemExit, match=r"^0$"):
        runpy.run_path(str(Path(__file__).parents[2] / "jobs/evaluate.py"), run_name="__main__")
    assert json.loads(capsys.readouterr().out)["shipped"]["by_kind"] == embedded["by_kind"]
