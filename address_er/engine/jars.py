"""Prepare this environment's own PySpark for Delta: ``python -m address_er.engine.jars``.

Afterwards ``spark-submit`` and new sessions need no flags and no network. A cluster's Spark is its
owner's to set up, so this touches only the ``pyspark`` package that pip installed here.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from address_er.errors import AddressErError, InputError

# Delta's other dependencies are older copies of what Spark brings, and would shadow Spark's own.
WANTED_JARS = ("*_jackson-datatype-jdk8-*", "io.unitycatalog_*", "io.delta_*")

SETTINGS = {
    "spark-defaults.conf": """\
spark.sql.extensions io.delta.sql.DeltaSparkSessionExtension
spark.sql.catalog.spark_catalog org.apache.spark.sql.delta.catalog.DeltaCatalog
# Local mode does all of its work in the driver, whose heap cannot grow once a job has started.
spark.driver.memory 4g
""",
    "spark-env.sh": f"""\
[ -n "$PYSPARK_PYTHON" ] || PYSPARK_PYTHON={shlex.quote(sys.executable)}
""",
    "log4j2.properties": """\
rootLogger.level = error
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{yyyy-MM-dd HH:mm:ss} %p %c{1}: %m%n%ex
""",
}


def delta_package() -> str:
    """The Maven coordinates of the Delta build that fits the installed PySpark and delta-spark."""
    spark = ".".join(metadata.version("pyspark").split(".")[:2])
    build = "2.12" if spark.startswith("3.") else f"{spark}_2.13"
    return f"io.delta:delta-spark_{build}:{metadata.version('delta-spark')}"


def install() -> Path:
    """Add Delta's jars, and those of ``SETTINGS`` that are absent, and return Spark's folder."""
    try:
        home = Path(str(metadata.distribution("pyspark").locate_file("pyspark")))
        package = delta_package()
    except metadata.PackageNotFoundError as error:
        raise InputError(f"{error.name} is missing. Install this package's spark extra.") from None
    _, artifact, version = package.split(":")
    if not (home / "jars" / f"io.delta_{artifact}-{version}.jar").exists():
        _fetch(package, home)
    (home / "conf").mkdir(exist_ok=True)
    for name, text in SETTINGS.items():
        if not (home / "conf" / name).exists():
            (home / "conf" / name).write_text(text, encoding="utf-8")
    return home


def _fetch(package: str, home: Path) -> None:
    """Have Spark's own resolver download ``package``, and keep the jars that Spark lacks."""
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch, "nothing.py")
        job.touch()
        command = [str(home / "bin" / "spark-submit"), "--packages", package]
        # The resolver fails if ~/.m2 describes a jar that it does not hold, as it often does.
        command += ["--driver-java-options", shlex.quote(f"-Duser.home={scratch}")]
        command += ["--conf", f"spark.jars.ivy={scratch}", str(job)]
        environment = {**os.environ, "SPARK_HOME": str(home), "PYSPARK_PYTHON": sys.executable}
        resolver = subprocess.run(command, env=environment, capture_output=True, text=True)
        if resolver.returncode:
            raise AddressErError(
                f"{resolver.stderr[-2000:]}\nSpark could not download {package}. It needs Java 17 "
                "or later, and Maven Central or a mirror named in DEFAULT_ARTIFACT_REPOSITORY."
            )
        for pattern in WANTED_JARS:
            for outdated in (home / "jars").glob(pattern):
                outdated.unlink()
            for jar in Path(scratch, "jars").glob(pattern):
                shutil.copy(jar, home / "jars")


if __name__ == "__main__":
    try:
        print(f"Delta is ready in {install()}")
    except AddressErError as failure:
        sys.exit(str(failure))
