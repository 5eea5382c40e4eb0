"""Moving Arrow batches between the driver and a DataFrame, a bounded amount at a time.

They travel as bytes, which keeps every type exact on each version of Spark and of Spark Connect.
"""

from collections.abc import Iterable, Iterator, Sequence
from inspect import signature

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from address_er.engine import batches

BATCH_ROWS = 16_384
# Below the 64 MiB past which Spark Connect treats local data differently.
BYTES_PER_UPLOAD = 32 << 20
_PACKED = "batch binary"


def upload(session: SparkSession, reader: pa.RecordBatchReader) -> Iterator[tuple[DataFrame, bool]]:
    """The reader's rows as one or more frames, each with whether it is the last."""
    reader = batches.storable(reader)
    schema = from_arrow_schema(reader.schema)
    arrow = _arrow_schema(schema)

    def unpack(packed: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in packed:
            for cell in batch["batch"]:
                yield from pa.ipc.open_stream(cell.as_py())

    def frame(rows: list[tuple[bytearray]]) -> DataFrame:
        return session.createDataFrame(rows, _PACKED).mapInArrow(unpack, schema)

    rows: list[tuple[bytearray]] = []
    for batch in batches.gathered(reader, BATCH_ROWS):
        if sum(len(row[0]) for row in rows) > BYTES_PER_UPLOAD:
            yield frame(rows), False
            rows = []
        exact = pa.Table.from_batches([batch]).cast(arrow, safe=False)
        rows.append((bytearray(_packed(exact)),))
    yield frame(rows), True


def download(frame: DataFrame, names: Sequence[str]) -> pa.RecordBatchReader:
    """The frame's rows in order. The driver holds one partition at a time."""
    schema = _arrow_schema(frame.schema)

    def pack(rows: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in rows:
            packed = _packed(pa.Table.from_batches([batch]).cast(schema))
            yield pa.record_batch([pa.array([packed], pa.binary())], ["batch"])

    rows = frame.mapInArrow(pack, _PACKED).toLocalIterator()
    unpacked = (batch for row in rows for batch in pa.ipc.open_stream(bytes(row[0])))
    reader = pa.RecordBatchReader.from_batches(schema, unpacked)
    return batches.chosen(reader, zip(names, schema.names, strict=True))


def _arrow_schema(schema: StructType) -> pa.Schema:
    """Spark 4.2 must be told the time zone that earlier versions assume, and those cannot be."""
    zone = {"timezone": "UTC"} if "timezone" in signature(to_arrow_schema).parameters else {}
    return to_arrow_schema(schema, **zone)  # type: ignore[arg-type]


def _packed(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())
