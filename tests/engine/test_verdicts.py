import pyarrow as pa
import pytest

from address_er.engine.verdicts import as_labels, read_verdicts
from address_er.errors import InputError

HEADER = "ID_1;address_1;id_2;address_2;Verdict\n"


def verdicts(tmp_path, content):
    (tmp_path / "review.csv").write_text(content)
    return [tuple(row.values()) for row in read_verdicts(tmp_path / "review.csv").to_pylist()]


def test_only_filled_in_rows_count_and_each_counts_once(tmp_path):
    content = HEADER + "007;'=a;1;b; Match \n8;c;2;d;\n9;e;3;f;DIFFERENT\n9;e;3;f;different\n"
    assert verdicts(tmp_path, content) == [
        ("007", "=a", "1", "b", "match"),
        ("9", "e", "3", "f", "different"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            HEADER + "1;a;2;b;match\n1;a;2;b;different\n",
            "both 'match' and 'different' of '1' and '2'",
        ),
        (HEADER + "1;a;2;b;maybe\n", "'maybe'"),
        (HEADER + "1;a;;b;match\n", "lacks an id"),
        ("id,address\n1,a\n", "no column 'id_1'"),
    ],
)
def test_verdicts_that_cannot_be_obeyed_are_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        verdicts(tmp_path, content)


def test_verdicts_serve_as_labels():
    review = {
        "address_1": list("abc"),
        "address_2": list("def"),
        "verdict": ["match", None, "different"],
    }
    labels = as_labels(pa.table(review)).to_pydict()
    assert labels == {"address_1": ["a", "c"], "address_2": ["d", "f"], "label": [1, 0]}
