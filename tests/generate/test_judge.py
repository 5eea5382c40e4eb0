import numpy as np
import pytest

from address_er.generate.address import Address, Box, Number, Street
from address_er.generate.buildings import building
from address_er.generate.columns import column
from address_er.generate.dice import Dice
from address_er.generate.judge import judge
from address_er.generate.neighbours import change_each
from address_er.generate.omissions import any_scope, as_written, move_in
from address_er.generate.towns import Town, any_town, atlas

LIMA, RENO, LEEDS = "45801", "89501", "LS1"


def address(town=LIMA, number=(12,), street=("Mill", "Road"), box=None, **texts):
    """One address in the town with this postcode, which is written by its name alone."""
    found = Address.blank(Town.at((atlas().postcode == town).nonzero()[0]))
    found.town_name = found.town.name
    for field, kind, values in (
        ("number", Number, number),
        ("street", Street, street),
        ("box", Box, box),
    ):
        if values:
            setattr(found, field, kind.of(*(column([value]) for value in values)))
    for field, text in texts.items():
        getattr(found, field)[0] = text
    return found


NAMED = {"town": LEEDS, "number": None, "postcode": "LS1 4AB"}
BOXED = {"number": None, "street": None, "box": (7,)}


@pytest.mark.parametrize(
    ("first", "second", "chance", "reason"),
    [
        ({}, {"unit": "4", "street": ("Mill",)}, 1, "same_number_and_street"),
        ({"street": ("Clark",)}, {"street": ("Clarke",)}, 1, "same_number_and_street"),
        ({}, {"number": (14,)}, 0, "number_differs"),
        ({}, {"number": (10, 16)}, 1, "number_in_range"),
        ({}, {"number": (11, 15)}, 0.15, "other_side_of_street"),
        ({}, {"number": (12, 0, "A")}, 0.6, "letter_differs"),
        ({}, {"street": ("Hill", "Road")}, 0, "street_differs"),
        ({}, {"street": ("Mill", "Lane")}, 0.58, "street_type_differs"),
        ({}, {"street": ("Mill", "Road", "North")}, 0.95, "direction_on_one_side"),
        (
            {"street": ("Oak", "", "South")},
            {"street": ("Oak", "", "North")},
            0,
            "direction_differs",
        ),
        ({}, {"town": RENO}, 0, "place_differs"),
        ({"postcode": "45801"}, {"postcode": "45802"}, 0.96, "postcode_differs"),
        ({"number": None}, {"number": None}, 0.2, "too_vague"),
        (BOXED, BOXED, 1, "same_box"),
        (BOXED, BOXED | {"box": (8,)}, 0, "box_differs"),
        (BOXED | {"postcode": "45801"}, BOXED | {"postcode": "45802"}, 0.25, "postcode_differs"),
        ({"town_name": "East Lima"}, {"town_name": "West Lima"}, 0.03, "place_differs"),
        ({"town_name": "East Lima"}, {}, 1, "same_number_and_street"),
        ({}, {"town": RENO, "town_name": "Lima", "postcode": RENO}, 1, "same_number_and_street"),
        (NAMED, NAMED, 0.82, "same_street_and_postcode"),
        (NAMED | {"house": "Ivy Lodge"}, NAMED | {"house": "Ivy Lodge"}, 1, "same_name"),
        (NAMED | {"house": "Ivy Lodge"}, NAMED | {"house": "Oak Lodge"}, 0, "name_differs"),
        (NAMED | {"host": "Ivy Cafe"}, NAMED | {"host": "Oak Bank"}, 0.72, "occupier_differs"),
    ],
)
def test_the_judge_follows_the_policy(first, second, chance, reason):
    verdict = judge(address(**first), address(**second))
    assert (verdict.building[0], verdict.reason[0]) == (chance, reason)


@pytest.mark.parametrize(("unit", "chance"), [("4", 1), ("5", 0), ("", 0.4)])
def test_units_are_judged_apart_from_buildings(unit, chance):
    verdict = judge(address(unit="4"), address(unit=unit))
    assert (verdict.unit[0], verdict.building[0]) == (chance, 1)


def test_within_a_country_the_policy_does_not_care_which_comes_first():
    dice = Dice.seeded("either way round", 5000)
    first = building(dice, any_town(dice))
    move_in(dice, first)
    second = first.copy()
    change_each(dice, second)
    a, b = (as_written(dice, x, any_scope(dice, x.town)) for x in (first, second))
    rows = a.town.country == b.town.country
    np.testing.assert_equal(judge(a[rows], b[rows]), judge(b[rows], a[rows]))
