"""Whole postcodes: a town's own, the next one along, and one that is mistyped."""

from itertools import product
from string import digits as DIGITS

from address_er.generate.columns import Texts, column, each
from address_er.generate.dice import Dice, Die
from address_er.generate.towns import Town, next_to

# In these countries a full postcode covers a handful of buildings.
FINE_POSTCODES = ("GB", "CA", "IE")

_BRITISH, _CANADIAN, _IRISH = "ABDEFGHJLNPQRSTUWXYZ", "ABCEGHJKLMNPRSTVWXYZ", "ACDEFHKNPRTVWXY"


def _every(*letters: str) -> Texts:
    return column(map("".join, product(*letters)))


# What follows a town's part of the postcode, in two pieces that are drawn apart.
_ENDINGS = {
    "GB": (_every(" ", DIGITS), _every(_BRITISH, _BRITISH)),
    "CA": (_every(" ", DIGITS), _every(_CANADIAN, DIGITS)),
    "IE": (_every(" ", _IRISH, _IRISH + DIGITS), _every(DIGITS, _IRISH + DIGITS)),
}


def full_postcode(dice: Dice, town: Town) -> Texts:
    """The town's real postcode, with an invented second half where the country has one."""
    postcode = town.postcode.copy()
    for country, (middles, ends) in _ENDINGS.items():
        rows = town.within(country)
        postcode[rows] += dice[rows].pick(middles) + dice[rows].pick(ends)
    return postcode


def next_postcode(dice: Dice, town: Town, postcode: Texts) -> Texts:
    """The postcode of a building a little further on."""
    moved, fine = next_to(dice, town).postcode, town.within(*FINE_POSTCODES)
    fresh, kept = full_postcode(dice[fine], town[fine]), dice[fine].pick((-1, -1, -2, -2, -3))
    moved[fine] = each(lambda old, new, at: old[:at] + new[at:], postcode[fine], fresh, kept)
    return moved


def mistyped(die: Die, postcode: str) -> str:
    at = die.pick([at for at, letter in enumerate(postcode) if letter.isdigit()])
    if postcode[at : at + 2].isdigit() and die.chance(0.5):
        return postcode[:at] + postcode[at : at + 2][::-1] + postcode[at + 2 :]
    return f"{postcode[:at]}{die.between(0, 9)}{postcode[at + 1 :]}"
