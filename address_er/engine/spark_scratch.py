"""Spark's intermediate results, as tables: serverless clusters have no cache or checkpoint."""

import atexit
import logging
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from pyspark.sql import DataFrame, SparkSession

from address_er.engine.locations import CATALOG, in_catalog, is_path, sql_name

log = logging.getLogger(__name__)

FOLDER = "_scratch"


class Scratch:
    """Parquet inside a folder of results, or else managed tables, which the catalog deletes."""

    def __init__(self, session: SparkSession, near: str | None) -> None:
        self._session = session
        self._job = uuid4().hex
        self._numbers = count()
        self._folder = f"{near}/{FOLDER}" if near and not in_catalog(near) else None
        schema = near.removeprefix(CATALOG).split(".")[:-1] if near and in_catalog(near) else []
        self._prefix = CATALOG + ".".join([*schema, f"address_er_scratch_{self._job}"])
        self._written: list[str] = []

    def write(self, frame: DataFrame) -> DataFrame:
        if self._folder:
            path = f"{self._folder}/{self._job}/{next(self._numbers)}"
            self._written.append(path)
            frame.write.parquet(path)
            return self._session.read.schema(frame.schema).parquet(path)
        self._written.append(self._table_name())
        frame.write.saveAsTable(self._written[-1])
        return self._session.table(self._written[-1])

    def write_lasting(self, frame: DataFrame) -> DataFrame:
        """A table that is dropped only when Python exits."""
        name = self._table_name()
        frame.write.saveAsTable(name)

        @atexit.register
        def drop() -> None:
            with suppress(Exception):  # the session may have been stopped
                self._session.sql(f"DROP TABLE IF EXISTS {name}")

        return self._session.table(name)

    def sweep(self) -> None:
        """Have `drop` also take what killed runs left. Any run still working has lost by now."""
        self._job = ""

    def drop(self) -> None:
        try:
            if not self._folder:
                for name in self._written:
                    self._session.sql(f"DROP TABLE IF EXISTS {name}")
            elif self._written:
                self._empty(self._folder, self._job)
        except Exception:
            # This must neither fail a finished run nor hide why another one failed.
            log.warning("Could not remove the scratch tables at %s", self._folder or self._prefix)

    def _empty(self, folder: str, job: str) -> None:
        # Overwriting is the one way in which the DataFrame API deletes files.
        self._session.range(0, numPartitions=1).write.parquet(f"{folder}/{job}", mode="overwrite")
        if is_path(folder):
            shutil.rmtree(Path(folder, job), ignore_errors=True)
            for empty in (Path(folder), Path(folder).parent):
                with suppress(OSError):
                    empty.rmdir()

    def _table_name(self) -> str:
        return sql_name(f"{self._prefix}_{next(self._numbers)}")
