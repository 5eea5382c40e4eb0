"""The rows of the speed benchmark that call Python: speed_work.py FUNCTION ARGUMENT...

Each loads what it needs, then prints the time of the work alone.
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from speed_measure import children_cpu_seconds

import address_er

WARM_UP = ["Flat 2, 12 Oak Street, Leeds LS1 4AB", "400 W 3rd Ave, Austin TX 78701"]


@contextmanager
def timed(items: int) -> Iterator[None]:
    # Looking for children takes milliseconds, so it stays outside this process's own clocks.
    children, cpu, wall = children_cpu_seconds(), time.process_time(), time.perf_counter()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    cpu += children_cpu_seconds() - children
    print(json.dumps({"items": items, "wall_s": wall, "cpu_s": cpu}))


def read_pairs(paths: tuple[str, ...]) -> pd.DataFrame:
    return pd.concat(pd.read_csv(p) if p.endswith(".csv") else pd.read_parquet(p) for p in paths)


def compare(*paths: str) -> None:
    pairs, matcher = read_pairs(paths)[:500], address_er.Matcher.load()
    matcher.compare(*WARM_UP)
    with timed(len(pairs)):
        for left, right in zip(pairs.address_1, pairs.address_2, strict=True):
            matcher.compare(left, right)


def score(threads: str, *paths: str) -> None:
    pairs = read_pairs(paths)
    matcher = address_er.Matcher.load(threads=None if threads == "all" else int(threads))
    matcher.compare(*WARM_UP)
    with timed(len(pairs)):
        matcher.score(pairs.address_1, pairs.address_2)


def parse(*paths: str) -> None:
    from address_er.text.segment import segment

    addresses = read_pairs(paths).address_1.tolist()
    segment(WARM_UP[0])
    with timed(len(addresses)):
        for address in addresses:
            segment(address)


def baselines(path: str) -> None:
    from address_er.baselines.methods import load_methods
    from address_er.evaluate.labelled import labelled_pairs
    from address_er.evaluate.metrics import evaluate

    pairs = labelled_pairs(pq.read_table(path).drop_columns("split"), path)
    methods = load_methods()
    evaluate(labelled_pairs(pq.read_table(path)[:1].drop_columns("split"), path), methods)
    with timed(len(pairs.labels) * len(methods)):
        evaluate(pairs, methods)


def link(folder: str) -> None:
    records, reference = (
        pd.read_csv(f"{folder}/{n}.csv", dtype=str) for n in ("messy", "reference")
    )
    address_er.link(records[:2], reference[:2])
    with timed(len(records)):
        address_er.link(records, reference)


def dedupe(path: str) -> None:
    records = pd.read_csv(path, dtype=str)
    address_er.dedupe(records[:2])
    with timed(len(records)):
        address_er.dedupe(records)


def generate(profile: str, pairs: str) -> None:
    from address_er.generate.pairs import Plan

    Plan(profile, 10, seed=1).block(0)
    plan = Plan(profile, int(pairs))
    with timed(2 * plan.rows):
        pa.Table.from_batches(map(plan.block, range(plan.blocks)))


def faker(addresses: str) -> None:
    from faker import Faker

    fake = Faker("en_US")
    with timed(int(addresses)):
        for _ in range(int(addresses)):
            fake.address()


def udf(expression: str, path: str) -> None:
    """A SQL function over a table, in a session whose workers have started and loaded it."""
    from address_er.engine.spark_session import find_session
    from address_er.spark import register

    spark = find_session()
    register(spark)
    cores = spark.sparkContext.defaultParallelism
    pairs = spark.read.parquet(path)

    def run(frame: Any) -> None:
        frame.selectExpr(f"count({expression})").collect()

    run(pairs.limit(1000 * cores).repartition(cores))
    with timed(pq.read_metadata(path).num_rows):
        run(pairs)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
