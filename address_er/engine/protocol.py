"""What the table jobs ask of an engine. Joins and groups need none: they are Narwhals calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import narwhals as nw
import pyarrow as pa

Frame: TypeAlias = nw.LazyFrame[Any]
Compute: TypeAlias = Callable[[pa.RecordBatch], pa.RecordBatch]

PARCELS = pa.schema({"bucket": pa.int32(), "entries": pa.binary()})

# The key of the metadata, on a table's last column, that says which run wrote the table. The schema
# changes in the same commit as the rows, and outlives copying, vacuuming and the log's clean-up.
STAMP = "address_er"
# Under this name both Delta libraries record the commits that they must not repeat.
APPLICATION = "address-er"


class Read(Protocol):
    def __call__(self, columns: Mapping[str, str], row: str | None = None) -> Frame:
        """The table's columns that are this mapping's values, renamed to its keys.

        Users' names thus never reach a query. ``row`` names one more column, of distinct integers
        that rise in the table's order.
        """


@dataclass(frozen=True)
class Source:
    """A table as it was when it was opened. Nothing but its header has been read."""

    name: str
    columns: Sequence[str]
    read: Read
    version: int | None = None
    stamp: str | None = None

    def whole(self) -> Frame:
        """Every column under its own name: for tables whose names are ours."""
        return self.read({name: name for name in self.columns})


class Engine(Protocol):
    name: str
    # How many threads one call of a `Compute` may use; None is every core.
    threads: int | None

    def open(self, table: object, encoding: str | None = None) -> Source:
        """A user's table: a location, or a DataFrame."""

    def lift(self, table: pa.Table) -> Frame:
        """A small table from this process."""

    def produce(
        self, count: int, block: Callable[[int], pa.RecordBatch], schema: pa.Schema
    ) -> Frame:
        """The rows of ``block(0)`` up to ``block(count - 1)``, in that order."""

    def extend(
        self,
        frame: Frame,
        compute: Compute,
        added: pa.Schema,
        label: str,
        dropped: Sequence[str] = (),
    ) -> Frame:
        """The frame, less ``dropped``, with the columns that ``compute`` gives for each batch."""

    def map_groups(self, frame: Frame, by: str, compute: Compute, schema: pa.Schema) -> Frame:
        """What ``compute`` gives for each group of rows, given whole."""

    def exchange(self, frame: Frame, pack: Compute, compute: Compute, schema: pa.Schema) -> Frame:
        """As `map_groups`, on the PARCELS that ``pack`` makes of each batch, in order of bucket."""

    def materialise(self, frame: Frame) -> Frame:
        """The frame computed once and for all, with its lineage cut."""

    def discard(self, frame: Frame) -> None:
        """Free the room of a materialised frame that nothing will read again."""

    def number(self, frame: Frame, by: str, name: str) -> Frame:
        """The frame with a column that counts from 1 in the order of ``by``, which is unique."""

    def digest(self, frame: Frame) -> str:
        """A text that changes when any row does, whatever their order."""

    def stream(self, frame: Frame, names: Sequence[str]) -> pa.RecordBatchReader:
        """The rows, a batch at a time, with the columns renamed."""

    def hand_over(self, frame: Frame, names: Sequence[str], *, is_stored: bool) -> Any:
        """The engine's own kind of DataFrame, which stays valid after the job.

        A frame that ``is_stored`` reads only a committed table, and so needs no copy.
        """

    def snapshot(self, location: str, version: int | None = None) -> Source | None:
        """The Delta table there, if there is one."""

    def exists(self, location: str) -> bool:
        """Whether anything is there, even an empty folder."""

    def files(self, location: str) -> list[str]:
        """The relative paths of the files there, but for those that Spark treats as hidden."""

    def commit(
        self, frame: Frame, names: Sequence[str], location: str, stamp: str, over: Source | None
    ) -> Source:
        """Replace a Delta table in one commit. Raise ConflictError if it is no longer ``over``."""

    def work_near(self, location: str) -> None:
        """Say where a Delta result goes. Scratch tables may go in it, or beside a catalog name."""

    def sweep(self) -> None:
        """Say that this run has won, so that what earlier ones left beside the result may go."""


def collect(frame: Frame) -> list[dict[str, Any]]:
    """The rows of a frame whose size is bounded."""
    return list(frame.collect(backend="pyarrow").to_native().to_pylist())


def count(frame: Frame) -> int:
    return int(collect(frame.select(rows=nw.len()))[0]["rows"])
