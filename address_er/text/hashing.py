"""Stable 64-bit hashes of whole columns of words.

The hash is a polynomial, so the hash of two words written as one follows from theirs. Glued
words, phrases and place names are all found that way, without building a string.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from address_er.text.arrays import Hashes, Ints, Number, ranks

_BASE = np.uint64(0x9E3779B97F4A7C15)
# Longer than any word of a usable address, even at four bytes a character.
_POWERS = np.concatenate([[np.uint64(1)], np.cumprod(np.full(8191, _BASE))])


class Hashed(NamedTuple):
    """Hashes, with the factor by which each shifts the hash of whatever is appended."""

    value: Hashes
    shift: Hashes

    def take(self, index: Ints) -> "Hashed":
        return Hashed(self.value[index], self.shift[index])

    def then(self, other: "Hashed") -> "Hashed":
        """The hashes of these words with the others appended."""
        return Hashed(self.value + self.shift * other.value, self.shift * other.shift)


def word_bytes(words: pa.Array) -> tuple[NDArray[np.uint8], Ints]:
    """The UTF-8 bytes of a string array without nulls, and each word's offset into them."""
    _, offsets, data = words.buffers()
    starts = np.frombuffer(offsets, np.int32, len(words) + 1, 4 * words.offset).astype(np.int64)
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def hash_words(words: pa.Array) -> Hashed:
    data, starts = word_bytes(words)
    lengths = np.diff(starts)
    return Hashed(sum_runs(data * _POWERS[ranks(lengths)], starts), _POWERS[lengths])


def hash_letters(letters: NDArray[np.uint8]) -> Hashed:
    """The hashes of one-letter words."""
    return Hashed(letters.astype(np.uint64), np.full(len(letters), _BASE))


def sum_runs(values: Hashes, starts: Ints) -> Hashes:
    """The sum, modulo 2**64, of each run of values. Runs may be empty."""
    totals = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(values, out=totals[1:])
    return np.diff(totals[starts])


def scramble(values: Hashes) -> Hashes:
    """Spread each value over all 64 bits (SplitMix64's finaliser), so that sums do not collide."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def one_bit(values: Hashes, width: int = 64) -> Hashes:
    """A word of bits for each value, with one of its lowest `width` set. That is a power of two."""
    return np.uint64(1) << (scramble(values) >> np.uint64(58) & np.uint64(width - 1))


def find(known: NDArray[Number], wanted: NDArray[Number]) -> Ints:
    """Where each wanted value stands among the sorted known ones, or -1."""
    if not len(known):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
    return np.where(known[at] == wanted, at, -1)
