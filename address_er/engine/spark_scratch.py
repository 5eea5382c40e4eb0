"""Spark's intermediate results, as tables: serverless clusters have no cache or checkpoint."""

import atexit
import logging
import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from pyspark.sql import DataFrame, SparkSession

from address_er.engine.locations import CATALOG, in_catalog, is_path, sql_name

log = logging.getLogger(__name__)

FOLDER = "_scratch"
# Most columns are hashes or distinct texts, which Parquet would try a dictionary on in vain.
_QUICK_TO_WRITE = {"parquet.enable.dictionary": "false"}


class Scratch:
    """Parquet inside a folder of results, or else managed tables, which the catalog deletes."""

    def __init__(self, session: SparkSession) -> None:
        self._session = session
        self._job = uuid4().hex
        self._numbers = count()
        self._folder: str | None = None
        self._prefix = f"{CATALOG}address_er{FOLDER}"
        self._tables: list[str] = []
        self._owns_prefix = self._has_files = self._has_won = False

    def move_to(self, location: str) -> None:
        """From now on write where the result goes, since the executors can write there."""
        if in_catalog(location):
            self._prefix, self._owns_prefix = f"{location}{FOLDER}", True
        else:
            self._folder = f"{location}/{FOLDER}"

    def write(self, frame: DataFrame) -> DataFrame:
        if self._folder:
            path = f"{self._folder}/{self._job}/{next(self._numbers)}"
            self._has_files = True
            frame.write.options(**_QUICK_TO_WRITE).parquet(path)
            return self._session.read.schema(frame.schema).parquet(path)
        self._tables.append(self._table_name())
        frame.write.saveAsTable(self._tables[-1])
        return self._session.table(self._tables[-1])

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
        self._has_won = True

    def drop(self) -> None:
        try:
            for name in {*self._tables, *self._left_in_catalog()}:
                self._session.sql(f"DROP TABLE IF EXISTS {name}")
            if self._folder and self._has_files:
                self._empty(self._folder, "" if self._has_won else self._job)
        except Exception:
            # This must neither fail a finished run nor hide why another one failed.
            log.warning("Could not remove the scratch tables at %s", self._folder or self._prefix)

    def _left_in_catalog(self) -> list[str]:
        if not (self._has_won and self._owns_prefix):
            return []
        *schema, stem = self._prefix.removeprefix(CATALOG).split(".")
        within = f" IN {sql_name(CATALOG + '.'.join(schema))}" if schema else ""
        names = (row.tableName for row in self._session.sql(f"SHOW TABLES{within}").collect())
        ours = filter(re.compile(rf"{re.escape(stem)}_[0-9a-f]{{32}}_\d+").fullmatch, names)
        return [sql_name(CATALOG + ".".join([*schema, name])) for name in ours]

    def _empty(self, folder: str, job: str) -> None:
        # Overwriting is the one way in which the DataFrame API deletes files.
        self._session.range(0, numPartitions=1).write.parquet(f"{folder}/{job}", mode="overwrite")
        if is_path(folder):
            shutil.rmtree(Path(folder, job), ignore_errors=True)
            for empty in (Path(folder), Path(folder).parent):
                with suppress(OSError):
                    empty.rmdir()

    def _table_name(self) -> str:
        return sql_name(f"{self._prefix}_{self._job}_{next(self._numbers)}")
