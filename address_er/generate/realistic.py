"""The realistic profile: pairs as people in six countries write them, labelled by the policy."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.generate import omissions
from address_er.generate.arrow import to_arrow
from address_er.generate.buildings import building
from address_er.generate.dice import Dice
from address_er.generate.judge import judge
from address_er.generate.neighbours import change_each
from address_er.generate.towns import any_town, split_names
from address_er.generate.writing import write
from address_er.policy import LEVELS

# Enough rows that the cost of a call to numpy is lost in the work on them.
BLOCK = 25_000
DEFAULT_PAIRS = 100_000
SCHEMA = pa.schema(
    {
        "address_1": pa.string(),
        "address_2": pa.string(),
        "label": pa.int32(),
        "kind": pa.string(),
        "split": pa.string(),
        "country": pa.string(),
        "reason": pa.string(),
        "undecidable": pa.bool_(),
        **{f"chance_{level}": pa.float32() for level in LEVELS},
        "roles_1": pa.string(),
        "roles_2": pa.string(),
        "building_1": pa.string(),
        "building_2": pa.string(),
    }
)
# A writer now and then leaves out everything, so a few more pairs are made than are needed.
SPARE = 0.002


def block(seed: int, start: int, stop: int, total: int) -> pa.RecordBatch:
    wanted = stop - start
    dice = Dice.seeded(f"realistic {seed} {start}", int(wanted * (1 + SPARE)))
    pairs = _pairs(dice)
    while len(pairs) < wanted:
        pairs = pa.concat_batches([pairs, _pairs(dice)])
    return pairs[:wanted]


def _pairs(dice: Dice) -> pa.RecordBatch:
    """A pair for each row, less those with a blank side."""
    first = building(dice, any_town(dice))
    omissions.move_in(dice, first)
    second = first.copy()
    kind = change_each(dice, second)
    first.swap(second, dice.chance(0.5))

    scope = omissions.any_scope(dice, first.town)
    a = omissions.as_written(dice, first, scope)
    other = dice.chance(0.6)
    scope[other] = omissions.any_scope(dice[other], first.town[other])
    b = omissions.as_written(dice, second, scope)
    verdict = judge(a, b)
    (text_a, roles_a), (text_b, roles_b) = write(dice, a), write(dice, b)
    facts = {
        "label": (verdict.building > 0.5).astype(np.int32),
        "kind": kind,
        "split": split_names(first.town),
        "country": first.town.country,
        "reason": verdict.reason,
        "undecidable": (verdict.building > 0.1) & (verdict.building < 0.9),
        **{f"chance_{level}": getattr(verdict, level).astype(np.float32) for level in LEVELS},
        "building_1": first.identity(),
        "building_2": second.identity(),
    }
    columns = {"address_1": text_a, "address_2": text_b, "roles_1": roles_a, "roles_2": roles_b}
    columns |= {name: to_arrow(values) for name, values in facts.items()}
    shortest = pc.min_element_wise(pc.binary_length(text_a), pc.binary_length(text_b))
    return pa.record_batch(columns, schema=SCHEMA).filter(shortest.cast(pa.bool_()))
