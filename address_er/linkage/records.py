"""A user's table as records: an id, one address, and the columns to carry along."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath
from typing import Any

import narwhals as nw

from address_er.engine.columns import Columns, choose_columns, find_column
from address_er.engine.protocol import Engine, Frame, Source, collect
from address_er.errors import InputError
from address_er.linkage.frames import as_text

MAX_IDS_QUOTED = 10
MAX_ID_LENGTH_QUOTED = 40


@dataclass(frozen=True)
class Table:
    """A table as the caller named it. ``prefix`` is that of its options."""

    data: object
    id: str | None = None
    address: str | Sequence[str] | None = None
    keep: str | Sequence[str] | None = None
    prefix: str = ""


@dataclass(frozen=True)
class Records:
    """``frame`` has ``id``, ``address``, ``row`` (the input's order) and the ``kept`` columns."""

    frame: Frame
    source: Source
    columns: Columns
    count: int

    @property
    def kept(self) -> list[str]:
        return [f"kept_{index}" for index in range(len(self.columns.keep))]


def location(table: object) -> object:
    """A path as text; a DataFrame as it is."""
    return fspath(table) if isinstance(table, PathLike) else table


def read_records(engine: Engine, table: Table, encoding: str | None) -> Records:
    """The table's records, or an error with all that is wrong with its columns and its ids."""
    source = engine.open(location(table.data), encoding)
    choose = partial(choose_columns, source.columns, source.name, prefix=table.prefix)
    try:
        columns = choose(id=table.id, address=table.address, keep=table.keep)
    except InputError as fault:
        raise InputError(
            "\n".join([str(fault), *_faults_of_ids_alone(engine, source, table)])
        ) from None
    return _checked(engine, source, columns, table.prefix)


def _faults_of_ids_alone(engine: Engine, source: Source, table: Table) -> list[str]:
    id_ = find_column(source.columns, "id" if table.id is None else table.id)
    try:
        if id_:
            _checked(engine, source, Columns(id_, address=(id_,)), table.prefix)
    except InputError as fault:
        return [str(fault)]
    return []


def _checked(engine: Engine, source: Source, columns: Columns, prefix: str) -> Records:
    frame = _read(engine, source, columns)
    totals = frame.select(
        rows=nw.len(), missing=_is_blank("id").cast(nw.Int64).sum(), ids=nw.col("id").n_unique()
    )
    (total,) = collect(totals)
    if total["missing"] or (total["ids"] or 0) < total["rows"]:
        raise InputError(_id_faults(frame, source, columns, total["missing"], prefix))
    return Records(frame, source, columns, total["rows"])


def all_or_faults(steps: Iterable[Callable[[], Any]]) -> list[Any]:
    """Take every step, so that one error can name the faults of them all."""
    results, faults = [], []
    for step in steps:
        try:
            results.append(step())
        except InputError as fault:
            faults.append(str(fault))
        except Exception:
            # After a fault, such as a refused --out, a step may fail for want of what it lacks.
            if not faults:
                raise
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return results


def ranked(engine: Engine, frame: Frame) -> Frame:
    """The frame with ``rank``, which counts from the smallest id.

    Ids of digits alone go by their value, so that a CSV file and a typed table agree.
    """
    text = as_text("id")
    value = text.str.strip_chars_start("0")
    # Not `zfill`, nor a test for nulls: on Spark each would run the stripping again, many times.
    width = (value.str.len_chars() + 100_000).cast(nw.String)
    order = (
        nw.when(text.str.contains("^[0-9]+$"))
        .then(nw.concat_str(width, value, text, separator=" ", ignore_nulls=True))
        .otherwise(nw.concat_str(nw.lit("a"), text))
    )
    return engine.number(frame.with_columns(id_order=order), "id_order", "rank").drop("id_order")


def address_of(frame: Frame, parts: Sequence[str]) -> nw.Expr:
    """These columns as one text. A lone column of text stays exactly as it is."""
    schema = frame.collect_schema()
    # A column of house numbers or postcodes with a gap in it comes from pandas as floats.
    texts = [
        as_text(part).str.replace_all(r"\.0$", "") if schema[part].is_float() else as_text(part)
        for part in parts
    ]
    if len(texts) == 1:
        return texts[0]
    filled = (nw.when(text.str.strip_chars() != "").then(text.str.strip_chars()) for text in texts)
    joined = nw.concat_str(*filled, separator=", ", ignore_nulls=True)
    return nw.when(joined != "").then(joined)


def _read(engine: Engine, source: Source, columns: Columns) -> Frame:
    parts = {f"part_{index}": name for index, name in enumerate(columns.address)}
    kept = {f"kept_{index}": name for index, name in enumerate(columns.keep)}
    wanted = {**({} if columns.id is None else {"id": columns.id}), **parts, **kept}
    frame = source.read(wanted, "row")
    if columns.id is None or collect(frame.filter(_is_blank("id")).select("row").head(1)):
        frame = _without_empty_rows(source, wanted)
    frame = frame.with_columns(address=address_of(frame, list(parts))).drop(*parts)
    return engine.number(frame, "row", "id") if columns.id is None else engine.materialise(frame)


def _without_empty_rows(source: Source, wanted: dict[str, str]) -> Frame:
    """Telling an empty row takes every column, so this is read only where there may be one."""
    cells = {f"cell_{index}": name for index, name in enumerate(source.columns)}
    is_empty = nw.all_horizontal(*map(_is_blank, cells), ignore_nulls=False)
    return source.read(wanted | cells, "row").filter(~is_empty).drop(*cells)


def _is_blank(column: str) -> nw.Expr:
    return as_text(column).fill_null("").str.strip_chars() == ""


def _id_faults(frame: Frame, source: Source, columns: Columns, missing: int, prefix: str) -> str:
    uses = frame.filter(~_is_blank("id")).group_by("id").agg(uses=nw.len())
    repeated = collect(uses.filter(nw.col("uses") > 1).sort("id").head(MAX_IDS_QUOTED + 1))
    faults = [f"is empty in {missing:,} row{'s' * (missing > 1)}"] if missing else []
    if repeated:
        quoted = [repr(str(row["id"])[:MAX_ID_LENGTH_QUOTED]) for row in repeated[:MAX_IDS_QUOTED]]
        more = " and more" if len(repeated) > MAX_IDS_QUOTED else ""
        faults.append(f"repeats {', '.join(quoted)}{more}")
    return (
        f"{source.name}: the id column {columns.id!r} {' and '.join(faults)}. Give each record "
        f"its own id, choose another column with --{prefix}id, or number the rows with "
        f"--{prefix}id ''."
    )
