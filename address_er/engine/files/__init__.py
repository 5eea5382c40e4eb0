"""Tables in single files: read as people save them, and written whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from address_er.engine.columns import find_column
from address_er.engine.files import delimited, json_lines, workbook
from address_er.errors import InputError

Name = str | os.PathLike[str]

DELIMITED = (".csv", ".tsv", ".txt")
JSON = (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm")
OLD_WORKBOOKS = (".xls", ".xlsb", ".ods")
RESULTS = (".csv", ".xlsx", ".parquet")

# A file that has one of these sets of columns is an earlier result, and may be replaced.
_OUR_COLUMNS = (
    {"decision", "reason"},
    {"address_1", "address_2", "label", "kind", "split"},
    {"address_1", "address_2", "reason", "verdict"},
)


def is_file(name: Name) -> bool:
    """Whether ``name`` is for ``read_file``. The engines read Parquet and Delta themselves."""
    return _suffix(name) in DELIMITED + JSON + WORKBOOKS + OLD_WORKBOOKS


def is_file_out(out: Name) -> bool:
    """Whether a result of this name is one file, and not Delta."""
    return _suffix(out) in RESULTS


def read_file(name: Name, encoding: str | None = None) -> pa.RecordBatchReader:
    """A file's records, without empty rows. CSV and xlsx cells are text, or null if blank.

    A malformed row far down the file raises ``InputError`` when its batch is read.
    """
    path, suffix = Path(name), _suffix(name)
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    try:
        if suffix in DELIMITED:
            return delimited.read(path, encoding)
        if suffix in JSON:
            return json_lines.read(path, encoding)
        if suffix in WORKBOOKS:
            return workbook.read(path)
        if suffix == ".parquet":
            file = pq.ParquetFile(path)
            return pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches())
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    raise InputError(f"{path} is in a format that cannot be read. Save it as .xlsx or .csv.")


def read_result(name: Name, encoding: str | None = None) -> pa.RecordBatchReader:
    """A file that ``write_file`` made, without the apostrophes that keep CSV cells as text."""
    table = read_file(name, encoding)
    return delimited.unguarded(table) if _suffix(name) in DELIMITED else table


def check_file_out(out: Name, inputs: Iterable[Name | None] = ()) -> None:
    """Refuse an ``out`` whose replacement would lose something that we cannot make again."""
    path = Path(out)
    if "://" in os.fspath(out):
        raise InputError(f"--out {out}: a one-file result is local. In a store, write Delta.")
    if not path.exists():
        return
    if any(name and Path(name).exists() and path.samefile(name) for name in inputs):
        raise InputError(f"--out {out} is also an input. Choose another name.")
    if not path.is_file():
        raise InputError(f"--out {out} is a folder. Choose another name.")
    if path.stat().st_size == 0:
        return
    try:
        table = read_file(path)
        verdict = find_column(table.schema.names, "verdict")
        if verdict and any(batch[verdict].null_count < len(batch) for batch in table):
            problem = "holds filled-in verdicts"
        elif any(ours <= set(table.schema.names) for ours in _OUR_COLUMNS):
            return
        else:
            problem = "is not an earlier result"
    except InputError:
        problem = "is not an earlier result"
    raise InputError(f"--out {out} {problem}, so it is not overwritten. Choose another name.")


def check_room(out: Name | None, rows: int) -> None:
    """Refuse, before the work, a result of more rows than its format holds."""
    if out and _suffix(out) == ".xlsx":
        workbook.check_room(rows)


def write_file(
    table: pa.RecordBatchReader, out: Name, choices: Mapping[str, Sequence[str]] | None = None
) -> None:
    """Write ``table`` in the format that ``out`` ends in. A failure leaves ``out`` as it was."""
    with replacing(out) as path:
        if _suffix(out) == ".csv":
            delimited.write(table, path)
        elif _suffix(out) == ".xlsx":
            workbook.write(table, path, choices or {})
        else:
            with pq.ParquetWriter(path, table.schema) as writer:
                for batch in table:
                    writer.write_batch(batch)


@contextmanager
def replacing(out: Name) -> Iterator[Path]:
    """A path to write to, which takes the place and the permissions of ``out`` if all goes well."""
    target = Path(out).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".address-er-") as scratch:
            path = Path(scratch, target.name)
            yield path
            if target.exists():
                shutil.copymode(target, path)
            path.replace(target)
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror or error}. "
            "Close it if it is open in another program, or choose another --out."
        ) from None


def _suffix(name: Name) -> str:
    return Path(name).suffix.lower()
