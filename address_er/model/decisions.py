"""From a network's logits to a probability, a decision and a reason."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from address_er.errors import InputError
from address_er.policy import (
    AGAINST_A_MATCH,
    DECISIONS,
    FOR_A_MATCH,
    LEVEL_REASONS,
    LEVELS,
    REASONS,
)
from address_er.text.arrays import Floats, Ints
from address_er.text.tokens import FAULTS

MATCH, REVIEW, DIFFERENT, UNUSABLE = range(len(DECISIONS))
# The reason given by a model whose training pairs had none.
UNEXPLAINED = "model_score"
ALL_REASONS = (*REASONS, *LEVEL_REASONS, UNEXPLAINED, *FAULTS[1:])

_STREET_REASONS = (
    *("place_differs", "place_uncertain", "street_differs", "direction_differs"),
    *("street_type_differs", "direction_on_one_side", "postcode_differs", "too_vague"),
)


@dataclass(frozen=True)
class Thresholds:
    """`match` at or above one probability, `different` at or below the other, else `review`."""

    match: float = 0.9
    different: float = 0.1

    def __post_init__(self) -> None:
        numbers = all(isinstance(value, int | float) for value in (self.match, self.different))
        if not (numbers and 0 <= self.different <= self.match <= 1):
            raise InputError(
                f"The thresholds are different = {self.different!r} and match = {self.match!r}. "
                "They must be numbers with 0 <= different <= match <= 1."
            )

    def decide(self, probability: Floats) -> Ints:
        below = np.where(probability <= self.different, DIFFERENT, REVIEW)
        return np.where(probability >= self.match, MATCH, below)


class Decided(NamedTuple):
    probability: Floats
    decision: Ints  # an index into DECISIONS
    reason: Ints  # an index into ALL_REASONS
    unit_probability: Floats


def probabilities(logits: Floats) -> dict[str, Floats]:
    """The chance of a match at each level, and under "units" that the flats or suites agree."""
    chances = dict(zip(LEVELS, (0.5 + np.tanh(logits[:, : len(LEVELS)] / 2) / 2).T, strict=True))
    return chances | {"units": chances["unit"], "unit": chances["unit"] * chances["building"]}


def decide(logits: Floats, level: str, thresholds: Thresholds) -> Decided:
    chances = probabilities(logits)
    decision = thresholds.decide(chances[level])

    def likeliest(allowed: tuple[str, ...]) -> Ints:
        """The network's choice among the reasons that can explain the decision."""
        index = np.array([ALL_REASONS.index(reason) for reason in allowed])
        return np.asarray(index[logits[:, len(LEVELS) + index].argmax(axis=1)])

    def one_of(*reasons: str) -> Ints:
        return np.array([ALL_REASONS.index(reason) for reason in reasons])[decision]

    if level == "town":
        reason = one_of("same_town", "place_uncertain", "place_differs")
    elif level == "street":
        same = ALL_REASONS.index("same_street")
        reason = np.where(decision == MATCH, same, likeliest(_STREET_REASONS))
    else:
        same_building = thresholds.decide(chances["building"]) == MATCH
        reason = np.where(
            same_building,
            likeliest(tuple(name for name in REASONS if name not in AGAINST_A_MATCH)),
            likeliest(tuple(name for name in REASONS if name not in FOR_A_MATCH)),
        )
        units = one_of("unit_on_one_side", "unit_on_one_side", "unit_differs")
        reason = np.where(same_building & (decision != MATCH), units, reason)
    return Decided(chances[level], decision, reason, chances["units"])
