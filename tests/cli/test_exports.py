"""Through the real commands, an export as people have it gives the clean file's result."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from address_er.cli import main
from address_er.engine import read_table

PARTS = [
    [1, "Café Noir, 37 Whitcomb St", "Boston", 2134],
    [2, "2210 N Alder Ave", "Chicago", 60614],
    [3, "5 O\u2019Hara Way", "Denver", 80204],
    [4, "N/A", None, None],
]
HEADER = ["id", "address"]
ROWS = [[id, f"{street}, {city}, {zip:05}" if city else street] for id, street, city, zip in PARTS]
CLEAN = [HEADER, *ROWS]
SPLIT = [[*row[:3], row[3] and f"{row[3]:05}"] for row in PARTS]


def text(table, encoding="utf-8", above="", **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(table)
    return "in.csv", (above + file.getvalue()).encode(encoding)


def sheet(table, zip_format="General"):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    for cell in book.active["D"]:
        cell.number_format = zip_format
    book.save(file)
    return "in.xlsx", file.getvalue()


def parquet(table):
    file = io.BytesIO()
    pq.write_table(pa.table(list(zip(*table[1:], strict=True)), names=table[0]), file)
    return "in.parquet", file.getvalue()


# Each form's file, and then any options that it needs.
FORMS = {
    "windows-1252": text(CLEAN, "cp1252"),
    "utf-16": text(CLEAN, "utf-16"),
    "byte order mark": text(CLEAN, "utf-8-sig"),
    "another encoding": (*text(CLEAN, "mac-roman"), "--encoding", "mac-roman"),
    "semicolons": text(CLEAN, delimiter=";"),
    "tabs": text(CLEAN, delimiter="\t"),
    "headers in any case and spacing": text([[" ID", "ADDRESS "], *ROWS]),
    "a title": text(CLEAN, above="Customers, March\n\n"),
    "empty rows": text([HEADER, ROWS[0], [], ["", ""], *ROWS[1:], []]),
    "line breaks in quotes": text([[id, str(at).replace(", ", ",\n")] for id, at in CLEAN]),
    "xlsx with numbers": sheet([["Id", "Street", "City", "ZIP"], *PARTS], "00000"),
    "json lines": (
        "in.jsonl",
        "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS).encode(),
    ),
    "parquet": parquet(CLEAN),
    "several columns": text([["Customer No", "Address 1", "Town", "Postal Code"], *SPLIT]),
    "no id column": text([row[1:] for row in CLEAN]),
    "awkward names": (
        *text([["a.b", 'the "where"', "`town`; --", "decision"], *SPLIT]),
        *("--id", "a.b", "--address", 'the "where",`town`; --,decision'),
    ),
}


def linked(folder, name, content, *options):
    (folder / name).write_bytes(content)
    reference = Path(__file__).parents[2] / "examples" / "properties.csv"
    out = str(folder / "out.csv")
    assert main(["link", str(folder / name), str(reference), "--out", out, *options]) == 0
    rows = read_table(out).to_pylist()
    return [row | {"address": row["address"].replace("\n", " ")} for row in rows]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    rows = linked(tmp_path_factory.mktemp("clean"), *text(CLEAN))
    assert [row["reference_id"] for row in rows] == ["P13", "P09", None, None]
    return rows


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_files_links(tmp_path, form, clean):
    assert linked(tmp_path, *FORMS[form]) == clean


def test_spark_reads_them_alike(tmp_path, clean, spark):
    table = [["Cust. No", "Address 1", " TOWN", "Zip"], [], *SPLIT]
    everything = text(table, "cp1252", above="Customers\n", delimiter=";")
    assert linked(tmp_path, *everything, "--engine", "spark") == clean


@pytest.mark.parametrize("out", ["out.xlsx", "out"])
def test_kept_columns_come_along_whatever_their_names(desk, out):
    names = ["id", "address", "Reason", 'Plan "B" (old).x']
    desk.write("in.csv", names, ["007", "=1 Oak St", "moved", "@y"])
    desk.run("dedupe", "in.csv", "--out", out, "--keep", ",".join(names[2:]))
    [row] = read_table(out if "." in out else f"{out}/buildings").to_pylist()
    assert (row["id"], row["address"], row["input_Reason"]) == ("007", "=1 Oak St", "moved")
    assert "@y" in row.values()


def test_two_exports_become_a_spreadsheet_and_a_report_with_no_option_but_out(desk):
    desk.run("link", "customers.csv", "properties.csv", "--out", "matches.xlsx")
    assert "addresses from 'Street' + 'City' + 'Postcode'; ids from 'Customer ID'" in desk.log
    assert "larkspur" not in desk.log.lower()
    assert desk.read("matches.xlsx")[0]["reference_id"] == "P01"
    assert "18 records" in Path(desk.run("report", "matches.xlsx")["out"]).read_text("utf-8")


def test_a_malformed_row_stops_the_run_with_its_line(desk):
    Path("in.csv").write_text("id,address\n1,12 Oak St\n2,4 Elm Ave, York\n")
    assert "line 3" in desk.refusal("dedupe", "in.csv", "--out", "out.csv")
    assert not Path("out.csv").exists()


def test_long_and_foreign_text_is_kept_and_matches_nothing(desk):
    addresses = ["12 Oak St " * 10_000, "東京都港区芝公園4-2-8", "大阪市北区梅田4-2-8"]
    addresses += ["12 улица Ленина, Moscow", "12 улица Мира, Moscow"]
    desk.run("dedupe", desk.write("in.csv", HEADER, *enumerate(addresses)), "--out", "out.csv")
    rows = desk.read("out.csv")
    assert [row["address"] for row in rows] == addresses
    assert (rows[0]["decision"], rows[0]["reason"]) == ("unusable", "too_long")
    assert "match" not in {row["decision"] for row in rows}
