"""A table of records with known buildings, to test and time `dedupe` and `link` at any size."""

import numpy as np
import pyarrow as pa

from address_er.generate import omissions
from address_er.generate.address import Address
from address_er.generate.arrow import to_arrow
from address_er.generate.buildings import building
from address_er.generate.columns import digits, each
from address_er.generate.dice import Dice
from address_er.generate.towns import any_town
from address_er.generate.writing import write
from address_er.text.arrays import owners
from address_er.text.hashing import hash_words, scramble

SCHEMA = pa.schema({"id": pa.string(), "address": pa.string(), "building": pa.string()})
# Records are drawn in runs of this many, so that any slice of the table can be made alone.
RUN = 5000
_RECORDS_PER_BUILDING = (1, 1, 1, 2, 2, 2, 3, 5)


def records(seed: int, start: int, stop: int) -> pa.RecordBatch:
    """Rows `start` up to `stop` of an endless table. Every record has its town or postcode."""
    runs = range(start // RUN, max(stop - 1, start) // RUN + 1)
    return pa.concat_batches([_run(seed, run) for run in runs]).slice(start % RUN, stop - start)


def _run(seed: int, run: int) -> pa.RecordBatch:
    dice = Dice.seeded(f"records {seed} {run}", RUN)
    counts = dice.pick(_RECORDS_PER_BUILDING)
    owner = owners(counts)[:RUN]
    invented = dice.sized(owner[-1] + 1)
    found = building(invented, any_town(invented))[owner]
    town = dice.chance(0.95)
    scope = omissions.Scope(town, region=dice.chance(0.6), postcode=dice.chance(0.85) | ~town)
    address, _ = write(dice, omissions.as_written(dice, found, scope))
    ids = digits(run * RUN + np.arange(RUN))
    return pa.record_batch([to_arrow(ids), address, _name(found)], schema=SCHEMA)


def _name(found: Address) -> pa.Array:
    """Equal for a building that is invented twice, as Box 1 of a small town is in a large table."""
    number, street = found.number, found.street
    details = (number.prefix, number.suffix, digits(number.high), street.type, street.direction)
    text = each(lambda *parts: "|".join(parts), found.identity(), found.postcode, *details)
    return pa.array(scramble(hash_words(to_arrow(text)).value) >> np.uint64(14)).cast(pa.string())
