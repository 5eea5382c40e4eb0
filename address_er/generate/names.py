"""Invented names for streets, premises, people and localities."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.resources import files
from random import Random
from typing import TypeVar

from address_er.text.vocabulary import read_groups

FILES = files("address_er.generate") / "data"
WORDS = {
    group: [word.replace("_", " ") for line in lines for word in line]
    for group, lines in read_groups((FILES / "words.txt").read_text(encoding="utf-8")).items()
}

T = TypeVar("T")


class Dice(Random):
    """Draws that cost one call to `random`, the only method that Python keeps stable."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def up_to(self, high: int) -> int:
        """From 1 to `high`, as likely to have one count of digits as another."""
        return int((high + 1) ** self.random())


@cache
def faker_names(kind: str) -> list[str]:
    """Faker's `first_names` or `last_names`, for the locales that list people's usual ones."""
    locales = ("en_US", "en_GB", "en_NZ") + (("en_IE",) if kind == "last_names" else ())
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    return sorted({name for provider in providers for name in getattr(provider, kind)})


@cache
def well_known_list() -> list[str]:
    """The street words and surnames that a reader knows, and so would not take for a slip."""
    return sorted({*WORDS["street"], *faker_names("last_names")})


@cache
def well_known() -> frozenset[str]:
    return frozenset(well_known_list())


@cache
def _rare_names() -> list[str]:
    return list(import_module("faker.providers.person.en").Provider.first_names)


@cache
def _people() -> tuple[frozenset[str], frozenset[str]]:
    streets = set(WORDS["street"])
    given, family = (set(faker_names(kind)) - streets for kind in ("first_names", "last_names"))
    return frozenset(given), frozenset(family)


def is_person(words: list[str]) -> bool:
    given, family = _people()
    return words[0] in given and family.issuperset(words[1:])


def surname(dice: Dice) -> str:
    return dice.pick(faker_names("last_names"))


def given_name(dice: Dice) -> str:
    return dice.pick(faker_names("first_names"))


def compound(dice: Dice) -> str:
    return dice.pick(WORDS["first_half"]) + dice.pick(WORDS["second_half"])


def proper_word(dice: Dice) -> str:
    """One word of the kind that streets and houses are named with."""
    roll = dice.random()
    if roll < 0.4:
        return dice.pick(WORDS["street"])
    if roll < 0.62:
        return surname(dice)
    return compound(dice) if roll < 0.85 else dice.pick(_rare_names())


def proper_name(dice: Dice) -> str:
    """A name of one to three words."""
    roll = dice.random()
    if roll < 0.76:
        return proper_word(dice)
    if roll < 0.86:
        return f"{proper_word(dice)} {dice.pick(WORDS['street'])}"
    if roll < 0.9:
        return f"{proper_word(dice)} {dice.pick(WORDS['locality'])}"
    if roll < 0.935:
        return "Saint " + dice.pick(WORDS["saint"]) + dice.pick(("", "'s", "s"))
    if roll < 0.95:
        return f"{given_name(dice)} {surname(dice)}"
    if roll < 0.955:
        return f"{proper_word(dice)} & {proper_word(dice)}"
    first = dice.pick(("Old", "Old", "New", "Upper", "Lower", "Great", "Little", "Mount", "Fort"))
    return f"{first} {proper_word(dice)}"


def locality(dice: Dice) -> str:
    """A neighbourhood or village that no gazetteer knows."""
    roll = dice.random()
    if roll < 0.55:
        return compound(dice)
    if roll < 0.9:
        return f"{proper_word(dice)} {dice.pick(WORDS['locality'])}"
    return f"{dice.pick(('North', 'South', 'East', 'West', 'Great', 'Upper'))} {compound(dice)}"


def house(dice: Dice) -> str:
    roll = dice.random()
    if roll < 0.85:
        return f"{'The ' * dice.chance(0.08)}{proper_name(dice)} {dice.pick(WORDS['house'])}"
    if roll < 0.93:
        return f"The {dice.pick(WORDS['street']).rstrip('s')}s"
    return compound(dice)


def occupier(dice: Dice, nearby: Sequence[str]) -> str:
    """A business or institution, often named after its street or town."""
    roll = dice.random()
    if roll < 0.14:
        return dice.pick(WORDS["plain_occupier"])
    if roll < 0.19:
        return dice.pick((surname(dice) + "'s", compound(dice), f"{dice.between(2, 99)} Stores"))
    if roll < 0.22:
        return f"Dr {surname(dice)} & Partners"
    if roll < 0.235:
        return dice.pick(("7-Eleven", "Pharmacy 2 U", "A1 Taxis", "Motel 6", "3M", "Studio 54"))
    name = dice.pick(nearby) if nearby and dice.chance(0.4) else proper_name(dice)
    return f"{'The ' * dice.chance(0.14)}{name} {dice.pick(WORDS['occupier'])}"


def addressee(dice: Dice) -> str:
    lead = dice.pick(("Attn", "Attn:", "c/o", "C/O", "Mr", "Mrs", "Ms", "Dr", "FAO", "", "", ""))
    person = dice.pick((given_name(dice), f"{given_name(dice)} {surname(dice)}", surname(dice)))
    return f"{lead} {person}".lstrip()
