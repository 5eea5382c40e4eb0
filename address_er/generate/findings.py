"""Decision tables: for each pair, the chance and the reason of the first rule that holds."""

from typing import NamedTuple, TypeAlias

import numpy as np

from address_er.generate.columns import Column, Mask, Texts, filled

Outcome: TypeAlias = tuple[float | Column, str | Texts]
Rule: TypeAlias = tuple[Mask, float | Column, str | Texts]

AGREES = (1.0, "")
# There is nothing to compare. No comparison with this chance holds.
UNKNOWN = (np.nan, "")


class Finding(NamedTuple):
    chance: Column
    reason: Texts


def decide(*rules: Rule, otherwise: Outcome) -> Finding:
    size = len(rules[0][0])
    found = Finding(filled(size, otherwise[0]).astype(float), filled(size, otherwise[1]))
    for condition, *outcome in reversed(rules):
        rows = condition.nonzero()[0]
        for values, value in zip(found, outcome, strict=True):
            values[rows] = value[rows] if isinstance(value, np.ndarray) else value
    return found


def weaker(a: Finding, b: Finding) -> Finding:
    return decide((_is_below(b, a), *b), otherwise=a)


def stronger(a: Finding, b: Finding) -> Finding:
    return decide((_is_below(a, b), *b), otherwise=a)


def _is_below(a: Finding, b: Finding) -> Mask:
    """Reasons break ties, so that the order of two findings does not matter."""
    return np.where(a.chance == b.chance, a.reason < b.reason, a.chance < b.chance)
