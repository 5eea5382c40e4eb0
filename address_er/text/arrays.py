"""Ragged arrays: runs of different lengths, stored end to end."""

from typing import TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float32]
Hashes: TypeAlias = NDArray[np.uint64]
Number = TypeVar("Number", np.int64, np.uint64)


def offsets(lengths: Ints | Bools) -> Ints:
    """Where each run starts, and last where the final one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def owners(lengths: Ints) -> Ints:
    """The run that each element belongs to."""
    return np.repeat(np.arange(len(lengths)), lengths)


def spans(starts: NDArray[np.integer], lengths: Ints) -> Ints:
    """The ranges `start, ..., start + length - 1`, end to end."""
    ends = offsets(lengths)
    return np.asarray(np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1]))


def ranks(lengths: Ints) -> Ints:
    """The position of each element within its run."""
    return spans(np.zeros(len(lengths), np.int64), lengths)


def distinct(values: NDArray[Number]) -> tuple[NDArray[Number], NDArray[np.int32]]:
    """The distinct values, and which of them each value is. Hashing them is quicker than a sort."""
    encoded = pa.array(values).dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy()
