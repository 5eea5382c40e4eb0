"""Write addresses out as lines of text, with the role of each word."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.generate import first_line, last_line, spelling, units
from address_er.generate.address import Address
from address_er.generate.arrow import to_arrow
from address_er.generate.columns import (
    Mask,
    Texts,
    digits,
    each,
    filled,
    first_of,
    has,
    holds,
    starts_with_digit,
)
from address_er.generate.dice import Dice
from address_er.generate.layout import Layout, Part
from address_er.generate.names import invent, mix
from address_er.generate.spelling import Habits
from address_er.policy import UNKNOWN_ROLE

_INITIALS = {"Primary Care Centre": "PCC", "Health Centre": "HC"}
# What people add after the first line, with its weight.
_REMARKS = {
    "{remark}": 2,
    "({MC|M/C|MS|Bldg|Gate|Store} {code})": 0.5,
    "({remark})": 0.5,
    "({house_name})": 0.5,
    "{Off|Near|Nr|Opp|at|Corner of|Cnr|Next to} {proper_word} {Road|Street|St|Ave|Station}": 1.5,
}


def write(dice: Dice, address: Address) -> tuple[pa.Array, pa.Array]:
    """The texts, and a letter of `policy.ROLES` for each of their `splitting.chunks`."""
    british, layout = address.town.british, Layout(dice.size)
    shortens = np.where(
        british, dice.pick((0, 0, 0.1, 0.1, 0.5, 0.9)), dice.pick((0, 0.1, 0.6, 0.95, 0.95))
    )
    habits = Habits(shortens, slips=dice.pick((0.01, 0.03, 0.12)))
    _add_premises(dice, layout, address, habits)
    _add_remarks(dice, layout, address)
    premises = layout.size.copy()
    last_line.add_place(dice, layout, address, habits)
    layout.rotate(dice.chance(0.012), premises)
    muddled = (layout.size > 2) & dice.chance(0.012)
    layout.move(muddled, dice.below(layout.size), dice.below(layout.size))
    text, roles = layout.joined(_commas(dice, layout, british))
    return _retyped(dice, text), roles


def _commas(dice: Dice, layout: Layout, british: Mask) -> Mask:
    habit = np.where(british, dice.pick((1, 1, 1, 1, 0.85, 0)), dice.pick((1, 1, 0.8, 0.5, 0, 0)))
    role = layout.first_roles()
    runs_on = ((role == "z") | (role == "u")) & ~british.repeat(layout.size)
    return dice.sized(len(role)).chance(habit.repeat(layout.size) * np.where(runs_on, 0.4, 1))


def _retyped(dice: Dice, text: pa.Array) -> pa.Array:
    roll = dice.random()
    for rows, retype in (
        (roll < 0.03, lambda texts: pc.replace_substring(texts, ", ", ",")),
        ((roll > 0.56) & (roll <= 0.6), pc.utf8_lower),
        (roll > 0.6, pc.utf8_upper),
    ):
        text = pc.replace_with_mask(text, to_arrow(rows), retype(text.filter(to_arrow(rows))))
    return text


def _add_premises(dice: Dice, layout: Layout, address: Address, habits: Habits) -> None:
    line, unit = first_line.street_line(dice, address, habits), address.unit
    in_line, with_house, on_landing = units.without_word(dice, address, line)
    for name in (address.occupier, address.host):
        rows = has(name)
        layout.add(rows, _premises_name(dice[rows], name[rows], habits[rows]), "h")
    house, rows = Part(dice.size, width=2), has(address.house)
    house.append(with_house, unit[with_house], "u")
    house.append(rows, _premises_name(dice[rows], address.house[rows], habits[rows]), "h")
    layout.add_part(house)
    layout.add(on_landing, dice.each(units.landing, unit[on_landing]), "u")

    names = layout.size.copy()
    _add_streets(dice, layout, address, line, habits)
    rows, box = address.box.present, address.box
    text = dice.each(first_line.box, box.number[rows], box.route[rows], address.town.country[rows])
    layout.add(rows, text, "b", at=np.where(dice.chance(0.7), layout.size, names))
    layout.rotate(dice.chance(0.07), names)

    text = units.with_word(dice, address, has(unit) & ~(in_line | with_house | on_landing), habits)
    rows, after = has(text), dice.chance(np.where(address.town.american, 0.8, 0.08))
    at = np.where(after, layout.size, dice.either(0, np.maximum(names - 1, 0), names))
    layout.add(rows, text[rows], "u", at)


def _premises_name(dice: Dice, names: Texts, habits: Habits) -> Texts:
    for kind, initials in _INITIALS.items():
        rows = dice.chance(0.15)
        rows[rows] = each(str.endswith, names[rows], kind, dtype=bool)
        names[rows] = each(str.replace, names[rows], kind, initials)
    rows = holds(dice.chance(0.05), lambda name: not name.startswith("The "), names)
    names[rows] = "The " + names[rows]
    return spelling.name(dice, names, Habits(0.3 + habits.shortens, habits.slips))


def _add_streets(dice: Dice, layout: Layout, address: Address, line: Part, habits: Habits) -> None:
    street, via, no_region = address.street, address.via, filled(dice.size, "")
    _misplace_number(dice, layout, address, line)
    corner = address.corner & via.present
    led = corner & dice.chance(5 / 8)
    line.insert(led, 0, dice[led].pick(("Cnr", "Cnr", "Corner", "Corner of", "Cnr.")), "o")
    line.append(corner, dice[corner].pick(("&", "&", "and", "and", "at", "/")), "o")
    first_line.add_street(dice, line, corner, via, no_region, habits)
    layout.add_part(line)

    repeated = street.present & address.town.within("GB") & dice.chance(0.015)
    for rows, road in ((repeated, street), (via.present & ~corner, via)):
        further = Part(dice.size, width=3)
        first_line.add_street(dice, further, rows, road, no_region, habits)
        layout.add_part(further)


def _misplace_number(dice: Dice, layout: Layout, address: Address, line: Part) -> None:
    """Set a few house numbers apart from their street, run into it, or after it."""
    numbered, roll = address.number.present & (line.size > 1), dice.random()
    first, second = line.text[:, 0], line.text[:, 1]
    apart, glued, dashed, last, _ = first_of(
        numbered & (roll < address.town.by_country({"GB": 0.03}, 0.005)),
        holds(
            numbered & (roll > 0.992), lambda x, y: x.isdigit() and y[0].isalpha(), first, second
        ),
        holds(numbered & (roll > 0.98) & address.town.within("CA"), starts_with_digit, second),
        numbered & (roll > 0.5) & (roll < 0.504),
    )
    layout.add(apart, line.pop_first(apart), "n")
    number = line.pop_first(glued)
    first[glued], line.role[glued, 0] = number + first[glued], UNKNOWN_ROLE
    line.insert(dashed, 1, "-", "o")
    line.append(last, line.pop_first(last), "n")


def _add_remarks(dice: Dice, layout: Layout, address: Address) -> None:
    """What people add that says nothing of which building it is."""
    roll = dice.random()
    addressed, stray, remarked, trading, _ = first_of(
        roll < 0.035, roll < 0.04, roll < 0.09, (roll < 0.1) & address.town.within("US")
    )
    at = np.where(dice.chance(0.85), 0, layout.size)
    layout.add(addressed, invent(dice[addressed], "{addressee}"), "o", at)
    layout.add(stray, dice[stray].pick(("Ste", "Apt", "Unit", "Floor", "Flat")), "o", at=0)
    code = digits(dice[remarked].up_to(999))
    layout.add(remarked, mix(dice[remarked], _REMARKS, code=code), "o")
    nearby = invent(dice[trading], "{proper_name}")
    layout.add(trading, invent(dice[trading], "{occupier_name}", nearby=nearby), "o")
