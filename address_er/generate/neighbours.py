"""Turn a copy of a building into the second of a pair: itself again, or one easily taken for it.

A change does not choose the label. The policy does, from what the two writers put down.
"""

import numpy as np

from address_er.generate import buildings, streets, towns
from address_er.generate.address import (
    ABSENT,
    GRID,
    NAMED,
    NUMBERED,
    SITE,
    Address,
    Box,
    Change,
    Number,
    apply,
)
from address_er.generate.columns import (
    Column,
    Mask,
    Texts,
    column,
    digits,
    each,
    first_of,
    has,
    holds,
    where,
)
from address_er.generate.dice import Choices, Dice, weighted
from address_er.generate.lookalikes import other_values, similar_name
from address_er.generate.names import invent, mix
from address_er.generate.postcodes import next_postcode
from address_er.generate.streets import CARDINAL, HALVES, NUMBERED_TYPES, QUADRANTS


def _all_but_one(*families: tuple[str, ...]) -> Choices:
    """For each word, the others of its family."""
    return Choices({word: [x for x in kin if x != word] for kin in families for word in kin})


_OTHER_DIRECTIONS = _all_but_one(CARDINAL, QUADRANTS, HALVES)
_OPPOSITE = {"North": "South", "South": "North", "East": "West", "West": "East"}
_OTHER_NUMBERED_TYPES = _all_but_one(NUMBERED_TYPES)
_DIRECTIONS_OF_OTHER_KIND = Choices(
    dict.fromkeys(CARDINAL, QUADRANTS) | dict.fromkeys(QUADRANTS, CARDINAL)
)


def same_building(dice: Dice, b: Address) -> None:
    pass


def within_range(dice: Dice, b: Address) -> None:
    """One number of a range, or a range around the number."""
    low, high, plain = b.number.low, b.number.high, b.number.present & ~has(b.number.prefix)
    narrowed, lettered, widened, _ = first_of(plain & (high > 0), plain & dice.chance(0.1), plain)
    b.number[narrowed] = _inside(dice[narrowed], low[narrowed], high[narrowed])
    b.number[lettered] = Number.of(low[lettered], low[lettered], "A")
    b.number[widened] = _around(dice[widened], low[widened])


