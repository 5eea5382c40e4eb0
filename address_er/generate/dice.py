"""Random draws, for a column of rows at a time or for a single value.

Every draw comes from `random`, the one method that neither Python nor numpy is likely to change.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

import numpy as np

from address_er.generate.columns import Column, Mask, Texts, column, each, filled
from address_er.text.arrays import owners

T = TypeVar("T")


class Die(Random):
    """One value at a time, for the rare forms that are written letter by letter."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def up_to(self, high: int) -> int:
        return int((high + 1) ** self.random())


@dataclass(slots=True)
class Dice:
    """A value for each of `size` rows. `dice[rows]` draws for the rows of a mask alone."""

    size: int
    generator: np.random.Generator
    die: Die

    @classmethod
    def seeded(cls, seed: str, size: int) -> "Dice":
        return cls(size, np.random.Generator(np.random.PCG64(list(seed.encode()))), Die(seed))

    def sized(self, size: int) -> "Dice":
        return Dice(size, self.generator, self.die)

    def __getitem__(self, rows: Mask) -> "Dice":
        return Dice(int(np.count_nonzero(rows)), self.generator, self.die)

    def random(self) -> Column:
        return self.generator.random(self.size)

    def chance(self, probability: float | Column) -> Mask:
        return self.random() < probability

    def below(self, count: int | Column) -> Column:
        return (self.random() * count).astype(np.int64)

    def between(self, low: int | Column, high: int | Column) -> Column:
        return low + self.below(high - low + 1)

    def up_to(self, high: int) -> Column:
        """From 1 to `high`, as likely to have one count of digits as another."""
        return np.power(high + 1, self.random()).astype(np.int64)

    def pick(self, options: Sequence[Any] | Column) -> Column:
        listed = options if isinstance(options, np.ndarray) else column(options)
        return listed.take(self.below(len(listed)))

    def either(self, *options: Any) -> Column:
        """As `pick`, where an option may be a column with a value for each row."""
        stacked = np.stack([filled(self.size, option) for option in options])
        return np.asarray(stacked[self.below(len(options)), np.arange(self.size)])

    def each(self, function: Callable[..., Any], *columns: Any, dtype: type = object) -> Column:
        """The results of a function that takes a `Die` and the values of one row."""
        return each(function, self.die, *columns, dtype=dtype)


def weighted(weights: Iterable[int]) -> Column:
    """Positions to `pick` from, each as often as its weight."""
    return owners(column(weights))


class Choices:
    """A list of options for each key, to pick from by a column of keys."""

    def __init__(self, options: Mapping[str, Sequence[str]]) -> None:
        self._index = {key: at for at, key in enumerate(options)}
        self._sizes = column(map(len, options.values()))
        self._starts = self._sizes.cumsum() - self._sizes
        self._options = column(option for listed in options.values() for option in listed)

    def pick(self, dice: Dice, keys: Texts, otherwise: Texts | str = "") -> Texts:
        at = each(self._index.get, keys, -1, dtype=int)
        return np.where(at < 0, otherwise, self.pick_at(dice, at))

    def pick_at(self, dice: Dice, at: Column) -> Texts:
        """As `pick`, by the positions of the keys."""
        return np.asarray(self._options[self._starts[at] + dice.below(self._sizes[at])])
