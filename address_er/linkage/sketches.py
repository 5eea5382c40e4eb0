"""A few words of bits for each address, from which two addresses' likeness is quick to tell."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.linkage.roles import Roles
from address_er.text import traits
from address_er.text.arrays import Bools, Floats, Hashes, Ints
from address_er.text.hashing import hash_words, one_bit, word_bytes

Bits: TypeAlias = NDArray[np.uint32]
WIDTH = 32


class Field(NamedTuple):
    """What it says for two addresses to be one building, as powers of two, if both have it."""

    if_unlike: float
    if_alike: float
    by_degrees: bool = True  # or else one bit in common is enough


# From `benchmarks/candidates.py`, rounded.
FIELDS = {
    "house": Field(-2.25, -1.25, by_degrees=False),
    "numbers": Field(-2.75, 1.25),
    "street": Field(0.5, 1.25),
    "type": Field(-2, 0.5, by_degrees=False),
    "direction": Field(-1.75, 1.25, by_degrees=False),
    "names": Field(-0.75, 0.5),
    "words": Field(-0.75, 1),
    "area": Field(-2, -0.25, by_degrees=False),
    "region": Field(-1, 0, by_degrees=False),
    "postcode": Field(-2.75, 1),
}
SKETCH = np.dtype((np.uint32, len(FIELDS)))
# Addresses that match at these levels may differ in any other field.
_AT_LEVEL = {
    "town": ("area", "region"),
    "street": ("area", "region", "street", "type", "direction"),
}
_GROUPS = traits.GROUPS


def sketches(roles: Roles, level: str) -> pa.Array:
    """A SKETCH for each address, as bytes."""
    tokens = roles.tokens
    found = np.zeros(len(tokens.fault), SKETCH)
    for name, at, bits in _fields(roles):
        if name in _AT_LEVEL.get(level, FIELDS):
            firsts = np.flatnonzero(np.diff(tokens.address[at], prepend=-1))
            field = found[:, list(FIELDS).index(name)]
            field[tokens.address[at[firsts]]] = np.bitwise_or.reduceat(bits, firsts)
    whole = pa.binary(SKETCH.itemsize)
    return pa.Array.from_buffers(whole, len(found), [None, pa.py_buffer(found)]).cast(pa.binary())


def _fields(roles: Roles) -> Iterator[tuple[str, Ints, Hashes]]:
    """Each field's tokens and their bits. A bit stands for a whole token, or for two letters."""
    tokens = roles.tokens
    letters = _letter_pairs(tokens.words.canonical)

    def whole(among: Bools, values: Hashes) -> tuple[Ints, Hashes]:
        at = np.flatnonzero(among)
        return at, _bit(values[at])

    def spelled(among: Bools) -> tuple[Ints, Hashes]:
        at = np.flatnonzero(among)
        return at, letters[tokens.word[at]]

    at, values = roles.house_numbers
    yield "house", at, _bit(values)
    is_number = tokens.has(traits.NUMBER | traits.ORDINAL | traits.CODE)
    yield "numbers", *whole(is_number & ~roles.unit & ~roles.postcode, tokens.key)
    yield "street", *spelled(roles.street)
    # All boxes have one type, whatever they are called.
    yield "type", *whole(tokens.has(_GROUPS["street"]) | roles.boxed, tokens.key * ~roles.boxed)
    beside = roles.before(roles.street) | roles.after(roles.kind)
    yield "direction", *whole(tokens.has(_GROUPS["direction"]) & beside, tokens.key)
    words = roles.word & ~roles.kind
    yield "names", *spelled(roles.street | (words & ~roles.town & (roles.to_come(roles.kind) > 0)))
    yield "words", *whole(words | roles.street, roles.stem)
    at, values = roles.areas
    yield "area", at, _bit(values)
    region = tokens.words.region[tokens.word].astype(np.uint64)
    closes = roles.to_come(roles.word & ~tokens.has(_GROUPS["country"])) <= 1
    yield "region", *whole((region > 0) & closes & ~roles.street, region)

    at = np.flatnonzero(roles.postcode)
    outward = at - tokens.has(traits.INWARD)[at]
    text = tokens.words.spelling.take(tokens.word[outward])
    starts = [hash_words(pc.utf8_slice_codeunits(text, 0, size)).value for size in (1, 2, 3)]
    parts = np.stack([tokens.key[at], ~tokens.key[outward], *starts])
    yield "postcode", at, np.bitwise_or.reduce(_bit(parts))


class Sketches(NamedTuple):
    """Each field's bits for some rows, and where it goes by degrees, the root of their count."""

    bits: Bits
    norms: list[Floats | None]

    @classmethod
    def of(cls, sketch: Bits) -> "Sketches":
        bits = sketch.T.copy()
        norms = [
            np.sqrt(_count_bits(row).clip(min=1)) if field.by_degrees else None
            for field, row in zip(FIELDS.values(), bits, strict=True)
        ]
        return cls(bits, norms)

    def compared(self, first: Ints, second: Ints) -> Iterator[tuple[Bools, Floats | Bools]]:
        """For each of FIELDS, whether both rows of each pair have it, and how alike they are."""
        for bits, norms in zip(*self, strict=True):
            ours, theirs = bits.take(first), bits.take(second)
            both = np.minimum(ours, theirs) != 0
            if norms is None:
                yield both, ours & theirs != 0
            else:  # the cosine, less what chance would give
                norm = norms.take(first) * norms.take(second)
                yield both, _count_bits(ours & theirs) / norm - norm / WIDTH

    def likeness(self, first: Ints, second: Ints) -> Floats:
        total = np.zeros(len(first), np.float32)
        for field, (both, alike) in zip(FIELDS.values(), self.compared(first, second), strict=True):
            total += both * (field.if_unlike + alike * np.float32(field.if_alike - field.if_unlike))
        return total


def _count_bits(bits: Bits) -> Floats:
    """By adding ever wider fields. Numpy has a function for it only from version 2."""
    ones, twos, fours, eights = (np.uint32((1 << WIDTH) // part) for part in (3, 5, 17, 255))
    pairs = bits - (bits >> 1 & ones)
    nibbles = (pairs & twos) + (pairs >> 2 & twos)
    total = (nibbles + (nibbles >> 4) & fours) * eights >> WIDTH - 8
    return np.asarray(total.view(np.int32), np.float32)


def _letter_pairs(words: pa.Array) -> Hashes:
    data, starts = word_bytes(words)
    before = np.roll(data, 1).astype(np.uint64)
    before[starts[:-1]] = 0
    return np.bitwise_or.reduceat(_bit(before << np.uint64(8) | data), starts[:-1])


def _bit(values: Hashes) -> Hashes:
    return one_bit(values, WIDTH)
