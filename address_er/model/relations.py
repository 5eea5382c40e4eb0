"""How each token of an address relates to each token of the address that it is paired with.

These are observations, not decisions: the network learns which of them matter, and where.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.text import traits
from address_er.text.arrays import Bools, Ints, offsets, owners, spans
from address_er.text.gazetteer import NEAR_KM, REGIONAL_KM, TOUCHING_KM, Gazetteer, Mentions
from address_er.text.hashing import find, hash_letters, one_bit, sum_runs, word_bytes
from address_er.text.likeness import is_respelling
from address_er.text.ranges import Ranges
from address_er.text.tokens import Tokens


class Relation(IntEnum):
    """Weakest first. A trained network reads these by value: a change needs a new model format."""

    FAR = auto()
    REGIONAL = auto()
    NEAR = auto()
    TOUCHING = auto()
    SAME_AREA = auto()  # two postcodes that start alike
    SAME_SECTOR = auto()
    MISKEYED = auto()  # two postcodes, one keystroke apart
    ACROSS_RANGE = auto()
    LOOKALIKE = auto()  # two well-known words, such as Mill and Hill
    SHORTENED = auto()
    INITIALS = auto()
    TWO_SLIPS = auto()
    ONE_CHANGED = auto()
    ONE_SLIP = auto()  # a letter dropped, added or swapped, or another spelling of one sound
    IN_RANGE = auto()
    GLUED = auto()
    SAME_REGION = auto()
    EQUAL = auto()
    EQUAL_AFTER_EQUAL = auto()
    EQUAL_BEFORE_EQUAL = auto()


# Two tokens of one pair, and how they relate.
Found: TypeAlias = tuple[Relation, Ints, Ints]

_BITS_SET = np.array([bin(value).count("1") for value in range(1 << 13)], np.int8)
_POSTCODE = traits.OUTWARD | traits.INWARD | traits.DIGITS[3] | traits.DIGITS[4]


def relations(
    tokens: Tokens, ranges: Ranges, mentions: Mentions, gazetteer: Gazetteer
) -> Iterator[Found]:
    """Every relation in pairs whose left addresses come first in `tokens`, then the right ones."""
    left = tokens.address < len(tokens.fault) // 2
    places = dict(_places(tokens, mentions, gazetteer, left))
    yield from ((relation, *between) for relation, between in places.items())
    maybe = _may_be_shared(tokens)
    i, j = _across(tokens, maybe & left, maybe & ~left)
    equal = np.flatnonzero(tokens.key[i] == tokens.key[j])
    pairs = i[equal] * len(left) + j[equal]  # in rising order
    i, j = _by_chance(tokens, mentions, places[Relation.FAR])
    at = find(pairs, i * len(left) + j)
    pairs = np.delete(pairs, at[at >= 0])
    i, j = np.divmod(pairs, len(left))
    yield Relation.EQUAL, i, j
    run = find(pairs, pairs + len(left) + 1) >= 0
    run &= (tokens.following[i] != i) & (tokens.following[j] != j)
    yield Relation.EQUAL_BEFORE_EQUAL, i[run], j[run]
    yield Relation.EQUAL_AFTER_EQUAL, i[run] + 1, j[run] + 1

    # A word is compared loosely only if the other address lacks it.
    alone = np.ones(len(left), np.bool_)
    alone[i] = alone[j] = False
    yield from _spellings(tokens, alone)
    yield from _joined(tokens, alone)
    yield from _numbers(tokens, ranges)
    yield from _postcodes(tokens, alone, left)


def _may_be_shared(tokens: Tokens) -> Bools:
    """Rules out most of the tokens that the other address lacks, by one bit of 64 for each."""
    bits = one_bit(tokens.key)
    held = np.bitwise_or.reduceat(np.append(bits, np.uint64(0)), tokens.starts[:-1])
    return np.asarray(held[tokens.address - len(held) // 2] & bits != 0)


def _by_chance(tokens: Tokens, mentions: Mentions, far: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """Pairs of tokens from two far towns' names, such as the San of San Jose and of San Diego."""
    mention = np.empty(len(tokens.word), np.int32)
    mention[mentions.token] = np.arange(len(mentions.token))
    a, b = (mention[token] for token in far)
    longer = np.flatnonzero(mentions.size[a] + mentions.size[b] > 2)
    start = mentions.token[[a[longer], b[longer]]].ravel()
    size = mentions.size[[a[longer], b[longer]]].ravel()
    name = sum_runs(tokens.key[spans(start, size)], offsets(size)).reshape(2, -1)
    # Before the first comma or street type, a town's name is more likely a street's.
    after_type = np.roll(tokens.has(traits.GROUPS["street"]), 1) & (tokens.position > 2)
    breaks = np.flatnonzero(tokens.has(traits.COMMA) | after_type)
    first, last = np.searchsorted(breaks, [start - tokens.position[start], start], "right")
    two_towns = (last > first).reshape(2, -1).all(axis=0) & (name[0] != name[1])

    start, size = start.reshape(2, -1)[:, two_towns], size.reshape(2, -1)[:, two_towns]
    i, pair = spans(start[0], size[0]), owners(size[0])
    return np.repeat(i, size[1, pair]), spans(start[1, pair], size[1, pair])


