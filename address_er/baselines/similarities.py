"""The paper's similarities (section IV-A), but for the cosine, which `TfIdf` works out.

Each takes the fields that both addresses have, since a field that one lacks counts as matching.
It returns the name of a field that keeps the two apart, or None for a match.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

import jellyfish

# Each field's name, with its values in the first address and in the second.
SharedFields = list[tuple[str, list[str], list[str]]]


@dataclass(frozen=True)
class Thresholds:
    """`field` is the paper's JT or LTV_min; `address` is its LTA_max or the least cosine."""

    field: float = 0.0
    address: float = 0.0


# The last argument is the length of the shorter of the two addresses as they were given.
Similarity = Callable[[SharedFields, Thresholds, int], str | None]


def simple(fields: SharedFields, thresholds: Thresholds, shortest: int) -> str | None:
    """Each field has the same set of values on both sides."""
    return next((name for name, first, second in fields if set(first) != set(second)), None)


def jacquard(fields: SharedFields, thresholds: Thresholds, shortest: int) -> str | None:
    """Equation 1 holds for each field."""
    for name, first, second in fields:
        a, b = set(first), set(second)
        if a != b and 1 - len(a & b) / len(a | b) >= thresholds.field * min(len(a), len(b)):
            return name
    return None


def _by_distance(
    distance: Callable[[str, str], float],
    fields: SharedFields,
    thresholds: Thresholds,
    shortest: int,
) -> str | None:
    """Equation 2 holds for no field, and Equation 3 does not hold for their mean."""
    total = 0.0
    for name, first, second in fields:
        mean = sum(distance(a, b) for a, b in product(first, second)) / (len(first) * len(second))
        if mean >= thresholds.field * min(map(len, first + second)):
            return name
        total += mean
    return "Address" if total / len(fields) >= thresholds.address * shortest else None


def _jaro_winkler_distance(a: str, b: str) -> float:
    return 1 - jellyfish.jaro_winkler_similarity(a, b)


COSINE = "cosine"
SIMILARITIES: dict[str, Similarity] = {
    "simple": simple,
    "jacquard": jacquard,
    "levenshtein": partial(_by_distance, jellyfish.levenshtein_distance),
    "jaro-winkler": partial(_by_distance, _jaro_winkler_distance),
}
