"""Excel workbooks."""

import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import pyarrow as pa
import pyarrow.compute as pc

from address_er.engine import headings
from address_er.engine.files import rows
from address_er.engine.files.delimited import as_text
from address_er.errors import InputError

# Excel's own limits: the rows below a header, and the digits that a number keeps.
MAX_ROWS = 2**20 - 1
MAX_EXACT_NUMBER = 10**15
# In characters: room for a heading and its filter button, and for a usual address.
HEADING_MARGIN = 4
MAX_COLUMN_WIDTH = 60

_DAMAGED = (BadZipFile, KeyError, SyntaxError, ValueError)
# The formats with which Excel shows a number as a code: 00000, or 00000-0000 for ZIP+4.
_CODE_FORMAT = re.compile(r"(0{2,})(?:\\?-(0+))?")


def read(path: Path) -> pa.RecordBatchReader:
    """The one visible sheet that holds addresses, or else the first that holds anything."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)
    except _DAMAGED:
        raise _unreadable(path) from None
    tables = {}
    for sheet in book.worksheets:
        cells = _rows(sheet, path)
        if sheet.sheet_state == "visible" and (first := next(cells, None)):
            tables[sheet.title] = rows.split_header(chain([first], cells), str(path))
    if not tables:
        raise InputError(f"{path} is empty. It needs a row of column names, then the records.")
    likely = [name for name in tables if any(map(headings.names_an_address, tables[name][0]))]
    if len(likely) > 1:
        raise InputError(
            f"{path} has addresses in several sheets: {', '.join(map(repr, likely))}. "
            "Hide or delete all but one, or save that one as a file of its own."
        )
    header, body = tables[(likely or list(tables))[0]]
    return rows.to_table(header, body, str(path), padded=False)


def write(table: pa.RecordBatchReader, path: Path, choices: Mapping[str, Sequence[str]]) -> None:
    """One sheet, in which text is never a formula. ``choices`` gives columns a drop-down list."""
    import xlsxwriter

    with (
        TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        sheet = book.add_worksheet()
        names = table.schema.names
        bold = book.add_format({"bold": True})
        for position, name in enumerate(names):
            _write_text(sheet, 0, position, name, bold)
        widths = [len(name) + HEADING_MARGIN for name in names]
        last = 0
        for batch in table:
            check_room(last + len(batch))
            for position, column in enumerate(batch):
                if not pa.types.is_floating(column.type):
                    longest = pc.max(pc.utf8_length(as_text(column))).as_py() or 0
                    widths[position] = max(widths[position], longest + 1)
            for values in zip(*map(_cell_values, batch), strict=True):
                last += 1
                for position, value in enumerate(values):
                    if isinstance(value, str):
                        _write_text(sheet, last, position, value)
                    elif value is not None and math.isfinite(value):
                        sheet.write_number(last, position, value)
        for position, name in enumerate(names):
            sheet.set_column(position, position, min(widths[position], MAX_COLUMN_WIDTH))
            if name in choices and last:
                allowed = {"validate": "list", "source": list(choices[name])}
                sheet.data_validation(1, position, last, position, allowed)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, last, len(names) - 1)


def check_room(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"A sheet holds {MAX_ROWS:,} rows. Write .csv or .parquet instead.")


def _rows(sheet: Any, path: Path) -> Iterator[rows.Row]:
    # Many programs record a sheet's size wrongly, which would cut its rows short.
    sheet.reset_dimensions()
    try:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            shown = list(map(_shown, cells))
            if "".join(shown).strip():
                yield line, shown
    except _DAMAGED:
        raise _unreadable(path) from None


def _shown(cell: Any) -> str:
    """A cell as the person who typed it means it: 2134 in the ZIP code format is 02134."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        # A workbook spells a control character as _x000D_.
        return re.sub("_x(00[01][0-9A-F]|005F|FFF[EF])_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if cell.data_type != "n" or not float(value).is_integer():
        return str(value)
    digits = str(int(value))
    if code := _CODE_FORMAT.fullmatch(cell.number_format):
        digits = digits.zfill(len(code[1]) + len(code[2] or ""))
        if code[2]:
            return f"{digits[: -len(code[2])]}-{digits[-len(code[2]) :]}"
    return digits


def _cell_values(column: pa.Array) -> list[Any]:
    if pa.types.is_integer(column.type):
        numbers = column.to_pylist()
        return [str(each) if each and abs(each) >= MAX_EXACT_NUMBER else each for each in numbers]
    return list((column if pa.types.is_floating(column.type) else as_text(column)).to_pylist())


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _unreadable(path: Path) -> InputError:
    return InputError(
        f"{path} is not an .xlsx workbook, or is damaged or has a password. Save it again as .xlsx."
    )
