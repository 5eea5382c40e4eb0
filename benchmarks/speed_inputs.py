"""Write one input of the benchmark: speed_inputs.py realistic|paper|tables ROWS [MESSY] PATH."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from address_er.generate.pairs import Plan
from address_er.generate.records import records

# No model is trained on this seed.
SEED = 6006
# Longer tables repeat these, further apart than any batch. No cache outlives a batch.
MAX_DISTINCT_PAIRS = 100_000
ROWS_PER_GROUP = 50_000
RECORDS_PER_TASK = 5_000


def write_pairs(profile: str, rows: int, path: Path) -> None:
    plan = Plan(profile, min(rows, MAX_DISTINCT_PAIRS), SEED)
    with ProcessPoolExecutor() as pool:
        blocks = list(pool.map(plan.block, range(plan.blocks)))
    table = pa.Table.from_batches(islice(cycle(blocks), -(-rows // len(blocks[0]))))
    pq.write_table(table[:rows], path, row_group_size=ROWS_PER_GROUP)


def write_tables(reference_rows: int, messy_rows: int, folder: Path) -> None:
    """A folder as the peers read it. Neighbouring records often share a building."""
    starts = range(0, reference_rows + messy_rows, RECORDS_PER_TASK)
    with ProcessPoolExecutor() as pool:
        table = pa.Table.from_batches(pool.map(_records, starts))
    # The first records go to the two sides in turn, and the rest to the reference.
    messy = table.take(list(range(1, 2 * messy_rows, 2)))
    shared = table.take(list(range(0, 2 * messy_rows, 2)))
    reference = pa.concat_tables([shared, table[2 * messy_rows :]])[:reference_rows]
    truth = (
        messy.select(["id", "building"])
        .rename_columns(["messy_id", "building"])
        .join(
            reference.select(["id", "building"]).rename_columns(["reference_id", "building"]),
            "building",
            join_type="inner",
        )
    )
    folder.mkdir()
    for name, part in {"messy": messy, "reference": reference, "truth": truth}.items():
        pyarrow.csv.write_csv(part.drop_columns("building"), folder / f"{name}.csv")


def _records(start: int) -> pa.RecordBatch:
    return records(SEED, start, start + RECORDS_PER_TASK)


if __name__ == "__main__":
    kind, *sizes, out = sys.argv[1:]
    # An input appears whole or not at all, so that a later run can reuse it.
    partial = Path(f"{out}.{os.getpid()}")
    if kind == "tables":
        write_tables(int(sizes[0]), int(sizes[1]), partial)
    else:
        write_pairs(kind, int(sizes[0]), partial)
    partial.rename(out)
