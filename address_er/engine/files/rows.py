"""From the rows of a CSV file or a sheet to a table: find the header, and check each row."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low

import pyarrow as pa

from address_er.engine import headings
from address_er.errors import InputError

log = logging.getLogger(__name__)

# A row's line in its file, and its cells.
Row = tuple[int, list[str]]

# A title and its notes are never longer than this.
MAX_ROWS_ABOVE_HEADER = 50
# A title has one cell, and a note such as "Exported on", "1 March" has two.
MAX_TITLE_CELLS = 2
MAX_HEADING_LENGTH = 100
ROWS_PER_BATCH = 16_384
MAX_FAULTS_LISTED = 10


def header_likeness(cells: Iterable[str]) -> int:
    """How many of ``cells`` are usual names of columns."""
    return sum(
        headings.is_known(cell) or headings.names_an_address(cell)
        for cell in cells
        if len(cell) <= MAX_HEADING_LENGTH
    )


def header_signs(cells: Sequence[str]) -> tuple[bool, bool]:
    """For a tie: a record or a title has a number or a date, and a town may be called Street."""
    has_number = any(re.search(r"^\W*\d|\d\d", cell) for cell in cells)
    return not has_number, "addr" in "".join(cells).lower()


def split_header(rows: Iterable[Row], name: str) -> tuple[list[str], Iterator[Row]]:
    """The header's cells and the rows below it, without the empty ones."""
    rows = (row for row in rows if "".join(row[1]).strip())
    top = list(islice(rows, MAX_ROWS_ABOVE_HEADER))
    if not top:
        raise InputError(f"{name} is empty. It needs a row of column names, then the records.")
    position = _header_position([cells for _, cells in top])
    line, header = top[position]
    if position:
        log.info("%s: the header is on line %d; what is above it is left out", name, line)
    return header, chain(top[position + 1 :], rows)


def to_table(
    header: list[str], rows: Iterator[Row], name: str, *, padded: bool
) -> pa.RecordBatchReader:
    """The rows as text columns. ``padded`` is for CSV, which writes out even the empty cells."""
    first = list(islice(rows, ROWS_PER_BATCH))
    # In a sheet, notes beside the table are not a row that has slipped.
    width = len(header) if padded else max(len(cells) for _, cells in [(0, header), *first])
    header = header + [""] * (width - len(header))
    used = [
        position
        for position, heading in enumerate(header)
        if heading.strip() or any("".join(cells[position : position + 1]) for _, cells in first)
    ]
    schema = pa.schema([(heading, pa.string()) for heading in _unique_names(header, used)])
    lengths = _fitting_lengths(header, first) if padded else None
    batches = (
        _batch(batch, used, schema, lengths, name)
        for batch in chain([first], iter(lambda: list(islice(rows, ROWS_PER_BATCH)), []))
    )
    # The first batch is checked now, so that most faults come out before any work.
    return pa.RecordBatchReader.from_batches(schema, chain([next(batches)], batches))


def _header_position(top: Sequence[list[str]]) -> int:
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    likeness = [
        0 if _is_title(top[at:], filled[at:]) else header_likeness(top[at])
        for at in range(len(top))
    ]
    # A record may hold one word like "Street" too, but the rows above it are not a title.
    possible = [
        position
        for position, count in enumerate(filled)
        if likeness[position] > 1
        or all(above <= MAX_TITLE_CELLS or above < count for above in filled[:position])
    ]
    best = max(possible, key=lambda at: (likeness[at], header_signs(top[at]), filled[at] > 1, -at))
    if likeness[best]:
        return best
    return next(at for at, count in enumerate(filled) if count >= median_low(filled))


def _is_title(rows: Sequence[list[str]], filled: Sequence[int]) -> bool:
    """Whether the first row, though it may read like a heading ("Site addresses"), is a title."""
    if len(rows) < 2 or filled[0] > 1:
        return False
    below = "".join(rows[1])
    if headings.is_known("".join(rows[0])):
        return headings.key(below) == "address"
    is_table = filled[1] > 1 and len({len(cells) for cells in rows[1:]}) == 1
    return headings.is_known(below) or (is_table and header_signs(rows[1])[0])


def _unique_names(header: list[str], used: list[int]) -> list[str]:
    names: dict[str, str] = {}
    for position in used:
        name = " ".join(header[position].split()) or "unnamed"
        if name.casefold() in names or not header[position].strip():
            name = headings.REPEATED.format(name=name, position=position + 1)
        names[name.casefold()] = name
    return list(names.values())


def _fitting_lengths(header: list[str], first: list[Row]) -> set[int]:
    """Some programs end the header with a separator and not the rows, and some do the reverse."""
    named = max(position for position, heading in enumerate(header) if heading.strip()) + 1
    common = Counter(len(cells) for _, cells in first).most_common(1)
    return {*range(named, len(header) + 1), *(length for length, _ in common if length >= named)}


def _batch(
    rows: list[Row], used: list[int], schema: pa.Schema, lengths: set[int] | None, name: str
) -> pa.RecordBatch:
    width = used[-1] + 1
    unused = sorted(set(range(width)) - set(used))
    faults = []
    for line, cells in rows:
        if len(cells) == width and not unused:
            continue
        misfit = lengths is not None and len(cells) not in lengths
        stray = "".join(cells[width:] + [cells[at] for at in unused if at < len(cells)]).strip()
        if misfit or stray:
            faults.append(f"line {line} has {len(cells)}")
        cells += [""] * (width - len(cells))
    if faults:
        more = " (and there are more)" if len(faults) > MAX_FAULTS_LISTED else ""
        raise InputError(
            f"{name} has {len(used)} columns, but {', '.join(faults[:MAX_FAULTS_LISTED])}{more}. "
            "Give every row a cell for each heading, and in CSV put double quotes around a cell "
            "that holds a separator or a line break."
        )
    columns = [[cells[at] if cells[at].strip() else None for _, cells in rows] for at in used]
    return pa.record_batch(columns, schema=schema)
