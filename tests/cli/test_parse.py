import json

import pandas as pd
import pytest

from address_er.cli import main
from address_er.text.segment import FIELDS


def test_one_address_gives_the_fourteen_fields(capsys):
    assert main(["parse", "Apt 3, 123 W. Main St., Lima OH", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == dict.fromkeys(FIELDS) | {
        "Unit": "3",
        "StreetNumber": "123",
        "StreetName": "<West> Main <Street>",
        "City": "Lima",
        "County-State": "OH",
    }
    assert main(["parse", "PO Box 7"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert (len(lines), [line for line in lines if line[1:]]) == (14, [["POBox", "7"]])


def test_a_table_keeps_its_rows_and_columns(tmp_path):
    table, out = tmp_path / "in.csv", tmp_path / "out.parquet"
    table.write_text(f"id,Address,City\n01,12 Oak St,Leeds\n02,,\n03,{'12 Oak ' * 999},\n")
    assert main(["parse", str(table), "--out", str(out)]) == 0
    parsed = pd.read_parquet(out)
    assert list(parsed) == ["id", "Address", "City", *(f"parsed_{field}" for field in FIELDS)]
    assert parsed[["id", "parsed_StreetNumber", "parsed_City"]].values.tolist() == [
        ["01", "12", "Leeds"],
        ["02", None, None],
        ["03", None, None],
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("12 Oak " * 999, "at most"), (__file__, "--out")], ids=["long", "file"]
)
def test_what_is_not_one_address_is_refused(capsys, text, cause):
    assert main(["parse", text]) == 2
    assert cause in capsys.readouterr().err
