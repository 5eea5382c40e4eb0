"""Tables on this machine as streams of Arrow batches, with no Java and no database."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from address_er.engine import batches
from address_er.engine.files import is_file, read_file
from address_er.engine.locations import DELTA_LOG, is_path
from address_er.engine.protocol import APPLICATION, STAMP
from address_er.errors import ConflictError, InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_TABLES_LISTED = 10
# A reader holds a whole row group for each of its threads.
ROWS_PER_GROUP = 1 << 17
# One partition keeps the rows in the order of the files.
_IN_ORDER = {"datafusion.execution.target_partitions": 1}


@dataclass(frozen=True)
class LocalTable:
    """A table whose ``scan`` gives at least the columns that it is asked for."""

    columns: Sequence[str]
    scan: Callable[[list[str]], pa.RecordBatchReader]
    version: int | None = None
    stamp: str | None = None
    files: Sequence[str] = ()  # where Parquet files alone hold exactly its rows

    def read(self, columns: Mapping[str, str], row: str | None = None) -> pa.RecordBatchReader:
        """As `address_er.engine.protocol.Read`."""
        reader = batches.chosen(self.scan(list(dict.fromkeys(columns.values()))), columns.items())
        return batches.numbered(reader, row) if row else reader


def read_batches(
    source: str, encoding: str | None = None
) -> tuple[pa.RecordBatchReader, int | None]:
    """Any input file or one snapshot of a Delta table, and that snapshot's version."""
    table = open_local(source, encoding)
    return table.scan(list(table.columns)), table.version


def open_local(source: str, encoding: str | None = None) -> LocalTable:
    path = local_path(source)
    if not path.exists():
        raise InputError(f"{source} does not exist. Check its spelling.")
    if delta := open_delta(source):
        return delta
    if is_file(source):
        # The reader that gave the header serves the first scan.
        unread = [read_file(source, encoding)]
        return LocalTable(
            unread[0].schema.names,
            lambda _: unread.pop() if unread else read_file(source, encoding),
        )
    return _open_parquet(source)


def local_path(location: str) -> Path:
    if not is_path(location):
        raise InputError(f"Only Spark can reach {location}. Add --engine spark.")
    return Path(location)


def open_delta(location: str, version: int | None = None) -> LocalTable | None:
    if not any((local_path(location) / DELTA_LOG).glob("*.json")):
        return None
    from deltalake import DeltaTable

    table = DeltaTable(location, version=version)
    fields = table.schema().fields
    is_plain = table.protocol().min_reader_version == 1 and not table.metadata().partition_columns
    return LocalTable(
        [field.name for field in fields],
        lambda columns: _without_views(table.scan(columns, session_config=_IN_ORDER)),
        table.version(),
        fields[-1].metadata.get(STAMP),
        table.file_uris() if is_plain else (),
    )


def commit_delta(reader: pa.RecordBatchReader, location: str, stamp: str, over: int | None) -> None:
    """Write the version after ``over``, unless another writer has."""
    from deltalake import (
        CommitProperties,
        DeltaTable,
        Transaction,
        WriterProperties,
        write_deltalake,
    )
    from deltalake.exceptions import DeltaError

    def moved_on() -> bool:
        present = open_delta(location)
        return (present.version if present else None) != over

    reader = batches.storable(reader)
    last = len(reader.schema) - 1
    schema = reader.schema.set(last, reader.schema.field(last).with_metadata({STAMP: stamp}))
    # An empty log marks the files of a first write that is killed as ours. Spark leaves one too.
    (local_path(location) / DELTA_LOG).mkdir(parents=True, exist_ok=True)
    marker = Transaction(APPLICATION, 0 if over is None else over + 1)
    properties = CommitProperties(max_commit_retries=0, app_transactions=[marker])
    stamped = pa.RecordBatchReader.from_batches(schema, (batch.cast(schema) for batch in reader))
    layout = WriterProperties(max_row_group_size=ROWS_PER_GROUP, compression="SNAPPY")
    write = partial(write_deltalake, commit_properties=properties, writer_properties=layout)
    try:
        if over is None:
            write(location, stamped)
        else:
            table = DeltaTable(location, version=over)
            write(table, stamped, mode="overwrite", schema_mode="overwrite")
    except DeltaError as error:
        if moved_on():
            raise ConflictError(location) from error
        raise


def open_memory(table: Any) -> LocalTable:
    """A pandas DataFrame or an Arrow table."""
    if isinstance(table, pa.Table):
        return LocalTable(table.schema.names, lambda _: table.to_reader())
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise InputError(f"A table is a path or a DataFrame, not a {type(table).__name__}.")
    # A named index is a column, and often the id.
    if levels := [name for name in table.index.names if name and name not in table.columns]:
        table = table.reset_index(levels)
    names = [str(name) for name in table.columns]
    if len(set(names)) < len(names):
        raise InputError(f"The DataFrame's columns must have different names. It has: {names}.")

    def scan(columns: list[str]) -> pa.RecordBatchReader:
        arrays = {name: _from_pandas(table.iloc[:, names.index(name)]) for name in columns}
        return pa.table(arrays).to_reader()

    return LocalTable(names, scan)


def _from_pandas(column: pd.Series[Any]) -> pa.Array:
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        # Numbers among text, as read from a spreadsheet.
        array = pa.array(column.astype("string"), from_pandas=True)
    if pa.types.is_dictionary(array.type):
        return array.cast(array.type.value_type)
    return array.cast(pa.string()) if pa.types.is_null(array.type) else array


def _open_parquet(source: str) -> LocalTable:
    import pyarrow.dataset as ds

    # The Parquet files of a Delta table hold its removed rows too.
    if tables := sorted(str(log.parent) for log in Path(source).rglob(DELTA_LOG)):
        listed = ", ".join(tables[:MAX_TABLES_LISTED])
        raise InputError(f"{source} is a folder of Delta tables. Give one of them: {listed}.")
    refusal = InputError(
        f"{source} is not a table. Give Delta, Parquet, or a file whose name ends in .csv, .jsonl "
        "or .xlsx. Unpack an archive first."
    )
    try:
        dataset = ds.dataset(source, format="parquet", partitioning="hive")
        dataset.count_rows()  # opens every file
    except (pa.ArrowInvalid, OSError):
        raise refusal from None
    if not dataset.files:
        raise refusal
    return LocalTable(
        dataset.schema.names,
        lambda columns: dataset.scanner(columns=columns, fragment_readahead=1).to_reader(),
    )


def _without_views(stream: Any) -> pa.RecordBatchReader:
    """Few of Arrow's kernels take the string views that ``deltalake`` gives."""
    reader = pa.RecordBatchReader.from_stream(stream)
    plain = {"string_view": pa.string(), "binary_view": pa.binary()}
    schema = pa.schema((f.name, plain.get(str(f.type), f.type)) for f in reader.schema)
    return pa.RecordBatchReader.from_batches(schema, (batch.cast(schema) for batch in reader))
