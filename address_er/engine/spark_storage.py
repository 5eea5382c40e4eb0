"""Finding, reading and replacing stored tables through Spark."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession

from address_er.engine.locations import DELTA_LOG, in_catalog, is_path, sql_name
from address_er.engine.protocol import APPLICATION, STAMP
from address_er.errors import ConflictError, InputError

_NO_TABLE = (
    "PATH_NOT_FOUND",
    "DELTA_PATH_DOES_NOT_EXIST",
    "DELTA_TABLE_NOT_FOUND",
    "DELTA_MISSING",
)


@dataclass(frozen=True)
class SparkTable:
    frame: DataFrame
    version: int | None = None

    @property
    def stamp(self) -> str | None:
        stamp = self.frame.schema[-1].metadata.get(STAMP)
        return stamp and str(stamp)


def open_table(session: SparkSession, location: str) -> SparkTable:
    """A user's table that the executors read for themselves."""
    if not exists(session, location):
        raise InputError(f"{location} does not exist. Check its spelling.")
    is_delta = in_catalog(location) or exists(session, f"{location}/{DELTA_LOG}")
    if is_delta and (delta := open_delta(session, location)):
        return delta
    if in_catalog(location):
        return SparkTable(session.table(sql_name(location)))
    reader = session.read.option("mode", "FAILFAST")
    suffix = location.rpartition(".")[2].lower()
    if suffix in ("csv", "tsv"):
        separator = "\t" if suffix == "tsv" else ","
        return SparkTable(
            reader.csv(location, header=True, sep=separator, multiLine=True, escape='"')
        )
    if suffix in ("json", "jsonl", "ndjson"):
        return SparkTable(reader.json(location))
    try:
        frame = reader.parquet(location)
        frame.schema  # noqa: B018 - Spark Connect looks only when asked
    except Exception as error:
        if not any(sign in str(error) for sign in ("UNABLE_TO_INFER_SCHEMA", "ooter")):
            raise
        raise InputError(
            f"{location} is not a table that Spark reads. Give Delta, Parquet, CSV or JSON Lines."
        ) from None
    return SparkTable(frame)


def open_delta(
    session: SparkSession, location: str, version: int | None = None
) -> SparkTable | None:
    """One version of a Delta table, so that every scan of it sees the same rows."""
    name = sql_name(location)
    try:
        if in_catalog(location):
            if not exists(session, location):
                return None
            details = session.sql(f"DESCRIBE EXTENDED {name}").collect()
            if ("Provider", "delta") not in {(row[0], row[1]) for row in details}:
                return None
        else:
            session.read.format("delta").load(location).schema  # noqa: B018 - raises if none
    except AnalysisException as error:
        if any(sign in str(error) for sign in _NO_TABLE):
            return None
        raise
    if version is None:
        version = session.sql(f"DESCRIBE HISTORY {name} LIMIT 1").collect()[0]["version"]
    reader = session.read.format("delta").option("versionAsOf", version)
    return SparkTable(
        reader.table(name) if in_catalog(location) else reader.load(location), version
    )


def commit_delta(frame: DataFrame, location: str, stamp: str, over: int | None) -> SparkTable:
    """Write the version after ``over``, unless another writer has.

    Spark cannot be told which version to replace. But Delta skips a write whose transaction number
    it has seen already, and fails one that races with another.
    """
    session = frame.sparkSession
    *others, last = (column(frame, name).alias(name, metadata={}) for name in frame.columns)
    stamped = frame.select(*others, last.alias(frame.columns[-1], metadata={STAMP: stamp}))
    writer = stamped.write.format("delta").mode("overwrite").option("overwriteSchema", True)
    writer = writer.options(txnAppId=APPLICATION, txnVersion=0 if over is None else over + 1)
    try:
        if in_catalog(location):
            writer.saveAsTable(sql_name(location))
        else:
            writer.save(location)
    except Exception as error:
        present = open_delta(session, location)
        if (present.version if present else None) != over:
            raise ConflictError(location) from error
        raise
    written = open_delta(session, location)
    if written is None or written.stamp != stamp:
        raise ConflictError(location)
    return written


def column(frame: DataFrame, name: str) -> Column:
    """The column of this name, whatever dots or quotes it holds."""
    return frame["`" + name.replace("`", "``") + "`"]


def exists(session: SparkSession, location: str) -> bool:
    if in_catalog(location):
        return session.catalog.tableExists(sql_name(location))
    return _listing(session, location, recursive=False) is not None


def files(session: SparkSession, location: str) -> list[str]:
    if in_catalog(location):
        return [location] if exists(session, location) else []
    listing = _listing(session, location, recursive=True)
    root = location if is_path(location) else urlsplit(location).path
    paths = (unquote(urlsplit(uri).path) for uri in (listing.inputFiles() if listing else []))
    return [path.removeprefix(f"{root}/") for path in paths]


def _listing(session: SparkSession, location: str, *, recursive: bool) -> DataFrame | None:
    try:
        reader = session.read.format("binaryFile").option("recursiveFileLookup", recursive)
        listing = reader.load(location)
        listing.schema  # noqa: B018 - Spark Connect looks only when asked
    except AnalysisException as error:
        if "PATH_NOT_FOUND" in str(error):
            return None
        if "DELTA_INVALID_FORMAT" not in str(error):
            raise
        # Delta lets no other format read inside one of its tables.
        return session.range(0)
    return listing
