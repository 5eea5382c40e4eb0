"""One-file results: text stays text, and nothing of the user's is overwritten."""

import csv

import openpyxl
import pyarrow as pa
import pytest

from address_er.engine.files import check_file_out, read_result, workbook, write_file
from address_er.errors import InputError

FORMATS = ["out.csv", "out.xlsx", "out.parquet"]
RISKY = ["=1+1", "+44 Oak St", "-2 Elm Ave", "@home", "'=quoted", "\t=1", "{=1}", "<r>&</r>"]
PLAIN = ["007", "-12.5", "+3", "a\r\nb", "http://example.com", "_x000D_", "\x01 Zoë", "'Tis"]


def result(addresses, **more):
    rows = len(addresses)
    columns = {"address": addresses, "decision": ["match"] * rows, "reason": ["same"] * rows}
    return pa.table(columns | more).to_reader()


@pytest.mark.parametrize("name", FORMATS)
def test_text_comes_back_as_it_went_in(tmp_path, name):
    write_file(result(RISKY + PLAIN), tmp_path / name)
    assert read_result(tmp_path / name).read_all()["address"].to_pylist() == RISKY + PLAIN


def test_csv_guards_formulas_but_not_numbers(tmp_path):
    write_file(result(["=1+1", "@a", "-2 Elm", "-12.5"], **{"=sum": [-1] * 4}), tmp_path / "o.csv")
    header, *rows = csv.reader((tmp_path / "o.csv").read_text().splitlines())
    assert header[-1] == "'=sum"
    assert [row[0] for row in rows] == ["'=1+1", "'@a", "'-2 Elm", "-12.5"]
    assert rows[0][-1] == "-1"


def test_xlsx_has_text_cells_and_loses_no_digit_of_an_id(tmp_path):
    ids = [7] + [2**60 + 1] * (len(RISKY) - 1)
    write_file(result(RISKY, id=ids), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert [cell.value for cell in sheet["D"][1:3]] == [7, str(2**60 + 1)]


@pytest.mark.parametrize("name", FORMATS[:2])
def test_lists_and_bytes_are_written_as_text(tmp_path, name):
    write_file(result(["a"], tags=[["x", "y"]], key=[b"\xff"], size=[0.5]), tmp_path / name)
    [row] = read_result(tmp_path / name).read_all().to_pylist()
    assert (row["tags"], row["key"], row["size"]) == ('["x", "y"]', "ff", "0.5")


@pytest.mark.parametrize("name", FORMATS)
def test_a_failed_write_leaves_the_earlier_result(tmp_path, name):
    def failing():
        yield from result(["new"])
        raise InputError("line 9")

    write_file(result(["old"]), tmp_path / name)
    with pytest.raises(InputError, match="line 9"):
        write_file(
            pa.RecordBatchReader.from_batches(result(["a"]).schema, failing()), tmp_path / name
        )
    assert read_result(tmp_path / name).read_all()["address"].to_pylist() == ["old"]
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_replaced_result_stays_private(tmp_path):
    (tmp_path / "out.csv").touch(mode=0o600)
    write_file(result(["a"]), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="parquet instead"):
        write_file(result(["a", "b", "c"]), tmp_path / "out.xlsx")


@pytest.mark.parametrize("name", FORMATS)
def test_only_an_earlier_result_without_verdicts_may_be_replaced(tmp_path, name):
    out = tmp_path / name
    write_file(result(["a", "b"], Verdict=[None, None]), out)
    check_file_out(out, ["elsewhere.csv", None])
    with pytest.raises(InputError, match="also an input"):
        check_file_out(out, [tmp_path / ".." / tmp_path.name / name])
    write_file(result(["a", "b"], Verdict=[None, "match"]), out)
    with pytest.raises(InputError, match="filled-in verdicts"):
        check_file_out(out)
    write_file(pa.table({"id": ["1"], "address": ["a"]}).to_reader(), out)
    with pytest.raises(InputError, match="not an earlier result"):
        check_file_out(out)
