"""The paper's profile: each base address gives one matching and one mismatching pair."""

from itertools import count
from math import gcd

import pyarrow as pa
from faker import Faker

from address_er.generate.paper_operations import (
    MATCH_OPERATIONS,
    MISMATCH_OPERATIONS,
    Address,
    Operation,
    base_address,
    with_prefix,
)

# 10,000 base addresses.
DEFAULT_PAIRS = 20_000
# About as much work as a block of the realistic profile.
BLOCK = 4000

# `kind` is the operation on address_2. In a match, address_1 has one too: `first_kind`.
SCHEMA = pa.schema(
    [
        ("address_1", pa.string()),
        ("address_2", pa.string()),
        ("label", pa.int32()),
        ("kind", pa.string()),
        ("split", pa.string()),
        ("first_kind", pa.string()),
    ]
)

# Steps of this share of a circle scatter neighbours furthest apart.
GOLDEN_SECTION = 0.618


def block(seed: int, start: int, stop: int, total: int) -> pa.RecordBatch:
    """Rows `start` to `stop` of `total`. Each depends on the seed and its own position alone."""
    fake = Faker("en_US")
    bases = (total + 1) // 2
    # Mismatches visit the bases in another order than matches, so that a base's two pairs fall
    # into their splits independently, as after the paper's shuffle.
    stride = next(step for step in count(int(bases * GOLDEN_SECTION)) if gcd(step, bases) == 1)
    rows = []
    for row in range(start, stop):
        is_match = row % 2 == 0
        fake.seed_instance(f"{seed} base {row // 2 if is_match else row // 2 * stride % bases}")
        base = base_address(fake)
        fake.seed_instance(f"{seed} pair {row}")
        first, second = with_prefix(base, fake), with_prefix(base, fake)
        first_kind = None
        if is_match:
            first, first_kind = _apply_one(MATCH_OPERATIONS, first, fake)
        second, kind = _apply_one(
            MATCH_OPERATIONS if is_match else MISMATCH_OPERATIONS, second, fake
        )
        values = (str(first), str(second), int(is_match), kind, _split(row, total), first_kind)
        rows.append(dict(zip(SCHEMA.names, values, strict=True)))
    return pa.RecordBatch.from_pylist(rows, SCHEMA)


def _apply_one(
    operations: tuple[Operation, ...], address: Address, fake: Faker
) -> tuple[Address, str]:
    """Draw until an operation changes the address, so that `kind` and the label are true."""
    while True:
        operation = fake.random.choice(operations)
        if (changed := operation(address, fake)) != address:
            return changed, operation.__name__


def _split(row: int, total: int) -> str:
    tenth = row * 10 // total
    return "train" if tenth < 8 else "validation" if tenth < 9 else "test"
