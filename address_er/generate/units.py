"""Write the flat or suite and the floor of an address."""

import numpy as np

from address_er.generate import spelling
from address_er.generate.address import ABSENT, Address
from address_er.generate.columns import (
    Column,
    Mask,
    Texts,
    digits,
    each,
    filled,
    first_of,
    has,
    holds,
    starts_with_digit,
    where,
)
from address_er.generate.dice import Choices, Dice, Die
from address_er.generate.first_line import nth
from address_er.generate.layout import Part
from address_er.generate.names import invent, mix
from address_er.generate.spelling import Habits

_UNITS = {
    "US": (
        *("Suite ", "Suite ", "Suite ", "Apartment ", "Apartment ", "Unit ", "#", "# ", "Room "),
        *("Building ", "Space ", "Suite #", "Apartment #", "Lot ", "Number ", "Department "),
    ),
    "GB": ("Flat ", "Flat ", "Flat ", "Unit ", "Unit ", "Apartment ", "Suite ", "Room ", "Block "),
    "AU": ("Unit ", "Unit ", "U", "Shop ", "Suite ", "Flat ", "Apartment ", "Villa ", "Tenancy "),
}
_UNITS |= {"CA": _UNITS["US"], "IE": _UNITS["GB"], "NZ": _UNITS["AU"]}
_UNIT_WORDS = Choices(_UNITS)

# The ways to write a unit with its house number, by country.
_BEFORE_SLASH = "{||||Unit |Shop |U|Flat }{unit}{/|/|/| / }{number}"
_BEFORE_DASH = "{||||#}{unit}{-|-|-| - }{number}"
_AFTER_SLASH = "{number}/{unit}"


def without_word(dice: Dice, address: Address, line: Part) -> tuple[Mask, Mask, Mask]:
    """Write units into the street line with no word before them, where the country has a way to.

    Gives the rows where it did, those whose unit is to go before the name of the house, and those
    whose unit is to be a `landing`.
    """
    town, unit, roll = address.town, address.unit, dice.random()
    in_unit, number = has(unit), line.text[:, 0]
    numbered = holds(in_unit & address.number.present & (line.size > 1), starts_with_digit, number)
    counted = holds(numbered & town.within("GB"), str.isdigit, unit)
    slashed, dashed, with_house, tenement, on_landing, trailing, worded = first_of(
        numbered & town.within("AU", "NZ") & (roll < 0.7),
        numbered & town.within("CA") & (roll < 0.55),
        in_unit & town.british & has(address.house) & (roll < 0.4),
        holds(counted & (address.number.high == 0), _is_tenement, unit, town.postcode, roll),
        counted & (roll > 0.9),
        numbered & town.within("US") & (line.last_role() == "t") & (roll < 0.05),
    )
    for rows, pattern in (
        (slashed, _BEFORE_SLASH),
        (dashed, _BEFORE_DASH),
        (tenement, _AFTER_SLASH),
    ):
        number[rows] = invent(dice[rows], pattern, unit=unit[rows], number=number[rows])
    line.append(trailing, unit[trailing], "u")
    return ~(worded | with_house | on_landing), with_house, on_landing


def _is_tenement(unit: str, district: str, roll: float) -> bool:
    """Whether flat 3 of number 15 is written 15/3, as it is in Edinburgh."""
    return len(unit) < 3 and roll < (0.8 if district.startswith("EH") else 0.1)


def landing(die: Die, unit: str) -> str:
    """A flat by its floor and its door there, as in Glasgow."""
    floor, door = int(unit) % 5, int(unit) // 5 % 3 + 1
    return die.pick((f"{floor}/{door}", f"Flat {floor}/{door}", f"{floor}F{door}"))


def with_word(dice: Dice, address: Address, rows: Mask, habits: Habits) -> Texts:
    """The flat or suite of these rows, and the floor of any row."""
    written, country, shortens = filled(dice.size, ""), address.town.country, habits.shortens
    written[rows] = _flat(dice[rows], address.unit[rows], country[rows], shortens[rows])
    up = address.floor != ABSENT
    floor, flat = _floor(dice[up], address.floor[up], shortens[up]), written[up]
    is_flat = address.town.british[up] & ~has(flat) & dice[up].chance(0.5)
    floor[is_flat] = invent(dice[is_flat], "{flat_by_floor}")
    space = where(has(flat), " ")
    written[up] = where(dice[up].chance(0.7), floor + space + flat, flat + space + floor)
    block = rows & dice.chance(0.06)
    pattern = "{Bldg|Bldg|Building|Block|Tower} {A|A|B|B|C|D|1|1|2|2|3|4|5} {rest}"
    written[block] = invent(dice[block], pattern, rest=written[block])
    return written


def _floor(dice: Dice, floor: Column, shortens: Column) -> Texts:
    word = spelling.keyword(dice, filled(dice.size, "Floor"), shortens)
    ground, levelled, counted = first_of(floor == 0, dice.chance(0.4))
    written = dice.either(word, "Level", "Level", "Lvl", "L")
    written[levelled] += " " + digits(floor[levelled])
    written[counted] = dice.each(nth, floor[counted]) + " " + word[counted]
    forms = {"Ground {floor}{| Flat}": 1.0, "{Basement|Lower Ground}": 1.0}
    written[ground] = mix(dice[ground], forms, floor=word[ground])
    return written


def _flat(dice: Dice, unit: Texts, country: Texts, shortens: Column) -> Texts:
    form = _UNIT_WORDS.pick(dice, country)
    full = each(lambda text: text.partition(" ")[0], form)
    word = spelling.keyword(dice, full, 0.2 + 0.7 * shortens)
    gap, slipped = each(str.removeprefix, form, full), dice.chance(0.02)
    lead = word + gap
    lead[slipped] = dice.each(_slipped_word, word[slipped], gap[slipped])

    label = unit.copy()
    mixed = holds(dice.chance(0.25), lambda text: text[0].isalpha() != text[-1].isalpha(), unit)
    label[mixed] = each(_hyphenated, unit[mixed])
    several = holds(dice.chance(0.05), str.isdigit, unit)
    last = digits(unit[several].astype(np.int64) + dice[several].up_to(4))
    label[several] += dice[several].pick(("-", " & ", "/")) + last
    return np.asarray(lead + label)


def _slipped_word(die: Die, word: str, gap: str) -> str:
    mark = gap.lstrip()
    return die.pick((word + mark, (word[:-1] + gap).lstrip(), f"{word}-{mark}"))


def _hyphenated(unit: str) -> str:
    return f"{unit[0]}-{unit[1:]}" if unit[0].isalpha() else f"{unit[:-1]}-{unit[-1]}"
