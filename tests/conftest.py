"""One Spark session for the whole suite, and a fixture that runs a test on both engines."""

import pytest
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
