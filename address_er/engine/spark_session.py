"""Finding or starting a Spark session, and explaining what it lacks."""

from __future__ import annotations

import atexit
import os
import shutil
import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from address_er.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from address_er.engine.protocol import Engine

DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}
# Over loopback TCP, Linux can stall a worker for good once its receive buffer is full.
_UNIX_SOCKETS = {
    "spark.python.unix.domain.socket.enabled": "true",
    "spark.python.daemon.module": "address_er.spark_daemon",
}
# What Spark says when it has no Delta jars, or has them but was not told to use them.
_SIGNS_OF_NO_DELTA = (
    "data source: delta",
    "delta.DefaultSource",
    "Cannot find catalog plugin class",
    "DELTA_CONFIGURE_SPARK_SESSION",
)


@contextmanager
def spark_engine(session: SparkSession | None) -> Iterator[Engine]:
    session = session or find_session()
    from address_er.engine.spark import SparkEngine
    from address_er.engine.spark_scratch import Scratch

    scratch = Scratch(session)
    try:
        yield SparkEngine(session, scratch)
    except Exception as error:
        if any(sign in str(error) for sign in _SIGNS_OF_NO_DELTA):
            raise InputError(_how_to_add_delta(session.version)) from None
        raise
    finally:
        scratch.drop()


def find_session(settings: Mapping[str, str] | None = None) -> SparkSession:
    """The caller's session as it is, or a new one that ``settings`` and ``conf/`` fill in."""
    try:
        from pyspark import SparkConf, SparkContext
        from pyspark.sql import SparkSession
    except ModuleNotFoundError:
        raise InputError(
            "The spark engine needs PySpark. Install address-er with its extra, [spark], "
            "or use --engine embedded."
        ) from None
    if session := SparkSession.getActiveSession():
        return session
    if "SPARK_REMOTE" in os.environ or SparkContext._active_spark_context:
        return SparkSession.builder.getOrCreate()
    if not (shutil.which("java") or {"JAVA_HOME", "PYSPARK_GATEWAY_PORT"} & set(os.environ)):
        raise InputError("Spark needs Java 17 or later. Install it, or use --engine embedded.")

    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # What spark-submit and spark-defaults.conf say can be read only once the gateway is up.
    SparkContext._ensure_initialized(conf=SparkConf().setAll(list((settings or {}).items())))
    conf = SparkConf().setAll(list((settings or {}).items()))
    defaults = dict(DELTA)
    is_local = conf.get("spark.master", "local").startswith("local")
    if is_local:
        defaults |= _local_settings()
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    if is_local:
        conf.set("spark.ui.showConsoleProgress", "false")  # PySpark turns it on for its shell
    session = SparkSession.builder.config(conf=conf).getOrCreate()
    if is_local:
        session.sparkContext.setLogLevel("ERROR")
    return session


def _local_settings() -> dict[str, str]:
    settings = tomllib.loads((files("address_er.conf") / "spark.toml").read_text("utf-8"))
    warehouse = mkdtemp(prefix="address-er-")
    atexit.register(shutil.rmtree, warehouse, ignore_errors=True)
    sockets = _UNIX_SOCKETS if os.name == "posix" else {}
    return {**settings, **sockets, "spark.sql.warehouse.dir": warehouse}


def _how_to_add_delta(spark_version: str) -> str:
    major, minor = spark_version.split(".")[:2]
    package = (
        "io.delta:delta-spark_2.12:3.3.2"
        if major == "3"
        else f"io.delta:delta-spark_{major}.{minor}_2.13:4.4.1"
    )
    flags = " ".join(f"--conf {key}={value}" for key, value in DELTA.items())
    return (
        f"This Spark is not set up for Delta. Start it with --packages {package} {flags}\n"
        "For a PySpark installed by pip, this does it once: python -m address_er.engine.jars"
    )
