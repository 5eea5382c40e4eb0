"""A few words of bits for each address, from which two addresses' likeness is quick to tell."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.linkage.roles import Roles
from address_er.text import traits
from address_er.text.arrays import Bools, Floats, Hashes, Ints
from address_er.text.hashing import hash_words, scramble, word_bytes


class Field(NamedTuple):
    """What it says for two addresses to be one building, as powers of two, if both have it."""

    if_unlike: float
    if_alike: float


# A logistic regression on generated records gave these, and they are rounded.
FIELDS = {
    "numbers": Field(-2, 0.5),
    "street": Field(-1.5, 0.5),
    "names": Field(-1, 1.5),
    "places": Field(-1.25, 0),
    "postcodes": Field(-3.5, 1),
}
_BOX = np.uint64(0xF0F)  # stands for the street of every box


def sketches(roles: Roles) -> list[Ints]:
    """Each of FIELDS. A bit stands for a number, two letters, or the start of a postcode."""
    tokens = roles.tokens
    letters = _letter_pairs(tokens.words.canonical)

    def any_of(at: Ints, bits: Hashes) -> Ints:
        found = np.zeros(len(tokens.fault), np.uint64)
        firsts = np.flatnonzero(np.diff(tokens.address[at], prepend=-1))
        found[tokens.address[at[firsts]]] = np.bitwise_or.reduceat(bits, firsts)
        return found.view(np.int64)

    def spelled(among: Bools) -> Ints:
        at = np.flatnonzero(among)
        return any_of(at, np.where(roles.boxed[at], _BOX, letters[tokens.word[at]]))

    at, numbers = roles.house_numbers
    names = roles.word & ~roles.kind & ~roles.town & (roles.to_come(roles.kind) > 0)
    code = np.flatnonzero(roles.postcode)
    outward = code - tokens.has(traits.INWARD)[code]
    text = tokens.words.spelling.take(tokens.word[outward])
    starts = [hash_words(pc.utf8_slice_codeunits(text, 0, size)).value for size in (1, 2, 3)]
    codes = np.bitwise_or.reduce(_bit(np.stack([tokens.key[code], ~tokens.key[outward], *starts])))
    return [
        any_of(at, _bit(numbers)),
        spelled(roles.street | roles.boxed),
        spelled(roles.street | names),
        spelled(roles.local & ~names),
        any_of(code, codes),
    ]


class Sketches(NamedTuple):
    """Each field's bits for some rows, and how many of them are set."""

    bits: Hashes
    sizes: list[Floats]

    @classmethod
    def of(cls, fields: Ints) -> "Sketches":
        bits = fields.view(np.uint64)
        return cls(bits, list(map(_count_bits, bits)))

    def likeness(self, first: Ints, second: Ints) -> Floats:
        """The sum over FIELDS, for these pairs of rows."""
        total = np.zeros(len(first), np.float32)
        for (name, field), bits, sizes in zip(FIELDS.items(), *self, strict=True):
            both = sizes[first] * sizes[second]
            shared = _count_bits(bits[first] & bits[second])
            if name == "numbers":  # one in common is enough
                alike = np.minimum(shared, 1)
            else:  # the cosine, less what chance would give
                alike = (shared - both / 64) / np.sqrt(np.maximum(both, 1))
            total += (both > 0) * (field.if_unlike + alike * (field.if_alike - field.if_unlike))
        return total


def _count_bits(bits: Hashes) -> Floats:
    """By adding ever wider fields. Numpy has a function for it only from version 2."""
    ones, twos, fours, eights = (np.uint64((1 << 64) // part) for part in (3, 5, 17, 255))
    bits = bits - (bits >> np.uint64(1) & ones)
    bits = (bits & twos) + (bits >> np.uint64(2) & twos)
    bits = (bits + (bits >> np.uint64(4)) & fours) * eights >> np.uint64(56)
    return np.asarray(bits.astype(np.int32), np.float32)


def _letter_pairs(words: pa.Array) -> Hashes:
    data, starts = word_bytes(words)
    before = np.roll(data, 1).astype(np.uint64)
    before[starts[:-1]] = 0
    return np.bitwise_or.reduceat(_bit(before << np.uint64(8) | data), starts[:-1])


def _bit(values: Hashes) -> Hashes:
    return np.uint64(1) << (scramble(values) >> np.uint64(58))
