import sys

import pandas as pd
import pytest

import address_er
from address_er.cli.task import task
from address_er.spark import method_udf, register

ROWS = [
    ("12 Oak St, Leeds", "12 Oak Street, Leeds"),
    ("12 Oak St", "14 Oak St"),
    (None, "1 Elm Rd"),
]
PAIRS = pd.DataFrame(ROWS, columns=["address_1", "address_2"])


def test_sql_gives_what_the_matcher_does(spark):
    register(spark)
    query = "SELECT address_match(address_1, address_2) AS m FROM {pairs}"
    found = spark.sql(query, pairs=spark.createDataFrame(PAIRS)).select("m.*").toPandas()
    expected = address_er.Matcher.load().score(PAIRS.address_1, PAIRS.address_2)
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)


def test_segmentation_is_a_column_of_14_fields(spark):
    register(spark)
    (fields,) = spark.sql("SELECT address_parse('123 W. Main St., Lima OH')").first()
    assert (len(fields), fields.StreetNumber) == (14, "123")


@pytest.mark.parametrize("name", ["segment-levenshtein", "tfidf"])
def test_a_baseline_is_a_udf(spark, name):
    pairs = spark.createDataFrame(PAIRS)
    found = pairs.select(method_udf(name, pairs)("address_1", "address_2").decision).collect()
    assert [row[0] for row in found] == list(address_er.score(PAIRS, method=name).decision)


def test_tf_idf_needs_a_table():
    with pytest.raises(address_er.InputError, match="fit_on"):
        method_udf("tfidf")


def test_a_session_that_we_start_listens_on_loopback_only(spark):
    assert spark.conf.get("spark.driver.bindAddress") == "127.0.0.1"
    assert spark.sparkContext.uiWebUrl is None


def test_a_wheel_task_that_fails_raises(spark, monkeypatch, tmp_path):
    monkeypatch.setattr(
        sys, "argv", ["task", "dedupe", "table:absent", "--out", f"{tmp_path}/a.csv"]
    )
    with pytest.raises(address_er.AddressErError, match="exit code 2"):
        task()
