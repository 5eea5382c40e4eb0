"""Petastorm 0.12.1's batch reader, on the pyarrow and numpy of today.

Petastorm was written against pyarrow's legacy datasets, which pyarrow 15 removed. This gives it
the little of them that it uses to read a flat list of Parquet files. Import it from here alone.
"""

import sys
import warnings
from collections.abc import Collection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import fsspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

__all__ = ["make_batch_reader"]


class _Piece:
    """A file, or one of its row groups."""

    def __init__(
        self, path: str, open_file_func: Any = None, row_group: int = 0, partition_keys: Any = ()
    ) -> None:
        self.path, self.row_group, self.partition_keys = path, row_group, partition_keys

    def get_metadata(self) -> pq.FileMetaData:
        return pq.read_metadata(self.path)

    def read(self, columns: Collection[str], partitions: None = None) -> pa.Table:
        with pq.ParquetFile(self.path) as file:
            return file.read_row_group(self.row_group, sorted(columns), use_threads=False)


class _Dataset:
    metadata = common_metadata = partitions = None

    def __init__(self, paths: str | list[str], filesystem: Any, **_: Any) -> None:
        self.paths, self.fs = paths, filesystem
        folder = isinstance(paths, str)
        files = sorted(map(str, Path(str(paths)).glob("*.parquet"))) if folder else paths
        self.pieces = [_Piece(path) for path in files]


def _import_petastorm() -> Any:
    gone = {
        "pyarrow.filesystem": SimpleNamespace(LocalFileSystem=type("LocalFileSystem", (), {})),
        "pyarrow.hdfs": SimpleNamespace(HadoopFileSystem=type("HadoopFileSystem", (), {})),
    }
    sys.modules.update(gone)  # type: ignore[arg-type]
    vars(pa).setdefault("localfs", fsspec.filesystem("file"))
    vars(np).update(unicode_=np.str_, string_=np.bytes_)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from petastorm import arrow_reader_worker, reader
        from petastorm.etl import dataset_metadata

    for module in (arrow_reader_worker, reader, dataset_metadata):
        module.pq = SimpleNamespace(ParquetDataset=_Dataset, ParquetDatasetPiece=_Piece)
    return reader.make_batch_reader


make_batch_reader = _import_petastorm()
