"""Pairs of addresses as the arrays that the network reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.model.relations import Found, relations
from address_er.text import traits
from address_er.text.arrays import Ints, offsets, spans
from address_er.text.gazetteer import Gazetteer
from address_er.text.hashing import word_bytes
from address_er.text.lexicon import Lexicon, Words
from address_er.text.ranges import find_ranges
from address_er.text.tokens import Tokens, tokenise

# The 70 characters of Zhang, Zhao and LeCun's character-level networks.
ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789-,;.!?:'\"/\\|_@#$%^&*~`+=<>()[]{}\n "
LETTERS_PER_WORD = 12
TRAIT_BYTES, RELATION_BYTES = 7, 3
PADDING, UNKNOWN = 0, 1  # the first two ids of words and of letters

_BITS = np.dtype([("low", "<u8"), ("high", "<u2")])  # those bytes, as numbers
_LETTER_IDS = np.array([ALPHABET.find(chr(byte)) + 2 for byte in range(256)], np.uint8)


class Features(NamedTuple):
    """Pairs that are all as wide as their longer address, the shorter one padded.

    A pair is never padded further, so its answer cannot depend on what else is in the batch.
    """

    words: NDArray[np.int32]  # pair, side, token
    letters: NDArray[np.uint8]  # pair, side, token, letter
    traits: NDArray[np.uint8]  # pair, side, token, byte: the bits of its traits and relations
    relations: NDArray[np.uint8]  # pair, left token, right token: the strongest between them

    def take(self, pairs: Ints | slice) -> "Features":
        return Features(*(array[pairs] for array in self))  # type: ignore[arg-type]

    def unpacked(self) -> "Features":
        """With a byte for each bit of `traits`, as the networks take them."""
        bits = np.unpackbits(self.traits.reshape(-1), bitorder="little")
        return self._replace(traits=bits.reshape(*self.words.shape, -1))

    def in_calls(self, tokens: int) -> Iterator["Features"]:
        """In slices of about this many tokens."""
        step = max(tokens // self.words[0].size, 1)
        return (self.take(slice(at, at + step)) for at in range(0, len(self.words), step))


class Group(NamedTuple):
    rows: Ints  # which of the pairs these are
    tokens: Ints  # pair, side, position: the index of the token, or -1
    features: Features


@dataclass(frozen=True)
class Reader:
    """Everything between text and a network. With no gazetteer it gives words and letters alone."""

    lexicon: Lexicon
    words: pa.Array  # the words that have vectors of their own
    gazetteer: Gazetteer | None

    def tokenise(self, addresses: pa.Array) -> Tokens:
        return tokenise(addresses, self.lexicon)

    def read(self, left: pa.Array, right: pa.Array) -> tuple[Tokens, Iterator[Group]]:
        """The tokens of the left addresses and then the right, and the usable pairs by width."""
        tokens = self.tokenise(pa.concat_arrays([left, right]))
        return tokens, self._groups(tokens)

    def _groups(self, tokens: Tokens) -> Iterator[Group]:
        lengths = tokens.lengths.reshape(2, -1).T
        width = lengths.max(axis=1) * lengths.all(axis=1)
        order = np.argsort(width.astype(np.uint8), kind="stable")
        cells = offsets(width[order] ** 2)
        first_cell = np.empty_like(width)
        first_cell[order] = cells[:-1]

        found: list[Found] = []
        if self.gazetteer is not None:
            tokens, found = _observe(tokens, self.gazetteer)
        bits, grid = _record(tokens, found, width, first_cell)
        # Index -1 is the padding at the end of each of these.
        word = np.append(tokens.word, -1)
        ids = pc.index_in(tokens.words.canonical, self.words).fill_null(UNKNOWN - 2).to_numpy() + 2
        ids = np.append(ids, PADDING).astype(np.int32)
        letters = _letters(tokens.words, hide_digits=self.gazetteer is not None)

        starts = tokens.starts[:-1].reshape(2, -1).T
        sizes, firsts = np.unique(width[order], return_index=True)
        for size, first, stop in zip(sizes, firsts, [*firsts[1:], len(order)], strict=False):
            if size:
                rows, position = order[first:stop], np.arange(size)
                at = np.where(
                    position < lengths[rows, :, None], starts[rows, :, None] + position, -1
                )
                which = word[at]
                between = grid[cells[first] : cells[stop]].reshape(-1, size, size)
                features = Features(ids[which], letters.take(which, 0), bits.take(at, 0), between)
                yield Group(rows, at, features)


def _observe(tokens: Tokens, gazetteer: Gazetteer) -> tuple[Tokens, list[Found]]:
    ranges, mentions = find_ranges(tokens), gazetteer.mentions(tokens)
    found = list(relations(tokens, ranges, mentions, gazetteer))
    seen = tokens.traits | ranges.traits
    seen[mentions.token] |= gazetteer.traits_of(mentions.entry)
    seen[spans(mentions.token + 1, mentions.size - 1)] |= traits.PLACE_CONTINUED
    return replace(tokens, traits=seen), found


def _record(
    tokens: Tokens, found: list[Found], width: Ints, first_cell: Ints
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Each token's bits, and each pair's grid of relations, end to end."""
    related = np.zeros(len(tokens.word), "<u4")
    grid = np.zeros((width**2).sum(), np.uint8)
    for relation, i, j in sorted(found, key=lambda item: item[0]):
        related[i] |= 1 << relation
        related[j] |= 1 << relation
        left, right = np.minimum(i, j), np.maximum(i, j)
        pair = tokens.address[left]
        cell = tokens.position[left] * width[pair] + tokens.position[right]
        grid[first_cell[pair] + cell] = relation
    bits = np.zeros(len(related) + 1, _BITS)
    bits["low"][:-1] = tokens.traits | related.astype(np.uint64) << np.uint64(8 * TRAIT_BYTES)
    bits["high"][:-1] = related >> 8 * (8 - TRAIT_BYTES)
    return bits.view(np.uint8).reshape(len(bits), -1), grid


def _letters(words: Words, *, hide_digits: bool) -> NDArray[np.uint8]:
    """The first letters of each word. Where relations say if numbers agree, digits only mislead."""
    data, starts = word_bytes(words.spelling)
    if hide_digits:
        data = np.where((data >= ord("0")) & (data <= ord("9")), ord("0"), data)
    kept = np.minimum(words.length, LETTERS_PER_WORD)
    letters = np.zeros((len(kept) + 1, LETTERS_PER_WORD), np.uint8)
    cells = spans(LETTERS_PER_WORD * np.arange(len(kept)), kept)
    letters.reshape(-1)[cells] = _LETTER_IDS[data[spans(starts[:-1], kept)]]
    return letters
