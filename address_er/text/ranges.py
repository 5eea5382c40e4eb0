"""Pairs of numbers that could be a range of house numbers: 14-18, 2210-14, 31/33, 425 427."""

from typing import NamedTuple

import numpy as np

from address_er.text import traits
from address_er.text.arrays import Hashes, Ints
from address_er.text.tokens import Tokens

# How far apart the ends may be: with a dash or a word between them, with a space, and otherwise.
WIDEST, WIDEST_SPACED, WIDEST_LISTED = 200, 100, 10
NARROW = 12


class Ranges(NamedTuple):
    """For each token, the numbers that it covers, with the range that it may be an end of."""

    low: Ints
    high: Ints
    traits: Hashes


def find_ranges(tokens: Tokens) -> Ranges:
    following, value = tokens.following, tokens.value
    is_number = tokens.has(traits.NUMBER)
    first = np.flatnonzero(is_number & ~tokens.has(traits.DIGITS[-1]))
    second = following[first]
    between = tokens.has(traits.LETTERS[0])[second] & tokens.has(traits.GLUED)[second]
    worded = tokens.has(traits.GROUPS["joining"])[second]
    second = np.where(between | worded, following[second], second)
    paired = is_number[second] & (second != first)
    first, second, worded = first[paired], second[paired], worded[paired]

    low, end = value[first], value[second]
    digits = np.minimum(tokens.words.length[tokens.word[second]], 6)
    shortened = digits < tokens.words.length[tokens.word[first]]
    high = np.where(shortened, low - low % 10**digits + end, end)
    widest = np.select(
        [
            worded | tokens.has(traits.DASH)[second],
            tokens.has(traits.SLASH | traits.AMPERSAND | traits.COMMA)[second],
        ],
        [WIDEST, WIDEST_LISTED],
        WIDEST_SPACED,
    )
    width = high - low
    found = (
        traits.RANGE
        | (width > NARROW) * traits.RANGE_WIDE
        | (width % 2 == 1) * traits.RANGE_BOTH_SIDES
        | shortened * traits.RANGE_SHORTENED
    )
    fits = (width > 0) & (width <= widest)
    ranges = Ranges(value.copy(), value.copy(), np.zeros(len(value), np.uint64))
    for ends in (first[fits], second[fits]):
        ranges.low[ends], ranges.high[ends], ranges.traits[ends] = (
            low[fits],
            high[fits],
            found[fits],
        )
    return ranges
