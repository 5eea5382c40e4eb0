"""Files as people save them give the clean file's rows, or a message that names the cause."""

import csv
import io
import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_er.engine.files import read_file, rows, text
from address_er.errors import InputError

HEADER = ["id", "address", "name"]
RECORDS = [
    ["007", "Café Rouge, 12 Oak St, Leeds, LS1 4AB", "O\u2019Neil; J"],
    ["8", 'The "Old" Mill, Hill Road, York', None],
    ["NA", "4 Elm Ave\nSalem, MA 01970", "Zoë"],
]
CLEAN = [dict(zip(HEADER, record, strict=True)) for record in RECORDS]


def as_csv(table=(HEADER, *RECORDS), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(table)
    return file.getvalue()


def read(tmp_path, content, name="in.csv", encoding=None):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_file(path, encoding).read_all().to_pylist()


def workbook(tmp_path, formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in table:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(tmp_path / "in.xlsx")
    return read_file(tmp_path / "in.xlsx").read_all().to_pylist()


FORMS = {
    "clean": as_csv(),
    "windows-1252": as_csv().encode("cp1252"),
    "byte order mark": as_csv().encode("utf-8-sig"),
    "utf-16": as_csv().encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + as_csv()).encode("utf-16-be"),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "excel's unicode text": as_csv(delimiter="\t").encode("utf-16"),
    "excel's separator line": "sep=;\r\n" + as_csv(delimiter=";"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL, delimiter=";"),
    "old mac line ends": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": as_csv().rstrip(),
    "spaces in the header": as_csv([[" id", "address ", "name\u00a0"], *RECORDS]),
    "title": "Customers, March 2024\n\n" + as_csv(delimiter=";"),
    "title with commas": "Exported Monday, March 3, 2024, by Finance\n" + as_csv(),
    "title that names addresses": "Customer addresses\n" + as_csv(delimiter=";"),
    "padded title": as_csv([["Addresses", "", ""], ["Exported", "today", ""], HEADER, *RECORDS]),
    "empty rows": as_csv([[], HEADER, ["", "", ""], *RECORDS[:2], [" "], RECORDS[2], []]),
    "empty first column": as_csv([["", *row] for row in [HEADER, *RECORDS]]),
    "separator ending each line": as_csv([[*row, ""] for row in [HEADER, *RECORDS]]),
    "separator ending each record": as_csv([HEADER, *([*row, ""] for row in RECORDS)]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_csv_file_gives_the_clean_rows(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == CLEAN


def test_an_accent_far_down_a_windows_file_is_read(tmp_path):
    content = "id,address\n" + "1,12 Oak St\n" * 100_000 + "2,3 Rue Général\n"
    assert read(tmp_path, content.encode("cp1252"))[-1]["address"] == "3 Rue Général"


@pytest.mark.parametrize(
    ("saved", "named"), [("cp1250", "cp1250"), ("utf-16-le", "utf-16-le"), ("utf-8", "cp1250")]
)
def test_another_encoding_can_be_named_without_spoiling_a_utf_8_file(tmp_path, saved, named):
    content = "id,address\n1,ul. Łąkowa 5\n".encode(saved)
    assert read(tmp_path, content, encoding=named) == [{"id": "1", "address": "ul. Łąkowa 5"}]


def test_a_typed_list_under_one_heading_needs_no_quotes(tmp_path):
    found = read(tmp_path, "Address\n12 Oak St, Leeds\n4 Elm Ave\n")
    assert found == [{"Address": "12 Oak St, Leeds"}, {"Address": "4 Elm Ave"}]


def test_a_record_with_a_usual_word_is_not_taken_for_the_header(tmp_path):
    assert len(read(tmp_path, "who,where,near\nAl,1 High St,Bath\nBo,2 Mill Rd,Street\n")) == 2
    assert len(read(tmp_path, "Address\n1 High St\nThe Barn, Mill Rd, Street\n")) == 2


@pytest.mark.parametrize(
    ("content", "heading"),
    [
        ("Sites\nwho;where\nAl;1 High St\nBo;2 Mill Rd\n", "where"),
        ("Site addresses\nwho;where\nAl;1 High St\nBo;2 Mill Rd\n", "where"),
        ("Addresses, March\nwho;address\nAl;1 High St\nBo;2 Mill Rd\n", "address"),
        ("Addresses\nwho;address\nAl;1 High St\nBo;2 Mill Rd\n", "address"),
        ("Addresses\nAddress\n1 High St\n2 Mill Rd\n", "Address"),
        ("Site addresses\n\nAddress\n1 High St\n2 Mill Rd\n", "Address"),
        ("Site addresses\n1 High St\n2 Mill Rd\n", "Site addresses"),
    ],
)
def test_a_title_is_told_from_a_heading(tmp_path, content, heading):
    assert [row[heading] for row in read(tmp_path, content)] == ["1 High St", "2 Mill Rd"]


def test_repeated_and_blank_headings_are_told_apart(tmp_path):
    [row] = read(tmp_path, "address,Address,\na,b,c\n")
    assert row == {"address": "a", "Address (column 2)": "b", "unnamed (column 3)": "c"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('id,address\n1,"a\nb"\n2,12 Oak St, Leeds\n3,c\n4\n', "line 4 has 3, line 6 has 1"),
        ("id,address\n1,12 Oak St, Leeds\n2,12 Oak St, York\n", "line 2 has 3, line 3 has 3"),
        ("id,address,zip\n1,a,2\n2,12 Oak St, Leeds,\n3,b,4\n", "line 3 has 4"),
        ('id,address\n1,a\n2,"12 Oak St\n3,c\n', "line 3: a quoted cell"),
        ('id,address\n1,"12 Oak St\n2,"Leeds"\n', "line 2: a quoted cell"),
        ("", "is empty"),
        (as_csv().encode("utf-16-le"), "--encoding"),
        (b"id,address\n1,12 Oak St\x81\x8d\n", "--encoding"),
    ],
)
def test_a_malformed_file_is_refused_without_quoting_an_address(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, content)
    assert "Oak" not in str(refusal.value)


def test_a_malformed_row_after_the_first_batch_is_reported(tmp_path):
    with pytest.raises(InputError, match=f"line {rows.ROWS_PER_BATCH + 2} has 3"):
        read(tmp_path, "id,address\n" + "1,a\n" * rows.ROWS_PER_BATCH + "2,b,c\n")


@pytest.mark.parametrize(
    ("name", "encoding", "cause"),
    [
        ("in.xlsx", None, "not an .xlsx workbook"),
        ("in.xls", None, "Save it as .xlsx"),
        ("in.csv", "klingon", "--encoding klingon"),
        ("in.csv", "ascii", "is not ascii text"),
        ("in.jsonl", None, "line 1 is not a whole JSON object"),
    ],
)
def test_a_file_that_is_not_what_it_is_called_is_refused(tmp_path, name, encoding, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, as_csv().encode("cp1252"), name, encoding)


def test_a_file_too_large_to_detect_needs_its_encoding_named(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_DETECTED_BYTES", 10)
    with pytest.raises(InputError, match="--encoding utf-8"):
        read(tmp_path, as_csv())
    assert read(tmp_path, as_csv(), encoding="utf-8") == CLEAN


def test_a_workbook_gives_the_clean_rows_from_its_sheet_of_addresses(tmp_path):
    table = [["Customers"], [], HEADER, RECORDS[0], [], *RECORDS[1:]]
    assert workbook(tmp_path, notes=[["Read me"]], hidden=table[2:4], data=table) == CLEAN


def test_a_workbooks_numbers_read_as_they_are_shown(tmp_path):
    table = [
        ["id", "zip", "long zip", "other"],
        [7, 2134, 21341234, datetime(2024, 3, 1)],
        [123456789012345.0, 60634.0, "#N/A", 1.5],
    ]
    formats = [("A2", "000"), ("B2", "00000"), ("C2", r"00000\-0000")]
    assert [list(row.values()) for row in workbook(tmp_path, formats, data=table)] == [
        ["007", "02134", "02134-1234", "2024-03-01"],
        ["123456789012345", "60634", None, "1.5"],
    ]


def test_a_workbook_with_two_sheets_of_addresses_is_ambiguous(tmp_path):
    with pytest.raises(InputError, match="'north', 'south'"):
        workbook(tmp_path, north=[HEADER, *RECORDS], south=[HEADER, *RECORDS])


@pytest.mark.parametrize(
    "content", ["\n\n".join(map(json.dumps, CLEAN)), json.dumps(CLEAN, indent=2)]
)
def test_json_gives_the_clean_rows(tmp_path, content):
    assert read(tmp_path, content, "in.jsonl") == CLEAN


def test_json_keeps_whole_numbers_and_flattens_objects(tmp_path):
    content = (
        '{"id": 1, "at": {"zip": 60634}}\n{"id": 2, "at": {"zip": "02134"}, "on": "2024-03-01"}'
    )
    assert read(tmp_path, content, "in.jsonl") == [
        {"id": 1, "at.zip": "60634", "on": None},
        {"id": 2, "at.zip": "02134", "on": "2024-03-01"},
    ]


WESTERN = "abcdeLMN 0123,;\t\"'\n-éèüñçÅ£\u2019\u2013"


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    case=st.sampled_from(
        [("utf-8", None), ("utf-8-sig", None), ("utf-16", None), ("cp1252", WESTERN)]
    ).flatmap(
        lambda form: st.tuples(
            st.just(form[0]),
            st.lists(st.text(form[1] or st.characters(codec="utf-8")), min_size=1, max_size=4),
        )
    ),
    separator=st.sampled_from(",;\t"),
)
def test_any_text_survives_any_separator_and_encoding(tmp_path_factory, case, separator):
    encoding, endings = case
    addresses = [f"12 Café St {ending}" for ending in endings]
    content = as_csv([["id", "address"], *enumerate(addresses)], delimiter=separator)
    found = read(tmp_path_factory.getbasetemp(), content.encode(encoding))
    assert pa.Table.from_pylist(found)["address"].to_pylist() == addresses
