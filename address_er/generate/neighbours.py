"""Turn a copy of a building into the second of a pair: itself again, or one easily taken for it.

A change does not choose the label. The policy does, from what the two writers put down.
"""

from collections.abc import Callable
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from address_er.generate import buildings, names, towns
from address_er.generate.address import Address, Box, Number
from address_er.generate.names import WORDS, Dice
from address_er.text.likeness import is_respelling

Change = Callable[[Dice, Address], None]


def same_building(dice: Dice, b: Address) -> None:
    pass


def within_range(dice: Dice, b: Address) -> None:
    """One number of a range, or a range around the number."""
    if b.number is None or b.number.prefix:
        return
    low, high = b.number.low, b.number.high
    if high:
        inner = dice.pick((low, low, high, low + 2 * dice.between(0, (high - low) // 2)))
        end = dice.pick((inner + 2 * dice.up_to(5), high + 2 * dice.up_to(30), high, high - 2))
        b.number = Number(inner, end if end > inner and dice.chance(0.3) else 0)
    elif dice.chance(0.1):
        b.number = Number(low, low, "A")
    else:
        start = low - dice.pick((0, 0, 2, 2 * dice.up_to(10)))
        start = start if start > 0 else low
        beyond = dice.pick((1, 2, 2, 2 * dice.up_to(20), 2 * (start == low), 2 * (start == low)))
        b.number = Number(start, low + beyond)


def other_letter(dice: Dice, b: Address) -> None:
    if b.number and not b.number.high:
        suffixes = ("", "", "A", "B", "C", "Z", "1/2") if b.number.suffix else (*"AAABBCZ", "1/2")
        b.number = b.number._replace(suffix=dice.pick(suffixes))


def other_number(dice: Dice, b: Address) -> None:
    """Another building on the street: next door, far along, or a keystroke away."""
    if b.box and not b.street:
        other_route = b.box.route and dice.chance(0.4)
        route = _other_value(dice, b.box.route) if other_route else b.box.route
        b.box = Box(b.box.number if other_route else _other_value(dice, b.box.number), route)
        return
    if b.number:
        low, high, _, prefix = b.number
        moved = _other_value(dice, high if high and dice.chance(0.4) else low)
        if prefix.endswith("-") and dice.chance(0.3):
            b.number = Number(low, prefix=f"{_other_value(dice, int(prefix[:-1]))}-")
        elif prefix:
            b.number = Number(moved % 100 if prefix.endswith("-") else moved, prefix=prefix)
        else:
            width = dice.pick((1, 2, 2, 2, 4, 6, 10)) if dice.chance(0.3 if high else 0.08) else 0
            suffix = b.number.suffix if dice.chance(0.4) else "A" * dice.chance(0.04)
            b.number = Number(moved, moved + width if width else 0, "" if width else suffix)
    _move(dice, b, keeps_postcode=0.55)


def other_street(dice: Dice, b: Address) -> None:
    """The same number on another street of the town."""
    if b.street:
        fresh = buildings.street(dice, b.town.country)
        if {fresh.kind, b.street.kind} <= {"named", "numbered"} and dice.chance(0.6):
            kind = b.street.type if fresh.type and dice.chance(0.7) else fresh.type
            fresh = b.street._replace(name=fresh.name, kind=fresh.kind, type=kind)
        if b.corner and dice.chance(0.5):
            b.street, b.via = fresh, b.street
        else:
            b.street, b.via = fresh, b.via if fresh.kind == "site" or b.corner else None
    _move(dice, b, keeps_postcode=0.1 if b.town.country == "GB" else 0.4)


def similar_street(dice: Dice, b: Address) -> None:
    """The same number on a street whose name is much like this one's."""
    if b.street is None:
        return
    words = b.street.name.split()
    roll, at = dice.random(), dice.between(0, len(words) - 1)
    if b.street.kind == "numbered" and b.town.country == "CA" and roll < 0.4:
        words = [b.street.name.rstrip("AB") + "A" * b.street.name.isdigit()]
    elif b.street.name[0].isdigit():
        words = [str(_other_value(dice, int(b.street.name.rstrip("AB"))))]
    elif len(b.street.name) == 1:
        words = [dice.pick("ABCDEFGHJKLMNPSW")]
    elif roll < 0.2:
        afters = (
            "Hill",
            "Park",
            "View",
            "Ridge",
            "Creek",
            "Lake",
            "Mill",
            "Farm",
            "Center",
            names.proper_word(dice),
        )
        words.append(dice.pick([word for word in afters if word != words[-1]]))
    elif roll < 0.3:
        befores = ("Old", "New", "Upper", "Lower", "Little", "Great", "Back")
        words.insert(0, dice.pick([word for word in befores if word != words[0]]))
    elif roll < 0.5 and len(words) > 1:
        words[-1] = names.proper_word(dice)
    else:
        words[at] = _lookalike(dice, words[at])
    b.street = b.street._replace(name=" ".join(words))
    _move(dice, b, keeps_postcode=0.1 if b.town.country == "GB" else 0.5)


def other_direction(dice: Dice, b: Address) -> None:
    if b.street and b.street.direction:
        quadrant = b.street.direction in buildings.QUADRANTS
        options: tuple[str, ...]
        options = buildings.QUADRANTS if quadrant != dice.chance(0.1) else buildings.CARDINAL
        options = buildings.HALVES if b.street.direction in buildings.HALVES else options
        if b.street.kind == "grid" and dice.chance(0.5):
            b.street = b.street._replace(type=dice.pick(options))
        else:
            others = [option for option in options if option != b.street.direction]
            b.street = b.street._replace(direction=dice.pick(others))
        _move(dice, b, keeps_postcode=0.5)
    elif b.street and b.town.country == "US" and dice.chance(0.2):
        b.street = b.street._replace(direction=dice.pick(buildings.CARDINAL))
        _move(dice, b, keeps_postcode=0.2)
    else:
        similar_street(dice, b)


def other_type(dice: Dice, b: Address) -> None:
    if b.street and b.street.type and b.street.kind in ("named", "numbered"):
        kind = buildings.street_type(dice, b.town.country)
        if b.street.kind == "numbered":
            kind = dice.pick([kind for kind in buildings.NUMBERED_TYPES if kind != b.street.type])
        b.street = b.street._replace(type=kind)
        _move(dice, b, keeps_postcode=0.6)


def swapped_numbers(dice: Dice, b: Address) -> None:
    """The house number changes places with the street's, the flat's or a box's."""
    if b.number is None or b.street is None or b.number.prefix:
        other_number(dice, b)
    elif b.street.name.isdigit():
        swapped = b.street._replace(name=str(b.number.low))
        b.number, b.street = Number(int(b.street.name)), swapped
    elif b.unit.isdigit():
        b.number, b.unit = Number(int(b.unit)), str(b.number.low)
    elif dice.chance(0.15):
        b.box, b.number, b.street, b.via = Box(b.number.low), None, None, None
    else:
        b.unit = str(b.number.low)
        other_number(dice, b)


def other_town(dice: Dice, b: Address) -> None:
    """The same first line in another town: far off, of the same name, or the next one."""
    roll = dice.random()
    if roll < 0.55:
        town = towns.any_town(dice, b.town.country if roll > 0.03 else "")
    elif roll < 0.72:
        town = towns.namesake(dice, b.town)
    else:
        town = b.town
        for _ in range(dice.up_to(8)):
            town = towns.next_to(dice, town)
    if b.town.country == "GB" and dice.chance(0.25):
        town = towns.in_same_area(dice, b.town)
    there = buildings.building(dice, town)
    b.town, b.town_name, b.locality = town, there.town_name, there.locality
    b.region, b.postcode = there.region, there.postcode
    _rename(dice, b, keeps=0.3)


def other_street_and_number(dice: Dice, b: Address) -> None:
    other_number(dice, b)
    other_street(dice, b)
    if dice.chance(0.3):
        other_town(dice, b)


def other_entrance(dice: Dice, b: Address) -> None:
    """A building on a corner or a large site, given by another of its streets."""
    if b.corner:
        b.street, b.via = b.via, b.street
    elif b.via:
        b.street, b.via = b.via, None
        b.number = dice.pick((None, None, None, b.number, Number(dice.up_to(400))))
    elif b.street and b.street.kind == "named" and b.town.country == "GB" and dice.chance(0.2):
        extra = dice.pick(("High", "New", "Park", "Green", names.proper_word(dice)))
        b.street = b.street._replace(name=f"{b.street.name} {extra}")
    elif b.street and b.town.country in ("GB", "IE"):
        b.street, b.number = buildings.named_street(dice, b.town.country), None


CHANGES: tuple[Change, ...] = (
    *[same_building] * 46,
    *[within_range] * 8,
    *[other_entrance] * 3,
    *[other_letter] * 2,
    *[other_number] * 19,
    *[other_street] * 9,
    *[similar_street] * 8,
    *[other_direction] * 6,
    *[other_type] * 3,
    *[swapped_numbers] * 5,
    *[other_town] * 10,
    *[other_street_and_number] * 3,
)
_ELSEWHERE = (other_street, similar_street, other_direction, other_type, other_town)


def apply(dice: Dice, change: Change, b: Address) -> None:
    """Numbers vary as much on two streets as on one, or a range would hint at a match."""
    if change in _ELSEWHERE and dice.chance(0.16):
        dice.pick((*[within_range] * 4, other_letter))(dice, b)
    change(dice, b)


def _move(dice: Dice, b: Address, keeps_postcode: float) -> None:
    """A different building has, as often as not, another postcode and other names."""
    if not dice.chance(keeps_postcode):
        b.postcode = towns.next_postcode(dice, b.town, b.postcode)
    _rename(dice, b, keeps=0.06)


def _rename(dice: Dice, b: Address, keeps: float) -> None:
    if b.house and not dice.chance(keeps):
        first, _, rest = b.house.partition(" ")
        alike = rest and first != "The" and dice.chance(0.5)
        b.house = f"{names.proper_word(dice)} {rest}" if alike else names.house(dice)
    if b.host and not dice.chance(keeps):
        b.host = names.occupier(dice, buildings.surroundings(b))
    if b.box and b.street:
        b.box = Box(dice.up_to(9999)) if dice.chance(0.5) else None


def _other_value(dice: Dice, value: int) -> int:
    digits, roll = str(value), dice.random()
    at = dice.between(0, len(digits) - 1)
    if roll < 0.4:
        other = value + dice.pick((-1, 1)) * dice.pick((1, 2, 2, 2, 4, 6, dice.up_to(40)))
    elif roll < 0.65:
        other = int(value * 3 * dice.random()) + dice.between(0, 20)
    elif roll < 0.8:
        other = int(f"{digits[:at]}{dice.between(0, 9)}{digits[at + 1 :]}")
    elif roll < 0.87:
        other = int(digits[:at] + digits[at : at + 2][::-1] + digits[at + 2 :])
    elif roll < 0.94:
        other = int(digits[:at] + digits[at + 1 :] or 0)
    else:
        other = int(f"{digits[:at]}{dice.between(0, 9)}{digits[at:]}"[:5])
    return other if 0 < other != value else value + 2


def _lookalike(dice: Dice, word: str) -> str:
    """Another real word: a letter or two away, or with one half in common."""
    for half in WORDS["second_half"]:
        if word.endswith(half) and len(word) > len(half) + 2 and dice.chance(0.7):
            if dice.chance(0.5):
                return dice.pick(WORDS["first_half"]) + half
            return word.removesuffix(half) + dice.pick(WORDS["second_half"])
    return dice.pick(_real_lookalikes(word) or WORDS["street"])


@cache
def _real_lookalikes(word: str) -> list[str]:
    if word not in names.well_known():
        return []
    found = process.extract(word, names.well_known_list(), scorer=OSA.distance, score_cutoff=2)
    return [other for other, *_ in found if not is_respelling(word.lower(), other.lower())]
