"""The embedded engine: DuckDB in this process, spilling to a temporary folder."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count as counter
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import narwhals as nw
import pyarrow as pa

from address_er.engine import batches
from address_er.engine.embedded import (
    LocalTable,
    commit_delta,
    local_path,
    open_delta,
    open_local,
    open_memory,
)
from address_er.engine.locations import check_signs
from address_er.engine.protocol import Compute, Frame, Source, count
from address_er.errors import ConflictError, InputError
from address_er.progress import progress

# Large enough that the work per batch is lost in the work per row.
BATCH_ROWS = 65_536
BLOCKS_WORTH_SHARING = 10
# DuckDB spills what does not fit. The rest of 4 GiB is for Arrow, the model and the Delta writer.
MEMORY_LIMIT = "2GB"
# Each of DuckDB's threads holds some memory that cannot spill.
MOST_THREADS = 8


@contextmanager
def embedded_engine() -> Iterator["EmbeddedEngine"]:
    with TemporaryDirectory(prefix="address-er-") as spill:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "memory_limit": os.environ.get("ADDRESS_ER_MEMORY", MEMORY_LIMIT),
            "temp_directory": spill,
            "threads": min(pa.cpu_count(), MOST_THREADS),
            # That optimiser takes every filter to keep a fifth of its rows. It would put the large
            # sides of several joins in memory at once, and those cannot all spill.
            "disabled_optimizers": "join_order",
        }
        with duckdb.connect(config=settings) as connection:
            # A notebook without ipywidgets has no bar, and DuckDB refuses even to turn it off.
            with suppress(duckdb.InvalidInputException):
                connection.execute("SET enable_progress_bar = false")
            connection.execute("SET GLOBAL TimeZone = 'UTC'")
            try:
                yield EmbeddedEngine(connection)
            except duckdb.OutOfMemoryException:
                raise InputError(
                    f"This job needs more than {settings['memory_limit']} of memory for its joins, "
                    "or more room in TMPDIR. Raise ADDRESS_ER_MEMORY, or use --engine spark."
                ) from None


class EmbeddedEngine:
    """See `address_er.engine.protocol.Engine` for what each method does."""

    name = "embedded"
    threads: int | None = None

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        # A connection streams one result at a time, so a second one stores what is made of it.
        self._writer = connection.cursor()
        self._names = (f"scratch_{number}" for number in counter())
        self._stored: list[Frame] = []

    def open(self, table: object, encoding: str | None = None) -> Source:
        if isinstance(table, str):
            return self._source(table, open_local(table, encoding))
        return self._source("the DataFrame", open_memory(table))

    def lift(self, table: pa.Table) -> Frame:
        return self._store(table.to_batches(), table.schema)

    def produce(
        self, count: int, block: Callable[[int], pa.RecordBatch], schema: pa.Schema
    ) -> Frame:
        blocks: Iterator[pa.RecordBatch] = map(block, range(count))
        # Blocks hold Python's lock, so each core needs a process, and that takes a second to start.
        if count >= BLOCKS_WORTH_SHARING:
            from joblib import Parallel, delayed

            workers = Parallel(-1, return_as="generator")
            blocks = workers(delayed(block)(index) for index in range(count))
        return self._store(_reported(blocks, "generating"), schema)

    def extend(
        self,
        frame: Frame,
        compute: Compute,
        added: pa.Schema,
        label: str,
        dropped: Sequence[str] = (),
    ) -> Frame:
        source = self.materialise(frame)
        rows = count(source)
        reader = self.stream(source, source.columns)
        extended = partial(batches.extended, compute=compute, added=added, dropped=dropped)
        results = _reported(batches.in_threads(extended, reader), label, rows)
        kept = (field for field in reader.schema if field.name not in dropped)
        stored = self._store(results, pa.schema([*kept, *added]))
        if source is not frame:
            self.discard(source)
        return stored

    def map_groups(self, frame: Frame, by: str, compute: Compute, schema: pa.Schema) -> Frame:
        reader = self.stream(frame.sort(by), frame.columns)
        return self._store(batches.mapped_groups(reader, by, compute), schema)

    def exchange(self, frame: Frame, pack: Compute, compute: Compute, schema: pa.Schema) -> Frame:
        # Sorting so many bytes would cost DuckDB several times what one pass through a file does.
        parcels = batches.in_threads(pack, self.stream(frame, frame.columns))
        return self._store(
            batches.in_threads(compute, batches.regrouped(parcels, "bucket")), schema
        )

    def materialise(self, frame: Frame) -> Frame:
        if any(frame is stored for stored in self._stored):
            return frame
        name = next(self._names)
        frame.to_native().create(name)
        return self._table(name)

    def discard(self, frame: Frame) -> None:
        self._writer.execute(f"DROP TABLE {frame.to_native().alias}")

    def number(self, frame: Frame, by: str, name: str) -> Frame:
        return self.materialise(
            frame.with_row_index(name, order_by=by).with_columns(nw.col(name) + 1)
        )

    def digest(self, frame: Frame) -> str:
        rows = frame.to_native().set_alias("cells")
        return str(rows.aggregate("sum(hash(cells::VARCHAR))").fetchall()[0][0])

    def stream(self, frame: Frame, names: Sequence[str]) -> pa.RecordBatchReader:
        reader = frame.to_native().to_arrow_reader(BATCH_ROWS)
        return batches.chosen(reader, zip(names, reader.schema.names, strict=True))

    def hand_over(self, frame: Frame, names: Sequence[str], *, is_stored: bool) -> Any:
        return batches.to_pandas(self.stream(frame, names).read_all())

    def snapshot(self, location: str, version: int | None = None) -> Source | None:
        table = open_delta(location, version)
        return self._source(location, table) if table else None

    def exists(self, location: str) -> bool:
        return local_path(location).exists()

    def files(self, location: str) -> list[str]:
        root = local_path(location)
        if root.is_file():
            return [root.name]
        paths = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
        return [p.as_posix() for p in paths if not any(part[0] in "._" for part in p.parts)]

    def commit(
        self, frame: Frame, names: Sequence[str], location: str, stamp: str, over: Source | None
    ) -> Source:
        commit_delta(self.stream(frame, names), location, stamp, over.version if over else None)
        written = self.snapshot(location, (over.version or 0) + 1 if over else 0)
        if written is None:
            raise ConflictError(location)
        return written

    def work_near(self, location: str) -> None:
        """This engine keeps its scratch tables in a temporary folder."""
        check_signs(location, "[]|")

    def sweep(self) -> None:
        """It thus leaves nothing beside a result."""

    def _source(self, name: str, table: LocalTable) -> Source:
        def read(columns: Mapping[str, str], row: str | None = None) -> Frame:
            reader = table.read(columns, row)
            if table.stamp and table.files and row is None:
                places = [table.columns.index(name) for name in columns.values()]
                return self._in_place(table.files, places, reader.schema)
            return self._store(reader, reader.schema)

        return Source(name, table.columns, read, table.version, table.stamp)

    def _in_place(self, files: Sequence[str], places: list[int], schema: pa.Schema) -> Frame:
        """Columns of a table that we wrote, read when a query needs them, and on every core."""
        stored = self._connection.read_parquet([*map(glob.escape, files)], hive_partitioning=False)
        # Spark's files can have other types than its table, such as times with no zone.
        types = self._connection.from_arrow(schema.empty_table()).types
        columns = zip(places, types, schema.names, strict=True)
        chosen = (
            duckdb.SQLExpression(f"#{at + 1}").cast(kind).alias(name) for at, kind, name in columns
        )
        frame: Frame = nw.from_native(stored.select(*chosen))
        return frame

    def _store(self, rows: Iterable[pa.RecordBatch], schema: pa.Schema) -> Frame:
        """Iterating here, not inside DuckDB, lets an error in the stream keep its class."""
        name = next(self._names)
        self._writer.from_arrow(pa.Table.from_batches([], schema)).create(name)
        for batch in batches.gathered(rows, BATCH_ROWS):
            self._writer.from_arrow(pa.Table.from_batches([batch])).insert_into(name)
        return self._table(name)

    def _table(self, name: str) -> Frame:
        frame: Frame = nw.from_native(self._connection.table(name))
        self._stored.append(frame)
        return frame


def _reported(
    rows: Iterable[pa.RecordBatch], label: str, total: int | None = None
) -> Iterator[pa.RecordBatch]:
    if total == 0:
        yield from rows
        return
    with progress(label, total) as advance:
        for batch in rows:
            yield batch
            advance(len(batch))
