"""A notebook's work on the Spark Connect server that SPARK_REMOTE names: on_cluster.py OUT"""

import json
import shutil
import sys

import pandas as pd
from pyspark.sql import SparkSession

import address_er
from address_er.spark import register

spark = SparkSession.builder.getOrCreate()
# The executors must get this model from us, and not from a disk.
matcher = address_er.Matcher.load("model", threads=1)
shutil.rmtree("model")

records = spark.createDataFrame(pd.read_csv("rows.csv", dtype=str))
buildings = address_er.dedupe(records, out=sys.argv[1], model=matcher)
register(spark, matcher)
decision = spark.sql("SELECT address_match('1 Oak St, York', '1 Oak Street, York').decision")
print(json.dumps([type(buildings).__module__, buildings.count(), decision.first()[0]]))
