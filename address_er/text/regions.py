"""Which states, provinces and countries a word, a postcode or a town's name may belong to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase, digits
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.text import traits
from address_er.text.arrays import Bools, Hashes, Ints
from address_er.text.gazetteer import Gazetteer, Mentions, keys_of
from address_er.text.hashing import find, hash_words
from address_er.text.lexicon import Lexicon
from address_er.text.tokens import Tokens
from address_er.text.vocabulary import read_groups

Sets: TypeAlias = NDArray[np.uint16]  # rows of `Regions.bits`

# A region is a country and a code, as "US TX" is. A country alone stands for all of its regions.
_COUNTRY_OF_GROUP = {"state": "US", "province": "CA", "territory": "AU"}
_COUNTRIES = {
    **dict.fromkeys(("usa", "us"), ("US",)),
    **dict.fromkeys(("uk", "england", "scotland", "wales", "northernireland"), ("GB",)),
    "ireland": ("IE", "GB"),
    "canada": ("CA",),
    "australia": ("AU",),
    "newzealand": ("NZ",),
}
# CA is Canada too, and LA is Los Angeles.
_SECOND_MEANINGS = (("ca", "CA"), ("la", "US CA"))
# These are read as cities, which their states' towns are merely not apart from.
_CITIES_FIRST = ("new york", "washington", "nyc")
# The first letters of each province's postal codes, and of Eircodes.
_CANADIAN_LETTERS = {
    **{"NL": "a", "NS": "b", "PE": "c", "NB": "e", "QC": "ghj", "ON": "klmnp", "MB": "r"},
    **{"SK": "s", "AB": "t", "BC": "v", "NT": "x", "NU": "x", "YT": "y"},
}
_IRISH_LETTERS = "acdefhknprtvwxy"

_REGION = np.bitwise_or.reduce([traits.GROUPS[group] for group in (*_COUNTRY_OF_GROUP, "county")])
_COUNTRY = traits.GROUPS["country"]
_OF_A_STREET = traits.GROUPS["street"] | traits.GROUPS["direction"]
_AFTER_A_REGION = traits.DIGITS[3] | traits.DIGITS[4] | traits.OUTWARD | _COUNTRY


@dataclass(frozen=True)
class Regions:
    bits: NDArray[np.uint8]  # set, byte: a bit for each region. The first set is empty.
    of_entry: Sets  # for each of a gazetteer's entries, where all the bearers of its name are
    words: Hashes  # sorted: the names of regions, and the first halves of postcodes
    of_word: Sets

    @classmethod
    def build(cls, places: pa.Table, lexicon: Lexicon, gazetteer: Gazetteer) -> "Regions":
        lands = places["land"].combine_chunks().dictionary_encode()
        known = lands.dictionary.cast(pa.string())
        row, key = keys_of(places, lexicon)
        by_entry = np.zeros((len(gazetteer.names), len(known)), np.bool_)
        by_entry[find(gazetteer.names, key), lands.indices.to_numpy()[row]] = True

        by_word: dict[str, Bools] = defaultdict(lambda: np.zeros(len(known), np.bool_))
        for word, land in _meanings(lexicon):
            by_word[word] |= pc.starts_with(known, land).to_numpy(zero_copy_only=False)
        for city in _CITIES_FIRST:
            (entry,) = find(gazetteer.names, hash_words(pa.array([city.replace(" ", "")])).value)
            by_entry[entry] |= by_word.pop(city.replace(" ", "_"))

        words = hash_words(pa.array(list(by_word))).value
        every = np.vstack([np.zeros_like(by_entry[0]), by_entry, *by_word.values()])
        bits, sets = np.unique(np.packbits(every, axis=1), axis=0, return_inverse=True)
        of_entry, of_word = np.split(sets.ravel()[1:].astype(np.uint16), [len(by_entry)])
        order = np.argsort(words)
        return cls(bits, of_entry, words[order], of_word[order])

    def of_words(self, tokens: Tokens, among: Bools) -> Sets:
        """What each of these tokens names, if it stands where a region or a postcode would."""
        at = np.flatnonzero(among & tokens.has(_REGION | _COUNTRY | traits.OUTWARD))
        seen = tokens.traits[at]
        is_code = seen & traits.OUTWARD != 0
        is_whole = tokens.traits[tokens.following[at]] & traits.INWARD != 0
        # With no comma before them, Ct and NE more often end a street.
        is_apart = (seen & _OF_A_STREET == 0) | (seen & traits.COMMA != 0)
        at = at[np.where(is_code, is_whole, is_apart & _closes(tokens, at, _AFTER_A_REGION))]
        word = find(self.words, tokens.words.raw.value[tokens.word[at]])
        found = np.zeros(len(among), np.uint16)
        found[at] = np.where(word >= 0, self.of_word[word], 0)
        return found

    def of_places(self, tokens: Tokens, among: Bools, mentions: Mentions) -> Sets:
        """Where the place that starts at each of these tokens is, if it stands as a town would."""
        wanted = np.flatnonzero(among[mentions.token])
        at, size, entry = (column[wanted] for column in mentions)
        seen = tokens.traits[at]
        # There are towns called Street and Flat.
        is_name = (size > 1) | (seen & traits.KEYWORD == 0) | (seen & _REGION != 0)
        closes = _closes(tokens, at + size - 1, _REGION | _AFTER_A_REGION | traits.INWARD)
        found = np.zeros(len(among), np.uint16)
        found[at] = np.where(is_name & closes, self.of_entry[entry], 0)
        return found

    def overlap(self, these: Sets, those: Sets) -> Bools:
        shared = self.bits.take(these, axis=0) & self.bits.take(those, axis=0)
        return np.asarray(shared.any(axis=1))


def _closes(tokens: Tokens, at: Ints, followers: np.uint64) -> Bools:
    """Which of these tokens come after the street, and before a comma, the end or these traits."""
    closes = ~tokens.continues[at] | (tokens.traits[tokens.following[at]] & followers != 0)
    return np.asarray(closes & ~_leads(tokens, at))


def _leads(tokens: Tokens, at: Ints) -> Bools:
    """Whether a number and then a street are still to come, as after Jo Smith MD."""
    reached = at
    for wanted in (tokens.has(traits.NUMBER), tokens.has(traits.GROUPS["street"])):
        places = np.append(np.flatnonzero(wanted), len(wanted))
        reached = places[np.searchsorted(places[:-1], reached, "right")]
    return np.asarray(reached < tokens.starts[tokens.address[at] + 1])


def _meanings(lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each spelling with each region or country that it may name."""
    groups = read_groups(lexicon.vocabulary)
    for group, country in _COUNTRY_OF_GROUP.items():
        for line in groups[group]:
            yield from product(line, [f"{country} {line[1].upper()}"])
    for line in groups["country"]:
        yield from product(line, _COUNTRIES[line[0]])
    for line in groups["county"]:
        yield from product(line, ["GB"])
    yield from _SECOND_MEANINGS
    for province, letters in _CANADIAN_LETTERS.items():
        codes = map("".join, product(letters, digits, ascii_lowercase))
        yield from product(codes, [f"CA {province}"])
    yield from product(map("".join, product(_IRISH_LETTERS, digits, digits)), ["IE"])