def _inside(dice: Dice, low: Column, high: Column) -> Number:
    inner = dice.either(low, low, high, low + 2 * dice.between(0, (high - low) // 2))
    end = dice.either(inner + 2 * dice.up_to(5), high + 2 * dice.up_to(30), high, high - 2)
    return Number.of(inner, np.where((end > inner) & dice.chance(0.3), end, 0))


def _around(dice: Dice, low: Column) -> Number:
    start = low - dice.either(0, 0, 2, 2 * dice.up_to(10))
    start = np.where(start > 0, start, low)
    least = 2 * (start == low)
    return Number.of(start, low + dice.either(1, 2, 2, 2 * dice.up_to(20), least, least))


def other_letter(dice: Dice, b: Address) -> None:
    rows = b.number.present & (b.number.high == 0)
    changed, added = dice.pick(("", "", *"ABCZ", "1/2")), dice.pick((*"AAABBCZ", "1/2"))
    b.number.suffix[rows] = where(has(b.number.suffix), changed, added)[rows]


def other_number(dice: Dice, b: Address) -> None:
    """Another building on the street: next door, far along, or a keystroke away."""
    boxed, numbered = b.box.present & ~b.street.present, b.number.present
    route, box, _ = first_of(boxed & (b.box.route > 0) & dice.chance(0.4), boxed)
    b.box.route[route] = other_values(dice, b.box.route[route])
    b.box.number[box] = other_values(dice, b.box.number[box])
    b.number[numbered] = _moved_number(dice[numbered], b.number[numbered])
    _move(dice, b, ~boxed, keeps_postcode=0.55)


def _moved_number(dice: Dice, old: Number) -> Number:
    ranged, prefixed = old.high > 0, has(old.prefix)
    low = other_values(dice, np.where(ranged & dice.chance(0.4), old.high, old.low))
    new = Number.of(low, prefix=old.prefix)
    wide, single, _ = first_of(~prefixed & dice.chance(np.where(ranged, 0.3, 0.08)), ~prefixed)
    new.high[wide] = low[wide] + dice[wide].pick((1, 2, 2, 2, 4, 6, 10))
    new.suffix[single] = where(dice.chance(0.4), old.suffix, where(dice.chance(0.04), "A"))[single]

    hyphenated = holds(prefixed, lambda prefix: prefix.endswith("-"), old.prefix)
    new.low[hyphenated] %= 100
    rows = hyphenated & dice.chance(0.3)
    block = other_values(dice, each(lambda prefix: int(prefix[:-1]), old.prefix[rows]))
    new[rows] = Number.of(old.low[rows], prefix=digits(block) + "-")
    return new


def other_street(dice: Dice, b: Address) -> None:
    """The same number on another street of the town."""
    old, fresh, rows = b.street, streets.street(dice, b.town), b.street.present
    alike = fresh.is_ordinary & old.is_ordinary & dice.chance(0.6)
    fresh.type = where(alike & has(fresh.type) & dice.chance(0.7), old.type, fresh.type)
    fresh.direction[alike] = old.direction[alike]
    fresh.direction_last[alike] = old.direction_last[alike]
    turned = b.corner & dice.chance(0.5)
    b.via[turned] = old[turned]
    b.via.clear(~b.corner & (fresh.kind != SITE))
    b.street[rows] = fresh[rows]
    _move(dice, b, np.ones_like(rows), keeps_postcode=b.town.by_country({"GB": 0.1}, 0.4))


def similar_street(dice: Dice, b: Address) -> None:
    """The same number on a street whose name is much like this one's."""
    rows, takes_letter = b.street.present, (b.street.kind == NUMBERED) & b.town.within("CA")
    spare = invent(dice[rows], "{proper_word}")
    b.street.name[rows] = dice.each(similar_name, b.street.name[rows], takes_letter[rows], spare)
    _move(dice, b, rows, keeps_postcode=b.town.by_country({"GB": 0.1}, 0.5))


def other_direction(dice: Dice, b: Address) -> None:
    street, old = b.street, b.street.direction
    headed, added, undirected = first_of(
        has(old), street.present & b.town.within("US") & dice.chance(0.2)
    )
    other, strays = _OTHER_DIRECTIONS.pick(dice, old), dice.chance(0.1)
    other = where(strays, _DIRECTIONS_OF_OTHER_KIND.pick(dice, old, otherwise=other), other)
    crossed, turned, _ = first_of(headed & (street.kind == GRID) & dice.chance(0.5), headed)
    street.type[crossed] = where(strays, other, dice.pick(CARDINAL))[crossed]
    street.direction[turned] = other[turned]
    street.direction[added] = dice[added].pick(CARDINAL)
    _move(dice, b, ~undirected, keeps_postcode=np.where(headed, 0.5, 0.2))
    apply(similar_street, dice, b, undirected)


def other_type(dice: Dice, b: Address) -> None:
    street = b.street
    rows, numbered = has(street.type) & street.is_ordinary, street.kind == NUMBERED
    other = _OTHER_NUMBERED_TYPES.pick(dice, street.type, otherwise=dice.pick(NUMBERED_TYPES))
    street.type[rows] = where(numbered, other, streets.street_type(dice, b.town))[rows]
    _move(dice, b, rows, keeps_postcode=0.6)


def swapped_numbers(dice: Dice, b: Address) -> None:
    """The house number changes places with the street's, the flat's or a box's."""
    plain = b.number.present & b.street.present & ~has(b.number.prefix)
    like_range, with_street, with_unit, boxed, into_unit, unfit = first_of(
        plain & (b.number.high == 0) & b.town.within("AU", "NZ", "CA") & dice.chance(0.5),
        holds(plain, str.isdigit, b.street.name),
        holds(plain, str.isdigit, b.unit),
        plain & dice.chance(0.15),
        plain,
    )
    number = digits(b.number.low)
    for rows, field in ((with_street, b.street.name), (with_unit, b.unit)):
        b.number[rows], field[rows] = Number.of(field[rows].astype(np.int64)), number[rows]
    b.box[boxed] = Box.of(b.number.low[boxed])
    for gone in (b.number, b.street, b.via):
        gone.clear(boxed)
    b.unit[into_unit | like_range] = number[into_unit | like_range]
    # Where 3/5 and 3-5 are flat 3 of number 5, they are not number 3.
    b.number.low[like_range] += dice.either(2, 2, 4, dice.up_to(30))[like_range]
    apply(other_number, dice, b, into_unit | unfit)


def other_town(dice: Dice, b: Address) -> None:
    """The same first line in another town: far off, of the same name or a like one, or the next."""
    town, name, roll = b.town.copy(), b.town_name.copy(), dice.random()
    sided, invented, far, namesake, lookalike, close = first_of(
        holds(dice.chance(0.6), towns.SIDE.search, name),
        town.within("GB") & dice.chance(0.25),
        roll < 0.48,
        roll < 0.63,
        roll < 0.75,
    )
    town[invented] = towns.in_same_area(dice[invented], town[invented])
    town[far] = towns.far_off(dice[far], town[far], abroad=roll[far] < 0.03)
    town[namesake] = towns.namesake(dice[namesake], town[namesake])
    town[lookalike] = towns.lookalike(dice[lookalike], town[lookalike])
    town[close] = towns.close_by(dice[close], town[close])
    buildings.settle(dice, b, town)
    b.town_name[sided] = each(towns.SIDE.sub, lambda side: _OPPOSITE[side[0]], name[sided], 1)
    b.postcode[sided] = next_postcode(dice[sided], town[sided], b.postcode[sided])
    # Few of the listed towns have a namesake just across a border, or in Britain at all.
    twin = namesake & town.within("US") & dice.chance(0.8)
    b.region[twin] = towns.any_town(dice[twin], "US").region
    renamed = far & town.within("GB") & dice.chance(0.12)
    b.town_name[renamed] = name[renamed]
    _rename(dice, b, np.ones_like(far), keeps=0.3)


def other_street_and_number(dice: Dice, b: Address) -> None:
    other_number(dice, b)
    other_street(dice, b)
    apply(other_town, dice, b, dice.chance(0.3))


def other_entrance(dice: Dice, b: Address) -> None:
    """A building on a corner or a large site, given by another of its streets."""
    corner, road, longer, side, _ = first_of(
        b.corner,
        b.via.present,
        (b.street.kind == NAMED) & b.town.within("GB") & dice.chance(0.2),
        b.street.present & b.town.british,
    )
    b.street.swap(b.via, corner)
    b.street[road] = b.via[road]
    b.via.clear(road)
    renumbered = road & dice.chance(0.8)
    low = dice[renumbered].either(ABSENT, ABSENT, ABSENT, dice[renumbered].up_to(400))
    b.number[renumbered] = Number.of(low)
    b.street.name[longer] += mix(dice[longer], {" {High|New|Park|Green}": 4, " {proper_word}": 1})
    b.street[side] = streets.named_street(dice[side], b.town[side])
    b.number.clear(side)


# How often each change is drawn.
CHANGES: dict[Change, int] = {
    same_building: 46,
    within_range: 8,
    other_entrance: 3,
    other_letter: 2,
    other_number: 19,
    other_street: 9,
    similar_street: 8,
    other_direction: 6,
    other_type: 3,
    swapped_numbers: 5,
    other_town: 10,
    other_street_and_number: 3,
}
_ELSEWHERE = (other_street, similar_street, other_direction, other_type, other_town)


def change_each(dice: Dice, b: Address) -> Texts:
    """Make one of `CHANGES` to each building, and give its name."""
    drawn = dice.pick(weighted(CHANGES.values()))
    # Numbers vary as much on two streets as on one, or a range would hint at a match.
    varied = column(change in _ELSEWHERE for change in CHANGES)[drawn] & dice.chance(0.16)
    ranged = dice.chance(0.8)
    apply(within_range, dice, b, varied & ranged)
    apply(other_letter, dice, b, varied & ~ranged)
    for at, change in enumerate(CHANGES):
        if change is not same_building:
            apply(change, dice, b, drawn == at)
    return column(change.__name__ for change in CHANGES).take(drawn)


def _move(dice: Dice, b: Address, rows: Mask, keeps_postcode: float | Column) -> None:
    """A different building has, as often as not, another postcode and other names."""
    moved = rows & ~dice.chance(keeps_postcode)
    b.postcode[moved] = next_postcode(dice[moved], b.town[moved], b.postcode[moved])
    _rename(dice, b, rows, keeps=0.06)


def _rename(dice: Dice, b: Address, rows: Mask, keeps: float) -> None:
    house, host = (rows & has(name) & ~dice.chance(keeps) for name in (b.house, b.host))
    alike = holds(house & dice.chance(0.5), lambda x: " " in x and x[:4] != "The ", b.house)
    rest = each(lambda name: name.partition(" ")[2], b.house[alike])
    b.house[alike] = invent(dice[alike], "{proper_word} {rest}", rest=rest)
    b.house[house & ~alike] = invent(dice[house & ~alike], "{house_name}")
    b.host[host] = buildings.occupier(dice, b, host)
    boxed = rows & b.box.present & b.street.present
    b.box[boxed] = Box.of(dice[boxed].up_to(9999))
    b.box.clear(boxed & dice.chance(0.5))
