"""One Spark session for the whole suite, and a fixture that runs a test on both engines."""

import pandas as pd
import pyarrow as pa
import pytest
from deltalake import DeltaTable
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Test tables are tiny, so Spark's time goes into compiling code that then hardly runs.
QUICK_SPARK = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.ansi.enabled": "true",
}


@pytest.fixture(scope="session")
def quick_spark():
    return QUICK_SPARK


@pytest.fixture(scope="session")
def spark():
    from address_er.engine.spark_session import find_session

    return find_session({"spark.master": "local[2]", **QUICK_SPARK})


@pytest.fixture(scope="session", params=["embedded", "spark"])
def engine(request):
    """The name of an engine."""
    if request.param == "spark":
        request.getfixturevalue("spark")
    return request.param


@pytest.fixture(scope="session")
def table():
    """Make a DataFrame of records from a mapping of ids to addresses."""
    return lambda rows: pd.DataFrame(
        {"id": list(rows), "address": list(rows.values())}, dtype=object
    )


@pytest.fixture(scope="session")
def stored():
    """Read a Delta table into pandas, in the order of its first columns."""

    def read(location):
        rows = pa.table(DeltaTable(location).scan()).to_pandas()
        return rows.sort_values(list(rows.columns[:2]), ignore_index=True)

    return read


@pytest.fixture(scope="session")
def groups():
    """The sets of ids that share a building in a result of dedupe."""
    return lambda result: {frozenset(ids) for _, ids in result.groupby("building_id")["id"]}
