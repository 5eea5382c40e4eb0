"""A table of records with known buildings, to test and time `dedupe` and `link` at any size."""

import pyarrow as pa

from address_er.generate import omissions
from address_er.generate.buildings import building
from address_er.generate.names import Dice
from address_er.generate.towns import any_town
from address_er.generate.writing import write

SCHEMA = pa.schema({"id": pa.string(), "address": pa.string(), "building": pa.string()})
# Records are drawn in runs of this many, so that any slice of the table can be made alone.
RUN = 100
_RECORDS_PER_BUILDING = (1, 1, 1, 2, 2, 2, 3, 5)


def records(seed: int, start: int, stop: int) -> pa.RecordBatch:
    """Rows `start` up to `stop` of an endless table. Every record has its town or postcode."""
    runs = range(start // RUN, -(-stop // RUN))
    rows = [row for run in runs for row in _run(seed, run)]
    skipped = start % RUN
    return pa.RecordBatch.from_pylist(rows[skipped : skipped + stop - start], schema=SCHEMA)


def _run(seed: int, run: int) -> list[dict[str, str]]:
    dice = Dice(f"records {seed} {run}")
    rows: list[dict[str, str]] = []
    while len(rows) < RUN:
        found, name = building(dice, any_town(dice)), f"b{run * RUN + len(rows)}"
        for _ in range(dice.pick(_RECORDS_PER_BUILDING)):
            scope = omissions.Scope(dice.chance(0.95), dice.chance(0.6), dice.chance(0.85))
            scope = scope._replace(postcode=scope.postcode or not scope.town)
            address, _ = write(dice, omissions.as_written(dice, found, scope))
            rows.append({"id": str(run * RUN + len(rows)), "address": address, "building": name})
    return rows[:RUN]
