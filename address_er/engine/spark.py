"""The Spark engine, on the DataFrame API alone, as Spark Connect and serverless clusters ask."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import narwhals as nw
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from address_er.engine import batches, is_spark_frame, spark_storage
from address_er.engine.embedded import LocalTable, open_local, open_memory
from address_er.engine.files import is_file
from address_er.engine.locations import absolute, check_signs, is_path
from address_er.engine.protocol import PARCELS, Compute, Frame, Source
from address_er.engine.spark_arrow import BATCH_ROWS, download, upload
from address_er.engine.spark_scratch import Scratch
from address_er.engine.spark_storage import SparkTable

log = logging.getLogger(__name__)

# `monotonically_increasing_id` keeps a row's place in its partition in this many low bits.
_PARTITION_SHIFT = 33


class SparkEngine:
    """See `address_er.engine.protocol.Engine` for what each method does."""

    name = "spark"
    threads: int | None = 1  # Spark runs a task on each core

    def __init__(self, session: SparkSession, scratch: Scratch) -> None:
        self._session = session
        self._scratch = scratch
        self._stored: list[Frame] = []

    def open(self, table: Any, encoding: str | None = None) -> Source:
        if is_spark_frame(table):
            return _source("the DataFrame", SparkTable(table))
        if not isinstance(table, str):
            return self._from_driver("the DataFrame", open_memory(table))
        if is_path(table) and is_file(table):
            return self._from_driver(table, open_local(table, encoding))
        return _source(table, spark_storage.open_table(self._session, absolute(table)))

    def lift(self, table: pa.Table) -> Frame:
        return self._upload(table.to_reader())

    def produce(
        self, count: int, block: Callable[[int], pa.RecordBatch], schema: pa.Schema
    ) -> Frame:
        def run(indexes: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in indexes:
                yield from map(block, batch["id"].to_pylist())

        return _frame(self._session.range(count).mapInArrow(run, from_arrow_schema(schema)))

    def extend(
        self,
        frame: Frame,
        compute: Compute,
        added: pa.Schema,
        label: str,
        dropped: Sequence[str] = (),
    ) -> Frame:
        def run(rows: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in rows:
                yield batches.extended(batch, compute, added, dropped)

        log.info("%s on Spark", label)
        native = frame.to_native()
        schema = StructType([*native.drop(*dropped).schema, *from_arrow_schema(added)])
        # Spark sizes partitions by their bytes, which would leave a small table to one core.
        return _frame(native.hint("rebalance").mapInArrow(run, schema))

    def map_groups(self, frame: Frame, by: str, compute: Compute, schema: pa.Schema) -> Frame:
        def run(rows: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            return batches.gathered(batches.mapped_groups(rows, by, compute), BATCH_ROWS)

        grouped = frame.to_native().repartition(by).sortWithinPartitions(by)
        return _frame(grouped.mapInArrow(run, from_arrow_schema(schema)))

    def exchange(self, frame: Frame, pack: Compute, compute: Compute, schema: pa.Schema) -> Frame:
        def run(rows: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            return map(pack, rows)

        parcels = frame.to_native().mapInArrow(run, from_arrow_schema(PARCELS))
        return self.map_groups(_frame(parcels), "bucket", compute, schema)

    def materialise(self, frame: Frame) -> Frame:
        if not any(frame is stored for stored in self._stored):
            frame = _frame(self._scratch.write(frame.to_native()))
            self._stored.append(frame)
        return frame

    def discard(self, frame: Frame) -> None:
        """Scratch tables take no memory, and go together when the job ends."""

    def number(self, frame: Frame, by: str, name: str) -> Frame:
        # A window over the whole table would put every row in one task. This one sees partitions.
        ordered = frame.to_native().sort(by).withColumn(name, sql.monotonically_increasing_id())
        ordered = self._scratch.write(ordered)
        partition = sql.shiftright(name, _PARTITION_SHIFT)
        sizes = sorted(ordered.groupBy(partition).count().collect())
        shifts, before = [0] * (max(sizes, default=[0])[0] + 1), 0
        for index, size in sizes:
            shifts[index] = before + 1 - (index << _PARTITION_SHIFT)
            before += size
        shift = sql.array(*map(sql.lit, shifts))[partition]
        return _frame(ordered.withColumn(name, sql.col(name) + shift))

    def digest(self, frame: Frame) -> str:
        cells = sql.xxhash64(sql.to_json(sql.struct("*"))).cast("decimal(38, 0)")
        return str(frame.to_native().select(sql.sum(cells)).collect()[0][0])

    def stream(self, frame: Frame, names: Sequence[str]) -> pa.RecordBatchReader:
        return download(frame.to_native(), names)

    def hand_over(self, frame: Frame, names: Sequence[str], *, is_stored: bool) -> Any:
        native = frame.to_native()
        return (native if is_stored else self._scratch.write_lasting(native)).toDF(*names)

    def snapshot(self, location: str, version: int | None = None) -> Source | None:
        table = spark_storage.open_delta(self._session, location, version)
        return _source(location, table) if table else None

    def exists(self, location: str) -> bool:
        return spark_storage.exists(self._session, location)

    def files(self, location: str) -> list[str]:
        return spark_storage.files(self._session, location)

    def commit(
        self, frame: Frame, names: Sequence[str], location: str, stamp: str, over: Source | None
    ) -> Source:
        named = frame.to_native().toDF(*names)
        table = spark_storage.commit_delta(named, location, stamp, over.version if over else None)
        return _source(location, table)

    def work_near(self, location: str) -> None:
        check_signs(location, "[]{}")  # Spark would read them as a pattern
        self._scratch.move_to(location)

    def sweep(self) -> None:
        self._scratch.sweep()

    def _from_driver(self, name: str, table: LocalTable) -> Source:
        """A file or a DataFrame that the executors cannot see, read as the embedded engine does."""
        return Source(
            name, table.columns, lambda columns, row=None: self._upload(table.read(columns, row))
        )

    def _upload(self, reader: pa.RecordBatchReader) -> Frame:
        parts = [
            part if is_last else self._scratch.write(part)
            for part, is_last in upload(self._session, reader)
        ]
        return _frame(reduce(lambda whole, part: whole.union(part), parts))


def _source(name: str, table: SparkTable) -> Source:
    names = table.frame.columns
    # By position, since Spark would confuse names that differ only in case.
    plain = table.frame.toDF(*(f"_{index}" for index in range(len(names))))

    def read(columns: Mapping[str, str], row: str | None = None) -> Frame:
        chosen = [sql.col(f"_{names.index(old)}").alias(new) for new, old in columns.items()]
        place = [sql.monotonically_increasing_id().alias(row)] if row else []
        return _frame(plain.select(*chosen, *place))

    return Source(name, names, read, table.version, table.stamp)


def _frame(native: DataFrame) -> Frame:
    frame: Frame = nw.from_native(native)
    return frame
