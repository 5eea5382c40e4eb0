"""The realistic profile: pairs as people in six countries write them, labelled by the policy."""

from typing import Any
from zlib import crc32

import pyarrow as pa

from address_er.generate import omissions
from address_er.generate.address import Address
from address_er.generate.buildings import building
from address_er.generate.judge import judge
from address_er.generate.names import Dice
from address_er.generate.neighbours import CHANGES, Change, apply
from address_er.generate.towns import any_town
from address_er.generate.writing import write
from address_er.policy import LEVELS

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
_SPLITS = ("train",) * 18 + ("validation", "test")


def block(seed: int, start: int, stop: int, total: int) -> pa.RecordBatch:
    dice = Dice(f"realistic {seed} {start}")
    rows = [_pair(dice) for _ in range(start, stop)]
    return pa.record_batch(list(map(list, zip(*rows, strict=True))), schema=SCHEMA)


def _pair(dice: Dice) -> tuple[Any, ...]:
    first = building(dice, any_town(dice))
    omissions.move_in(dice, first)
    change, split = dice.pick(CHANGES), _split(first)
    while (second := _changed(dice, first, change, split)) is None:
        change = change if dice.chance(0.97) else dice.pick(CHANGES)
    if dice.chance(0.5):
        first, second = second, first

    country = first.town.country
    scope = omissions.any_scope(dice, country)
    a = omissions.as_written(dice, first, scope)
    scope = scope if dice.chance(0.4) else omissions.any_scope(dice, country)
    b = omissions.as_written(dice, second, scope)
    reason, *chances = judgement = judge(a, b)
    (text_a, roles_a), (text_b, roles_b) = write(dice, a), write(dice, b)
    if not (text_a and text_b):
        return _pair(dice)
    return (
        *(text_a, text_b, int(judgement.building > 0.5), change.__name__, split, country),
        *(reason, 0.1 < judgement.building < 0.9, *chances, roles_a, roles_b),
        *(f"{x.identity()}, {x.town.name}" for x in (first, second)),
    )


def _changed(dice: Dice, first: Address, change: Change, split: str) -> Address | None:
    """The second building of a pair, unless it would belong to another split than the first."""
    second = first.copy()
    apply(dice, change, second)
    return second if _split(second) == split else None


def _split(address: Address) -> str:
    return _SPLITS[crc32(address.identity().encode()) % len(_SPLITS)]