def _across(tokens: Tokens, these: Bools, those: Bools) -> tuple[Ints, Ints]:
    """Each of these tokens with each of those in the other address of its pair."""
    first, second = np.flatnonzero(these), np.flatnonzero(those)
    counts = np.bincount(tokens.address[second], minlength=len(tokens.fault))
    other = tokens.address[first] - len(counts) // 2  # from the end, for a left address
    starts, counts = offsets(counts)[:-1][other], counts[other]
    return np.repeat(first, counts), second[spans(starts, counts)]


def _spellings(tokens: Tokens, alone: Bools) -> Iterator[Found]:
    words = tokens.words
    # Ave is compared as Avenue, so that it is one slip from Avenu. Fifth stays in letters.
    is_spelled = pa.array((words.traits & traits.GROUPS["spelled"]) != 0)
    full = pc.if_else(is_spelled, words.spelling, words.canonical)
    data, starts = word_bytes(full)
    letters = np.bitwise_or.reduceat(1 << (data.astype(np.int32) - 97) % 26, starts[:-1])
    length = np.diff(starts)
    is_word = tokens.has(traits.WORD | traits.GROUPS["spelled"]) & (length[tokens.word] > 2)
    i, j = _across(tokens, is_word & alone, is_word)
    a, b = tokens.word[i], tokens.word[j]
    differing = letters[a] ^ letters[b]
    close = (_BITS_SET[differing & 0x1FFF] + _BITS_SET[differing >> 13] <= 4) & (
        np.abs(length[a] - length[b]) <= 2
    )
    within = (words.initial[a] == words.initial[b]) & (
        (differing & letters[np.where(length[a] < length[b], a, b)]) == 0
    )
    wanted = (close | within) & ~(alone[j] & (j < i))
    i, j, a, b, within = i[wanted], j[wanted], a[wanted], b[wanted], within[wanted]
    if not len(i):
        return
    # Many a single pair has no such words, and `compare` then starts without this.
    from rapidfuzz.distance import OSA, LCSseq
    from rapidfuzz.process import cpdist

    texts = full.to_numpy(zero_copy_only=False)
    first, second = texts[a], texts[b]
    distance = cpdist(first, second, scorer=OSA.distance, score_cutoff=2)
    shorter, longer = np.minimum(length[a], length[b]), np.maximum(length[a], length[b])
    alike = (distance == 1) | ((distance == 2) & (longer >= 6))
    is_known = (words.traits & (traits.COMMON | traits.KEYWORD)) != 0
    known = is_known[a] & is_known[b]
    respelled = np.zeros(len(i), np.bool_)
    respelled[alike] = list(map(is_respelling, first[alike], second[alike]))
    changed = (shorter == longer) & (letters[a] != letters[b])
    if within.any():
        common = cpdist(first[within], second[within], scorer=LCSseq.similarity)
        within[within] = common == shorter[within]
    for relation, holds in (
        (Relation.ONE_SLIP, respelled | ((distance == 1) & ~known & ~changed)),
        (Relation.ONE_CHANGED, (distance == 1) & ~known & changed),
        (Relation.TWO_SLIPS, alike & (distance == 2) & ~known),
        (Relation.LOOKALIKE, alike & known & ~respelled),
        (Relation.SHORTENED, within & ~known & (distance > 1)),
    ):
        yield relation, i[holds], j[holds]


