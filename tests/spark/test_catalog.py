import json

import pytest

import address_er
from address_er.cli import main

COLUMNS = "id long, address string"


@pytest.fixture(scope="module")
def schema(spark):
    spark.sql("CREATE SCHEMA crm")
    records = spark.createDataFrame([(1, "12 Oak St, Leeds"), (2, "N/A")], COLUMNS)
    records.write.format("delta").saveAsTable("crm.customers")
    spark.createDataFrame([(7, "12 Oak Street, Leeds")], COLUMNS).write.saveAsTable("crm.sites")
    yield "crm"
    spark.sql("DROP SCHEMA crm CASCADE")


def test_catalog_tables_go_in_and_come_out(spark, schema, capsys):
    spark.range(1).write.saveAsTable(f"crm.linked_scratch_{'0' * 32}_1")  # as a killed run leaves
    tables = ["table:crm.customers", "table:crm.sites"]
    matches = address_er.link(*tables, out="table:crm.linked", engine="spark")
    assert {row.id: row.reference_id for row in matches.collect()} == {1: 7, 2: None}

    assert main(["link", *tables, "--out", "table:crm.linked", "--json"], engine="spark") == 0
    assert json.loads(capsys.readouterr().out)["pairs_scored"] == 0
    names = {row.tableName for row in spark.sql("SHOW TABLES IN crm").collect()}
    results = {f"linked_{name}" for name in ("matches", "pairs", "texts", "runs")}
    assert names == {"customers", "sites", *results}


def test_a_table_that_is_not_ours_is_not_replaced(spark, schema):
    pairs = spark.createDataFrame([("1 Oak St", "1 Oak St")], ["address_1", "address_2"])
    for name in ("customers", "sites"):
        with pytest.raises(address_er.InputError, match="did not write"):
            address_er.score(pairs, out=f"table:crm.{name}")
