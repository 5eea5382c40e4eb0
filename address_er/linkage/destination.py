"""Where a job's result goes: a file, Delta, or back to the caller."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import narwhals as nw
import pyarrow as pa

from address_er.engine import is_spark_frame
from address_er.engine.batches import to_pandas
from address_er.engine.files import check_file_out, check_room, is_file, is_file_out, write_file
from address_er.engine.locations import absolute, in_catalog, is_path
from address_er.engine.protocol import Engine, Frame, Source, collect
from address_er.errors import InputError
from address_er.linkage.records import location
from address_er.linkage.settings import Name
from address_er.linkage.stamp import check_apart
from address_er.policy import DECISIONS

# Whoever gives an --out with one of these endings expects a file, and not a Delta table.
NO_FOLDERS = (".gz", ".zip", ".bz2", ".zst", ".html", ".pdf", ".xml", ".db", ".sqlite", ".feather")


@dataclass(frozen=True)
class Finished:
    counts: dict[str, Any]
    table: Callable[[], Any]  # the main table as a DataFrame; call it while the engine is open


@dataclass(frozen=True)
class Destination:
    """At most one of the two is set."""

    file: str | None = None
    delta: str | None = None

    @classmethod
    def of(cls, out: Name | None) -> "Destination":
        if out is None:
            return cls()
        name = os.fspath(out)
        if not in_catalog(name) and is_file_out(name):
            return cls(file=name)
        is_other_file = is_file(name) or Path(name).suffix.lower() in NO_FOLDERS
        if name.strip() in ("", "-") or (is_other_file and not in_catalog(name)):
            raise InputError(f"--out {name!r}: a one-file result is .csv, .xlsx or .parquet.")
        return cls(delta=absolute(name))

    def check(self, inputs: Iterable[object]) -> None:
        """Refuse to write over an input, or over a file that is not an earlier result."""
        names = [name for name in map(location, inputs) if isinstance(name, str)]
        if out := self.file or self.delta:
            check_apart(out, names)
        if out and is_path(out):
            _check_writable(out)
        if self.file:
            check_file_out(self.file, names)

    def check_room(self, rows: int) -> None:
        """Refuse, before the work, more rows than the file can hold."""
        if self.file:
            check_room(self.file, rows)

    def write_file(self, engine: Engine, frame: Frame, names: Sequence[str]) -> None:
        if self.file:
            write_file(engine.stream(without_row(frame), names), self.file)


def _check_writable(out: str) -> None:
    folder = next((path for path in Path(out).resolve().parents if path.exists()), Path(out))
    if not folder.is_dir() or not os.access(out if Path(out).is_dir() else folder, os.W_OK):
        raise InputError(f"--out {out} cannot be written. Choose a folder that you may write in.")


def as_dataframe(
    engine: Engine, frame: Frame, names: Sequence[str], like: Any, stored: Source | None = None
) -> Any:
    """Spark for Spark and pandas for pandas; for a table given by name, the engine's own kind.

    ``frame`` may end with the input's ``row``, which gives a pandas result the input's index. Spark
    gets the table as it is ``stored``, where there is one, since order means nothing to it.
    """
    if like is None or isinstance(location(like), str) or is_spark_frame(like):
        if stored and engine.name == "spark":
            frame = stored.read({f"cell_{index}": name for index, name in enumerate(names)})
        return engine.hand_over(without_row(frame), names, is_stored=bool(stored))
    *columns, rows = engine.stream(frame, frame.columns).read_all().columns
    result = to_pandas(pa.table(columns, names))
    if isinstance(like, pa.Table):
        return result
    index = like.index[rows.to_numpy()]
    # pandas cannot group or merge by a name that is both an index's and a column's.
    return result.set_axis(index.set_names([None if n in names else n for n in index.names]))


def without_row(frame: Frame) -> Frame:
    return frame.drop("row", strict=False)


def count_decisions(frame: Frame, **sums: nw.Expr) -> dict[str, Any]:
    """``rows``, ``decisions``, and how many rows meet each of the other conditions."""
    flags = frame.select("decision", **{name: test.cast(nw.Int64) for name, test in sums.items()})
    rows = collect(flags.group_by("decision").agg(*(nw.col(n).sum() for n in sums), rows=nw.len()))
    found = {row["decision"]: row["rows"] for row in rows}
    return {
        **{name: sum(int(row[name]) for row in rows) for name in ("rows", *sums)},
        "decisions": {decision: found.get(decision, 0) for decision in DECISIONS},
    }
