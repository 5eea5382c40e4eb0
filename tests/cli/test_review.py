"""Doubtful pairs go out as a spreadsheet, and the verdicts that come back stick."""

from pathlib import Path

import openpyxl
import pytest

from address_er.engine import read_table
from address_er.engine.verdicts import as_labels

HEADER = ["id", "address"]
RECORDS = [["007", "73 Cobden Terrace, York"], ["8", "=Shop, 18 Wharf Street, Bristol"]]
REFERENCE = [["a", "73A Cobden Terrace, York"], ["b", "18B Wharf Street, Bristol"]]
VERDICTS = {"007": "match", "8": "Different "}


def fill_in(name, verdicts):
    book = openpyxl.load_workbook(name)
    for first, *_, verdict in book.active.iter_rows(min_row=2):
        verdict.value = verdicts.get(first.value)
    book.save(name)


@pytest.fixture
def link(desk):
    desk.write("records.csv", HEADER, *RECORDS)
    desk.write("reference.csv", HEADER, *REFERENCE)

    def decisions(out, *options):
        desk.run("link", "records.csv", "reference.csv", "--out", out, *options)
        rows = desk.read(out) if "." in out else read_table(f"{out}/matches").to_pylist()
        return {row["id"]: row["decision"] for row in rows}

    return decisions


def test_a_delta_result_obeys_a_verdict_until_an_address_changes(desk, link):
    assert link("out") == {"007": "review", "8": "review"}
    assert desk.run("review", "out", "--out", "review.xlsx")["rows"] == 2
    fill_in("review.xlsx", VERDICTS)
    assert link("out", "--overrides", "review.xlsx") == {"007": "match", "8": "different"}
    assert link("out") == {"007": "match", "8": "different"}
    assert desk.run("review", "out", "--out", "next.xlsx")["rows"] == 0

    desk.write("records.csv", HEADER, ["007", "73B Cobden Terrace, York"], RECORDS[1])
    assert link("out")["007"] != "match"
    assert link("out")["8"] == "different"


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
def test_a_one_file_result_takes_the_verdicts_each_run(desk, link, out):
    link(out)
    desk.run("review", out, "--out", "review.xlsx")
    assert {row["address_1"] for row in desk.read("review.xlsx")} == {r[1] for r in RECORDS}
    fill_in("review.xlsx", VERDICTS)
    assert link(out, "--overrides", "review.xlsx") == {"007": "match", "8": "different"}
    assert link(out) == {"007": "review", "8": "review"}


def test_filled_in_verdicts_are_never_overwritten_and_serve_as_labels(desk, link):
    link("out.csv")
    desk.run("review", "out.csv", "--out", "review.xlsx")
    desk.run("review", "out.csv", "--out", "review.xlsx")
    fill_in("review.xlsx", {"007": "match"})
    assert "filled-in" in desk.refusal("review", "out.csv", "--out", "review.xlsx")
    assert "filled-in" in desk.refusal("dedupe", "records.csv", "--out", "review.xlsx")
    assert as_labels(read_table("review.xlsx")).to_pylist() == [
        {"address_1": RECORDS[0][1], "address_2": REFERENCE[0][1], "label": 1}
    ]


@pytest.mark.parametrize(("verdict", "buildings"), [("match", 1), ("different", 2)])
def test_dedupe_asks_once_about_two_buildings(desk, verdict, buildings):
    forms = [f"{number} Cobden {kind}, York" for number in ("73", "73A") for kind in ("Rd", "Road")]
    dedupe = ("dedupe", desk.write("in.csv", HEADER, *enumerate(forms)), "--out", "out")
    desk.run(*dedupe)
    assert desk.run("review", "out", "--out", "review.xlsx")["rows"] == 1
    assert desk.read("review.xlsx")[0]["reason"] == "letter_differs"
    fill_in("review.xlsx", dict.fromkeys("0123", verdict))
    assert desk.run(*dedupe, "--overrides", "review.xlsx")["buildings"] == buildings
    assert desk.run("review", "out", "--out", "next.xlsx")["rows"] == 0


def test_verdicts_that_contradict_each_other_are_named(desk):
    addresses = {key: f"73{key} Cobden Road, York" for key in "ABC"}
    desk.write("in.csv", HEADER, *addresses.items())
    said = {"AB": "match", "BC": "match", "AC": "different"}
    desk.write(
        "review.csv",
        ["id_1", "address_1", "id_2", "address_2", "verdict"],
        *([a, addresses[a], b, addresses[b], verdict] for (a, b), verdict in said.items()),
    )
    refusal = desk.refusal("dedupe", "in.csv", "--out", "out.csv", "--overrides", "review.csv")
    assert "'A' and 'C' are 'different'" in refusal
    assert "Cobden" not in refusal


def test_spark_gives_the_same_review_and_report(desk, spark):
    desk.run("dedupe", desk.write("in.csv", HEADER, *RECORDS, *REFERENCE), "--out", "out")
    for engine in ("embedded", "spark"):
        desk.run("review", "out", "--out", f"{engine}.csv", "--engine", engine)
        desk.run("report", "out", "--out", f"{engine}.html", "--engine", engine)
    assert len(desk.read("spark.csv")) == 2
    for ending in ("csv", "html"):
        assert Path(f"spark.{ending}").read_bytes() == Path(f"embedded.{ending}").read_bytes()
