"""CSV files, with any of the usual separators and encodings."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from address_er.engine import headings
from address_er.engine.files import rows, text
from address_er.errors import InputError

SEPARATORS = ",;\t|"
# Far above any real cell, a map's outline included. A longer one is a quote that never closes.
MAX_CELL_LENGTH = 2**24
# The sniffer's patterns take quadratic time.
MAX_SNIFFED_LENGTH = 4096

# A spreadsheet runs a cell that starts like this, unless it is only a number.
_FORMULA = r"'*(?:[\t\r]|\s*[=+\-@])"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def read(path: Path, encoding: str | None) -> pa.RecordBatchReader:
    encoding = text.encoding_of(path, encoding)
    separator = _separator(list(islice(text.lines(path, encoding), rows.MAX_ROWS_ABOVE_HEADER)))
    header, body = rows.split_header(_rows(path, encoding, separator), str(path))
    if len(header) == 1 and rows.header_likeness(header):
        # In a list typed under one heading, every comma is part of an address.
        body = ((line, [", ".join(filter(None, cells))]) for line, cells in body)
    return rows.to_table(header, body, str(path), padded=True)


def write(table: pa.RecordBatchReader, path: Path) -> None:
    names = _guarded(pa.array(table.schema.names, pa.string())).to_pylist()
    schema = pa.schema([(name, pa.string()) for name in names])
    with pyarrow.csv.CSVWriter(path, schema) as writer:
        for batch in table:
            writer.write(pa.record_batch([_guarded(as_text(c)) for c in batch], schema=schema))


def as_text(column: pa.Array) -> pa.Array:
    """A column of any type as text. Lists and structures become JSON, and bytes hexadecimal."""
    if pa.types.is_nested(column.type):
        values = column.to_pylist()
        column = pa.array(
            None if value is None else json.dumps(value, default=str, ensure_ascii=False)
            for value in values
        )
    elif column.type in (pa.binary(), pa.large_binary(), pa.binary_view()):
        column = pa.array(value and value.hex() for value in column.to_pylist())
    return column.cast(pa.string())


def unguarded(table: pa.RecordBatchReader) -> pa.RecordBatchReader:
    """Rows of a CSV file that ``write`` made, without the apostrophes that it added."""

    def restored(column: pa.Array) -> pa.Array:
        if column.type != pa.string():
            return column
        return pc.replace_substring_regex(column, f"^'({_FORMULA})", r"\1", max_replacements=1)

    batches = (pa.record_batch(list(map(restored, batch)), table.schema) for batch in table)
    return pa.RecordBatchReader.from_batches(table.schema, batches)


def _guarded(column: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(column, f"^{_FORMULA}")
    if not pc.any(risky).as_py():
        return column
    risky = pc.and_not(risky, pc.match_substring_regex(column, _NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", column, ""), column)


def _separator(top: list[str]) -> str:
    """Sniffed from the header where there is a likely one, since addresses are full of commas."""
    cells = [re.split(f"[{SEPARATORS}]", line) for line in top]
    likeness = list(map(rows.header_likeness, cells))
    # Of two lines that are alike, the upper is a title.
    best = max(range(len(top)), key=lambda at: (likeness[at], rows.header_signs(cells[at]), at))
    is_header = likeness[best] and (len(cells[best]) > 1 or headings.is_known(top[best]))
    sample = top[best] if is_header else "".join(top[len(top) // 2 :])
    try:
        return csv.Sniffer().sniff(sample[:MAX_SNIFFED_LENGTH], SEPARATORS).delimiter
    except csv.Error:
        return ","


def _rows(path: Path, encoding: str, separator: str) -> Iterator[rows.Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    lines = text.lines(path, encoding)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a quoted cell does not end properly ({error}). Close the quote, "
            "and write a quote inside a cell as two."
        ) from None
