"""Invent streets, as each country names them."""

import numpy as np

from address_er.generate.address import GRID, HIGHWAY, NUMBERED, SITE, Street
from address_er.generate.columns import Texts, digits, filled, first_of, holds, where
from address_er.generate.dice import Choices, Dice
from address_er.generate.names import WORDS, invent
from address_er.generate.towns import Town, in_same_country

CARDINAL = ("North", "South", "East", "West")
QUADRANTS = ("Northeast", "Northwest", "Southeast", "Southwest")
HALVES = ("Upper", "Lower")  # of an Irish street, each with its own numbers
NUMBERED_TYPES = ("Street", "Street", "Street", "Avenue", "Avenue", "Place", "Terrace", "Court")
_HIGHWAYS = Choices(
    {
        "US": ("Highway", "Highway", "Route", "Interstate", "US", "State", "County", "FM", "Loop"),
        "CA": ("Highway", "County", "Range Road", "Concession"),
    }
)
_TYPES_OF = {"US": "US", "GB": "GB", "IE": "GB", "AU": "AU", "NZ": "AU", "CA": "CA"}
_TYPES = Choices({country: WORDS[f"types {like}"] for country, like in _TYPES_OF.items()})


def street(dice: Dice, town: Town) -> Street:
    found, american = Street.blank(dice.size), town.american
    found[american] = _american_street(dice[american], town[american])
    found[~american] = _other_street(dice[~american], town[~american])
    return found


def street_type(dice: Dice, town: Town) -> Texts:
    return _TYPES.pick(dice, town.country)


def named_street(dice: Dice, town: Town) -> Street:
    roll, american = dice.random(), town.american
    whole, compound, borrowed, person, after_town, headed, counted, welsh, spanish, plain = (
        first_of(
            roll < np.where(american, 0.02, 0.07),
            roll < np.where(american, 0.03, 0.1),
            american & (roll > 0.9),
            american & (roll > 0.88),
            roll > 0.855,
            (roll > 0.5) & (roll < 0.515),
            (roll > 0.6) & (roll < 0.61),
            (roll > 0.7) & (roll < 0.725) & town.within("GB"),
            (roll > 0.7) & (roll < 0.725) & town.within("US"),
        )
    )
    name = filled(dice.size, "")
    for rows, pattern in (
        (whole, "{whole_street}"),
        (compound, "{compound}"),
        (borrowed, "{american_name}"),
        (person, "{given_name} {surname} {surname}"),
        (headed, "{North|South|East|West} {after_direction}"),
        (counted, "{counted_name}"),
        (welsh, "{welsh_name}"),
        (spanish, "{spanish_name}"),
        (plain, "{proper_name}"),
    ):
        name[rows] = invent(dice[rows], pattern)
    name[after_town] = in_same_country(dice[after_town], town[after_town]).name
    typed_whole = holds(whole & american & dice.chance(0.6), lambda text: " " not in text, name)
    typed = typed_whole | ~(whole | compound | welsh | spanish)
    return Street.of(name, where(typed, street_type(dice, town)))


def _other_street(dice: Dice, town: Town) -> Street:
    found, roll = Street.blank(dice.size), dice.random()
    site, numbered, highway, named = first_of(
        roll < 0.075, roll < 0.085, town.within("NZ") & (roll < 0.11)
    )
    name = invent(dice[site], "{proper_name}")
    found[site] = Street.of(name, dice[site].pick(WORDS["site"]), kind=SITE)
    found[numbered] = Street.of(digits(dice[numbered].up_to(12)), "Avenue", kind=NUMBERED)
    found[highway] = Street.of(digits(dice[highway].up_to(90)), "State", kind=HIGHWAY)
    found[named] = named_street(dice[named], town[named])

    halved, headed, _ = first_of(town.within("IE") & (roll > 0.75), roll > 0.96)
    found.direction[halved] = dice[halved].pick(HALVES)
    found.direction[headed] = dice[headed].pick(CARDINAL)
    found.direction_last = headed | (halved & dice.chance(0.7))
    return found


def _american_street(dice: Dice, town: Town) -> Street:
    found, roll = Street.blank(dice.size), dice.random()
    numbered, highway, grid, lettered, named = first_of(
        roll < 0.18, roll < 0.26, roll < 0.28, roll < 0.3
    )
    found[numbered] = _numbered_street(dice[numbered], town[numbered])
    system = _HIGHWAYS.pick(dice[highway], town.country[highway])
    found[highway] = Street.of(digits(dice[highway].up_to(1999)), system, kind=HIGHWAY)
    found[grid] = _grid_line(dice[grid])
    letter = dice[lettered].pick("ABCDEFGHIJKLMNOPQRSTUW")
    found[lettered] = Street.of(letter, dice[lettered].pick(("Street", "Avenue")))
    found[named] = named_street(dice[named], town[named])

    headed = ~grid & dice.chance(np.where(named | lettered, 0.42, 0.65))
    quadrant = dice.chance(0.2)
    found.direction[headed] = where(quadrant, dice.pick(QUADRANTS), dice.pick(CARDINAL))[headed]
    last = np.select([town.within("CA"), quadrant], [0.85, 0.55], 0.12)
    found.direction_last = headed & dice.chance(last)
    return found


def _numbered_street(dice: Dice, town: Town) -> Street:
    name = digits(dice.between(1, dice.pick((12, 30, 99, 220))))
    name += where(town.within("CA") & dice.chance(0.15), dice.pick("AAB"))
    return Street.of(name, dice.pick(NUMBERED_TYPES), kind=NUMBERED)


def _grid_line(dice: Dice) -> Street:
    """As in Utah: West 500 South."""
    up, across, turned = dice.pick(CARDINAL[:2]), dice.pick(CARDINAL[2:]), dice.chance(0.5)
    name = digits(50 * dice.between(2, 180))
    return Street.of(name, where(turned, across, up), where(turned, up, across), kind=GRID)
