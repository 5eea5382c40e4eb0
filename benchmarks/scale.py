"""How `dedupe` grows with its table, and what a night with few changes costs.

    python benchmarks/scale.py FOLDER [--rows 500000 5000000] [--engine embedded spark]

Each run is the whole command, in a process of its own. The inputs stay in FOLDER for next time.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable

from address_er.generate.records import SCHEMA, records

BLOCK = 100_000
CHANGED_SHARE = 0.01
SECONDS_BETWEEN_SAMPLES = 0.25


def write(path: Path, batches: Iterable[pa.RecordBatch]) -> Path:
    if not path.exists():
        with pq.ParquetWriter(path.with_suffix(".part"), SCHEMA) as writer:
            for batch in batches:
                writer.write_batch(batch)
        path.with_suffix(".part").rename(path)
    return path


def first_night(folder: Path, rows: int) -> Path:
    blocks = (records(0, start, min(start + BLOCK, rows)) for start in range(0, rows, BLOCK))
    return write(folder / f"{rows}.parquet", blocks)


def second_night(first: Path, rows: int) -> Path:
    """Of the share that changes, a third is deleted, a third edited and a third new."""
    third = int(rows * CHANGED_SHARE / 3)
    table = pq.read_table(first)
    fresh = pa.table(records(0, rows, rows + 2 * third))
    edited = fresh[:third].set_column(0, "id", table["id"][-third:])
    changed = pa.concat_tables([table[third:-third], edited, fresh[third:]])
    return write(first.with_stem(f"{rows}-changed"), changed.to_batches())


def skewed(folder: Path) -> dict[str, Path]:
    """Tables in which one text or key is everywhere, with the buildings that they really hold."""
    places = pq.read_table(files("address_er.text") / "data" / "places.parquet").to_pandas()
    named = places[places.region != ""].sample(5000, random_state=0)
    towns = named.name + ", " + named.region
    tables = {
        "tower": [(f"Suite {i}, 400 Congress Ave, Austin TX 78701", "") for i in range(1, 100_001)],
        "placeholders": [("N/A", "")] * 1_000_000,
        "main-street": [
            (f"100 Main {kind}, {town}", town) for town in towns for kind in ("St", "Street")
        ],
    }

    def batch(rows: list[tuple[str, str]]) -> pa.RecordBatch:
        return pa.record_batch([list(map(str, range(len(rows)))), *zip(*rows, strict=True)], SCHEMA)

    return {name: write(folder / f"{name}.parquet", [batch(rows)]) for name, rows in tables.items()}


def measure(table: Path, out: Path, engine: str) -> dict[str, Any]:
    """Time and memory are those of all the command's processes, Spark's JVM among them."""
    arguments = ["dedupe", str(table), "--out", str(out), "--keep", "building", "--json"]
    started, peak, cpu = time.perf_counter(), 0, {}
    command = [sys.executable, "-m", "address_er", *arguments, "--engine", engine]
    with psutil.Popen(command, stdout=subprocess.PIPE) as job:
        while job.poll() is None:
            family = [job, *job.children(recursive=True)]
            try:
                peak = max(peak, sum(process.memory_info().rss for process in family))
                cpu.update({process.pid: sum(process.cpu_times()[:2]) for process in family})
            except psutil.NoSuchProcess:
                continue
            time.sleep(SECONDS_BETWEEN_SAMPLES)
        if job.returncode:
            sys.exit(f"dedupe failed on {table}.")
        counts = json.loads(job.stdout.read())
    figures = {"wall s": time.perf_counter() - started, "CPU s": sum(cpu.values())}
    return {
        "rows": counts["rows"],
        **figures,
        "GiB": peak / 2**30,
        "pairs scored": counts["pairs_scored"],
    }


def quality(out: Path) -> dict[str, float]:
    """Pairwise, against the buildings that the rows were written from."""
    found = pa.table(DeltaTable(out / "buildings").scan(["building", "building_id"]))

    def pairs_sharing(columns: str) -> float:
        sizes = duckdb.from_arrow(found).filter("building_id > 0").aggregate("count(*) n", columns)
        return float(sizes.aggregate("sum(n * (n - 1) / 2)").fetchall()[0][0] or "nan")

    both = 100 * pairs_sharing("building, building_id")
    return {
        "precision %": both / pairs_sharing("building_id"),
        "recall %": both / pairs_sharing("building"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, nargs="*", default=[500_000, 5_000_000])
    parser.add_argument("--engine", nargs="+", default=["embedded", "spark"])
    parser.add_argument("--first-only", action="store_true", help="skip the second night")
    parser.add_argument("--skew", action="store_true", help="add three crowded tables")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for engine in args.engine:
        series = [{name: table} for name, table in skewed(args.folder).items()] if args.skew else []
        for rows in args.rows:
            series.append({"first": first_night(args.folder, rows)})
            if not args.first_only:
                series[-1]["1% changed"] = second_night(series[-1]["first"], rows)
        for nights in series:
            out = args.folder / "result"
            shutil.rmtree(out, ignore_errors=True)
            for night, table in nights.items():
                figures = measure(table, out, engine) | quality(out)
                rounded = {name: round(figure, 2) for name, figure in figures.items()}
                print(json.dumps({"engine": engine, "run": night, **rounded}), flush=True)


if __name__ == "__main__":
    main()
