"""Invented names for streets, premises, people and localities."""

import re
from functools import cache, reduce
from importlib.resources import files
from itertools import accumulate, pairwise, product
from operator import add

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from address_er.generate.columns import Column, Texts, column, digits, filled
from address_er.generate.dice import Choices, Dice, weighted
from address_er.text.vocabulary import read_groups, spell

FILES = files("address_er.generate") / "data"
WORDS = {
    group: [word.replace("_", " ") for line in lines for word in line]
    for group, lines in read_groups((FILES / "words.txt").read_text(encoding="utf-8")).items()
}

# A `proper_word` is of the kind that streets and houses are named with, from one of these lists.
_PROPER_WORDS = {"street": 40, "surname": 22, "compound": 23, "rare_name": 15}
# Each kind of name, as patterns for `invent` with their weights.
FORMS: dict[str, dict[str, float]] = {
    "proper_name": {
        "{proper_word}": 76,
        "{proper_word} {street}": 10,
        "{proper_word} {locality}": 4,
        "Saint {saint}{|'s|s}": 3.5,
        "{given_name} {surname}": 1.5,
        "{proper_word} & {proper_word}": 0.5,
        "{Old|Old|New|Upper|Lower|Great|Little|Mount|Fort} {proper_word}": 4.5,
    },
    "american_name": {"{spanish}": 1, "{honoured}": 1, "{state}": 2},
    # In Wales and the American Southwest, the word for a street comes before its name.
    "welsh_name": {
        "{Heol|Heol y|Ffordd|Maes y|Llys|Bryn|Cae|Lon|Stryd|Clos|Parc y} {proper_word}": 1
    },
    "spanish_name": {"{Calle|Calle|Camino|Camino del|Via|Avenida|Paseo|Paseo de} {proper_word}": 1},
    "counted_name": {"{count} {Mile|Oaks|Sisters|Acres}": 4, "{count} {proper_word}": 1},
    # A neighbourhood or village that no gazetteer knows.
    "locality_name": {
        "{compound}": 55,
        "{proper_word} {locality}": 35,
        "{North|South|East|West|Great|Upper} {compound}": 10,
    },
    "house_name": {"{house_article}{proper_name} {house}": 85, "The {plural}": 8, "{compound}": 7},
    "house_article": {"The ": 8, "": 92},
    # A business or institution. The caller gives `nearby`, a name that it might borrow.
    "occupier_name": {
        "{plain_occupier}": 14,
        "{shop_name}": 5,
        "Dr {surname} & Partners": 3,
        "{7-Eleven|Pharmacy 2 U|A1 Taxis|Motel 6|3M|Studio 54}": 1.5,
        "{occupier_article}{trading_name} {occupier}": 76.5,
    },
    "shop_name": {"{surname}'s": 1, "{compound}": 1, "{2..99} Stores": 1},
    "occupier_article": {"The ": 14, "": 86},
    "trading_name": {"{nearby}": 40, "{proper_name}": 60},
    "flat_by_floor": {
        "{Ground|First|1st|Second|2nd|Top|Top|Upper} Floor {Flat|Flat|Flat|Maisonette|Office}": 3,
        "{Basement|Garden|Top|Rear} Flat": 1,
    },
    "addressee": {"{Attn|Attn:|c/o|C/O|Mr|Mrs|Ms|Dr|FAO} {person}": 3, "{person}": 1},
    "person": {"{given_name}": 1, "{given_name} {surname}": 1, "{surname}": 1},
}


def invent(dice: Dice, pattern: str, **given: Texts) -> Texts:
    """A text for each row, with every slot of the pattern filled.

    A slot holds options, `{Old|New}`, a range, `{2..99}`, `proper_word`, or the name of a given
    column, of one of `FORMS` or of a list of words.
    """
    if not dice.size or "{" not in pattern:
        return filled(dice.size, pattern)
    pieces = [_slot(dice, x[1:-1], given) if x[0] == "{" else x for x in _pieces(pattern)]
    return np.asarray(reduce(add, pieces))


def mix(dice: Dice, weights: dict[str, float], **given: Texts) -> Texts:
    """As `invent`, with a pattern drawn for each row."""
    bounds = [0, *accumulate(weights.values())]
    roll, texts = dice.random() * bounds[-1], np.empty(dice.size, object)
    for pattern, (low, high) in zip(weights, pairwise(bounds), strict=True):
        rows = ((roll >= low) & (roll < high)).nonzero()[0]
        if len(rows):
            theirs = {name: values[rows] for name, values in given.items()}
            texts[rows] = invent(dice.sized(len(rows)), pattern, **theirs)
    return texts


@cache
def _pieces(pattern: str) -> list[str]:
    return re.findall(r"\{.*?\}|[^{]+", pattern)


def _slot(dice: Dice, slot: str, given: dict[str, Texts]) -> Texts:
    if slot in given:
        return given[slot].copy()
    if slot in FORMS:
        return mix(dice, FORMS[slot], **given)
    if slot == "proper_word":
        lists, positions = _proper_words()
        return lists.pick_at(dice, dice.pick(positions))
    if "|" in slot:
        return dice.pick(slot.split("|"))
    if ".." in slot:
        return digits(dice.between(*map(int, slot.split(".."))))
    return dice.pick(_word_lists()[slot])


def second_halves(word: str) -> list[str]:
    """The endings, such as `field`, that the word has after a first half of its own."""
    return [half for half in _halves_by_end().get(word[-2:], ()) if word[3:].endswith(half)]


@cache
def _halves_by_end() -> dict[str, list[str]]:
    halves = WORDS["second_half"]
    return {half[-2:]: [other for other in halves if other[-2:] == half[-2:]] for half in halves}


def read_table(name: str) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader((FILES / name).read_bytes())).read(use_threads=False)


@cache
def _word_lists() -> dict[str, Texts]:
    people = {kind: names[0] for kind, names in read_table("names.parquet").to_pydict().items()}
    derived = {
        "compound": list(map("".join, product(WORDS["first_half"], WORDS["second_half"]))),
        "plural": [f"{word.rstrip('s')}s" for word in WORDS["street"]],
        "count": [spell(count, as_ordinal=False)[0].title() for count in range(2, 13)],
    }
    return {name: column(words) for name, words in (WORDS | people | derived).items()}


@cache
def _proper_words() -> tuple[Choices, Column]:
    lists = Choices({name: _word_lists()[name].tolist() for name in _PROPER_WORDS})
    return lists, weighted(_PROPER_WORDS.values())


@cache
def well_known_list() -> list[str]:
    """The street words and surnames that a reader knows, and so would not take for a slip."""
    return sorted({*WORDS["street"], *_word_lists()["surname"]})


@cache
def well_known() -> frozenset[str]:
    return frozenset(well_known_list())


@cache
def _people() -> tuple[frozenset[str], frozenset[str]]:
    streets = set(WORDS["street"])
    given, family = (set(_word_lists()[kind]) - streets for kind in ("given_name", "surname"))
    return frozenset(given), frozenset(family)


def is_person(words: list[str]) -> bool:
    given, family = _people()
    return words[0] in given and family.issuperset(words[1:])
