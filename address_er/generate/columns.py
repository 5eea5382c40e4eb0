"""Work on whole columns: text is an array of `str` objects, and a branch is a mask of rows."""

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Column: TypeAlias = NDArray[Any]
# The same type as `Column`. The names say what a column holds.
Texts: TypeAlias = Column
Mask: TypeAlias = Column

_SMALL_NUMBERS: Texts = np.array(list(map(str, range(10_000))), object)


class Columns:
    """A dataclass whose fields are columns of one length, or further `Columns`."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Column) -> Self:
        """A copy of the rows of a mask, or of a list of positions."""
        rows = positions(rows)
        return type(self)(*[column[rows] for column in vars(self).values()])

    def __setitem__(self, rows: Column, other: Self) -> None:
        rows = positions(rows)
        for name, column in vars(self).items():
            column[rows] = getattr(other, name)

    def swap(self, other: Self, rows: Mask) -> None:
        at = positions(rows)
        for name, ours in vars(self).items():
            theirs = getattr(other, name)
            ours[at], theirs[at] = theirs[at], ours[at]

    def copy(self) -> Self:
        return type(self)(*(column.copy() for column in vars(self).values()))

    def equals(self, other: Self) -> Mask:
        same = [column == getattr(other, name) for name, column in vars(self).items()]
        return np.asarray(np.all(same, axis=0))


def positions(rows: Column) -> Column:
    return rows.nonzero()[0] if rows.dtype == bool else rows


def column(values: Iterable[Any]) -> Column:
    values = list(values)
    return np.array(values, object if values and isinstance(values[0], str) else None)


def filled(size: int, value: Any) -> Column:
    """A new column, of one value or with those of another column."""
    result = np.empty(size, object if isinstance(value, str) else np.asarray(value).dtype)
    result[:] = value
    return result


def has(texts: Texts) -> Mask:
    """Which texts are not empty."""
    # Python has one empty string, and comparing references is ten times as fast as comparing text.
    return np.not_equal(np.frombuffer(texts.tobytes(), np.uintp), id(""))


def where(rows: Mask, text: Texts | str, otherwise: Texts | str = "") -> Texts:
    return np.where(rows, np.asarray(text, object), np.asarray(otherwise, object))


def first_of(*conditions: Mask) -> list[Mask]:
    """The rows that take each branch of an `if`, its `elif`s and, last, the `else`."""
    branches, left = [], np.ones(len(conditions[0]), bool)
    for condition in conditions:
        branches.append(left & condition)
        left = left & ~condition
    return [*branches, left]


def each(function: Callable[..., Any], *arguments: Any, dtype: type = object) -> Column:
    """The function's result for each row. An argument that is no column goes to every call."""
    values = [x.tolist() if isinstance(x, np.ndarray) else repeat(x) for x in arguments]
    return np.fromiter(map(function, *values), dtype)


def holds(rows: Mask, test: Callable[..., Any], *columns: Column) -> Mask:
    """Those of the rows that pass a test, which no other row is put to."""
    at, passed = rows.nonzero()[0], np.zeros(len(rows), bool)
    passed[at] = each(test, *(given[at] for given in columns), dtype=bool)
    return passed


def digits(numbers: Column) -> Texts:
    texts = _SMALL_NUMBERS.take(numbers, mode="clip")
    others = (numbers < 0) | (numbers >= len(_SMALL_NUMBERS))
    texts[others] = each(str, numbers[others])
    return texts


def starts_with_digit(text: str) -> bool:
    return text[:1].isdigit()