def _joined(tokens: Tokens, alone: Bools) -> Iterator[Found]:
    """One token that is two of the other side's run together, or the initials of two or three."""
    words, second = tokens.words, tokens.following
    third = second[second]
    j, i = _across(tokens, alone & ~tokens.has(traits.LETTERS[0]), tokens.continues)
    raw, key = words.raw.take(tokens.word), words.key.take(tokens.word)
    glued = raw.then(raw.take(second)).value[i] == raw.value[j]
    glued |= (key.then(key.take(second)).value[i] == key.value[j]) & (tokens.value[j] < 0)
    yield Relation.GLUED, i[glued], j[glued]
    yield Relation.GLUED, second[i[glued]], j[glued]

    short = tokens.has(traits.LETTERS[1] | traits.LETTERS[2])[j] & ~glued
    short &= words.initial[tokens.word[i]] == words.initial[tokens.word[j]]
    i, j = i[short], j[short]
    one, two, three = (
        hash_letters(words.initial[tokens.word[at]]) for at in (i, second[i], third[i])
    )
    pair = (one.then(two).value == raw.value[j]) & ~tokens.has(traits.KEYWORD)[j]
    triple = (one.then(two).then(three).value == raw.value[j]) & tokens.continues[second[i]]
    for at, holds in ((i, pair | triple), (second[i], pair | triple), (third[i], triple)):
        yield Relation.INITIALS, at[holds], j[holds]


def _numbers(tokens: Tokens, ranges: Ranges) -> Iterator[Found]:
    low, high = ranges.low, ranges.high
    i, j = _across(tokens, high > low, tokens.has(traits.NUMBER))
    overlap = np.maximum(low[i], low[j]) <= np.minimum(high[i], high[j])
    both_sides = ((high[i] - low[i]) | (high[j] - low[j])) % 2 == 1
    same_side = both_sides | ((low[i] - low[j]) % 2 == 0)
    yield Relation.IN_RANGE, i[overlap & same_side], j[overlap & same_side]
    yield Relation.ACROSS_RANGE, i[overlap & ~same_side], j[overlap & ~same_side]


def _postcodes(tokens: Tokens, alone: Bools, left: Bools) -> Iterator[Found]:
    is_code = alone & tokens.has(_POSTCODE) & (tokens.position > 0)
    i, j = _across(tokens, is_code & left, is_code & ~left)
    same_shape = (tokens.traits[i] & tokens.traits[j] & _POSTCODE) != 0
    i, j = i[same_shape], j[same_shape]
    if not len(i):
        return
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cpdist

    first, second = (tokens.words.spelling.take(tokens.word[at]) for at in (i, j))
    texts = (side.to_numpy(zero_copy_only=False) for side in (first, second))
    distance = cpdist(*texts, scorer=OSA.distance, score_cutoff=1)
    inward, same_district = tokens.has(traits.INWARD)[i], tokens.key[i - 1] == tokens.key[j - 1]
    miskeyed = np.where(inward, distance + ~same_district == 1, distance == 1)
    yield Relation.MISKEYED, i[miskeyed], j[miskeyed]
    initial = tokens.words.initial[tokens.word]
    sector = inward & same_district & (initial[i] == initial[j])
    yield Relation.SAME_SECTOR, i[sector], j[sector]
    starts = (pc.utf8_slice_codeunits(side, 0, 2) for side in (first, second))
    area = ~inward & pc.equal(*starts).to_numpy(zero_copy_only=False)
    yield Relation.SAME_AREA, i[area], j[area]


def _places(
    tokens: Tokens, mentions: Mentions, gazetteer: Gazetteer, left: Bools
) -> Iterator[tuple[Relation, tuple[Ints, Ints]]]:
    region = tokens.words.region[tokens.word]
    i, j = _across(tokens, (region > 0) & left, (region > 0) & ~left)
    same = region[i] == region[j]
    yield Relation.SAME_REGION, (i[same], j[same])

    entry = np.full(len(left), -1)
    entry[mentions.token] = mentions.entry
    i, j = _across(tokens, (entry >= 0) & left, (entry >= 0) & ~left)
    gap = np.zeros(len(i), np.float32)
    first, second = entry[i], entry[j]
    other = np.flatnonzero(first != second)
    gap[other] = gazetteer.gaps_km(first[other], second[other])
    band = np.searchsorted([TOUCHING_KM, NEAR_KM, REGIONAL_KM], gap)
    bands = (Relation.TOUCHING, Relation.NEAR, Relation.REGIONAL, Relation.FAR)
    for index, relation in enumerate(bands):
        at = np.flatnonzero(band == index)
        yield relation, (i[at], j[at])
