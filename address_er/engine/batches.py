"""Reshaping streams of Arrow batches, the same way for both engines."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import starmap
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pyarrow as pa

from address_er.engine.protocol import Compute

# More threads would mostly wait for the interpreter, and each holds a batch's working memory.
MOST_AT_ONCE = 4


def extended(
    batch: pa.RecordBatch, compute: Compute, added: pa.Schema, dropped: Sequence[str]
) -> pa.RecordBatch:
    new, kept = compute(batch).select(added.names).cast(added), batch.drop_columns(dropped)
    return pa.record_batch([*kept.columns, *new.columns], [*kept.schema.names, *added.names])


def in_threads(compute: Compute, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """As `map`, on a few batches at once. Only the calling thread reads the batches."""
    threads = min(pa.cpu_count(), MOST_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        begun: deque[Future[pa.RecordBatch]] = deque()
        for batch in batches:
            begun.append(pool.submit(compute, batch))
            if len(begun) > threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def numbered(reader: pa.RecordBatchReader, name: str) -> pa.RecordBatchReader:
    def batches() -> Iterator[pa.RecordBatch]:
        start = 0
        for batch in reader:
            rows = np.arange(start, start + len(batch), dtype=np.int64)
            yield batch.append_column(name, pa.array(rows))
            start += len(batch)

    schema = reader.schema.append(pa.field(name, pa.int64()))
    return pa.RecordBatchReader.from_batches(schema, batches())


def chosen(
    reader: pa.RecordBatchReader, columns: Iterable[tuple[str, str]]
) -> pa.RecordBatchReader:
    """Some of the reader's columns, given as (new name, present name)."""
    new, old = map(list, zip(*columns, strict=True))
    types = [reader.schema.field(name).type for name in old]
    schema = pa.schema(zip(new, types, strict=True))
    batches = (pa.record_batch(batch.select(old).columns, schema=schema) for batch in reader)
    return pa.RecordBatchReader.from_batches(schema, batches)


def mapped_groups(
    batches: Iterable[pa.RecordBatch], by: str, compute: Compute
) -> Iterator[pa.RecordBatch]:
    """Apply ``compute`` to each run of rows that are equal in ``by``, however batches cut it."""
    pieces: list[pa.RecordBatch] = []
    current = None
    for batch in batches:
        keys, starts = np.unique(batch[by].to_numpy(), return_index=True)
        for key, start, stop in zip(keys, starts, [*starts[1:], len(batch)], strict=False):
            if pieces and key != current:
                yield compute(joined(pieces))
                pieces = []
            current = key
            pieces.append(batch[start:stop])
    if pieces:
        yield compute(joined(pieces))


def regrouped(batches: Iterable[pa.RecordBatch], by: str) -> Iterator[pa.RecordBatch]:
    """All the rows of each value of ``by``, from batches that are each in its order."""
    places = defaultdict(list)
    with TemporaryFile() as file:
        for batch in batches:
            for piece in mapped_groups([batch], by, lambda piece: piece):
                places[piece[by][0].as_py()].append((file.tell(), file.write(piece.serialize())))

        def read(start: int, size: int) -> pa.RecordBatch:
            file.seek(start)
            return pa.ipc.read_record_batch(file.read(size), batch.schema)

        for pieces in places.values():
            yield joined(list(starmap(read, pieces)))


def gathered(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[pa.RecordBatch]:
    """The same rows, in batches of about this many."""
    pieces: list[pa.RecordBatch] = []
    held = 0
    for batch in batches:
        for start in range(0, len(batch), rows):
            pieces.append(batch[start : start + rows])
            held += len(pieces[-1])
            if held >= rows:
                yield joined(pieces)
                pieces, held = [], 0
    if pieces:
        yield joined(pieces)


def joined(pieces: list[pa.RecordBatch]) -> pa.RecordBatch:
    return pieces[0] if len(pieces) == 1 else pa.concat_batches(pieces)


def storable(reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
    """The same values in types that Spark and Delta have."""
    schema = pa.schema(field.with_type(_storable(field.type)) for field in reader.schema)
    return pa.RecordBatchReader.from_batches(schema, (batch.cast(schema) for batch in reader))


def _storable(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return _storable(kind.value_type)
    if pa.types.is_unsigned_integer(kind):
        return pa.decimal128(20, 0) if kind == pa.uint64() else pa.int64()
    if pa.types.is_duration(kind):
        return pa.int64()
    return pa.string() if pa.types.is_time(kind) or pa.types.is_null(kind) else kind


def to_pandas(table: pa.Table) -> Any:
    """A pandas DataFrame in which a missing value does not turn whole numbers into floats."""
    import pandas as pd

    frame = table.to_pandas()
    for name, column in zip(table.schema.names, table.columns, strict=True):
        if pa.types.is_integer(column.type) and column.null_count:
            frame[name] = column.cast(pa.int64()).to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    return frame
