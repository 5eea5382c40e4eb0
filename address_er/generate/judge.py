"""The matching policy: how likely two written addresses are to be one building, and why.

It sees only the fields that were written, as the network will. A chance between 0.1 and 0.9
marks a pair that the text cannot settle, and says which way it leans.
"""

from typing import NamedTuple

from rapidfuzz.distance import OSA

from address_er.generate.address import FINE_POSTCODES, Address, Number, Street
from address_er.generate.names import WORDS
from address_er.generate.towns import distance_km
from address_er.text.likeness import is_respelling

# Towns whose centres are closer than this run into each other.
ADJOINING_KM = 7
_PLAIN_NAMES = frozenset(WORDS["plain_occupier"])


class Finding(NamedTuple):
    chance: float
    reason: str


class Judgement(NamedTuple):
    reason: str
    unit: float  # that the flats or suites agree, whether or not the buildings do
    building: float
    street: float
    town: float


AGREES = Finding(1, "")


def judge(a: Address, b: Address) -> Judgement:
    place = _place(a, b)
    street = _street(a.street, b.street) if a.street and b.street else None
    if a.corner and b.corner and a.street and a.via and b.street and b.via:
        street = _corner((a.street, a.via), (b.street, b.via))
    premises = _premises(a, b, street)
    building = place if place.chance == 0 or place.chance < premises.chance else premises
    same_street = street.chance if street else 0.3
    located = (a.town_name and b.town_name) or (a.postcode and b.postcode) or _cross_located(a, b)
    one_town = place.chance > 0 and (a.town.name == b.town.name or place.chance > 0.5)
    return Judgement(
        reason=building.reason,
        unit=_unit(a, b),
        building=building.chance,
        street=max(min(place.chance, same_street), building.chance if street is None else 0),
        town=0 if place.chance == 0 else 1 if located and one_town else 0.4,
    )


def _cross_located(a: Address, b: Address) -> bool:
    """Whether one side's town can be checked against the other's postcode."""
    crossed = (a.town_name and b.postcode) or (a.postcode and b.town_name)
    return bool(crossed) and {a.town.country, b.town.country} <= {"US", "GB"}


def _place(a: Address, b: Address) -> Finding:
    postcodes_differ = bool(a.postcode and b.postcode) and not (
        a.postcode.startswith(b.postcode) or b.postcode.startswith(a.postcode)
    )
    names_a, names_b = {a.town_name, a.locality} - {""}, {b.town_name, b.locality} - {""}
    names_differ = bool(names_a and names_b) and not names_a & names_b
    if a.town is b.town:
        if not postcodes_differ:
            return AGREES
        return Finding(0.8 if names_differ else 0.96, "postcode_differs")

    distance = distance_km(a.town, b.town)
    british = a.town.country == "GB"
    if a.town.name == b.town.name and distance < 5 * ADJOINING_KM:
        if not postcodes_differ:
            return AGREES
        if british and OSA.distance(a.postcode, b.postcode) > 1:
            return Finding(0.03 if names_differ else 0.2, "place_uncertain")
        return Finding(0.8 if names_differ else 0.96, "postcode_differs")
    if distance < ADJOINING_KM:
        if not postcodes_differ:
            return AGREES
        return Finding(0 if british else 0.4, "place_differs" if british else "place_uncertain")

    regions_differ = a.region and b.region and a.region != b.region and not british
    told_apart = _cross_located(a, b) and distance > (60 if british else 20)
    if postcodes_differ or names_differ or regions_differ or told_apart:
        return Finding(0, "place_differs")
    return AGREES


def _street(a: Street, b: Street) -> Finding:
    if not _same_name(a.name, b.name) or (a.kind == "highway") != (b.kind == "highway"):
        return Finding(0, "street_differs")
    if a.direction and b.direction and a.direction != b.direction:
        return Finding(0, "direction_differs")
    if a.type and b.type and a.type != b.type:
        if "grid" in (a.kind, b.kind):
            return Finding(0, "direction_differs")
        # 46th Street and 46th Place are neighbours. Oak Avenue for Oak Street is as often a slip.
        return Finding(0.2 if a.name[0].isdigit() else 0.58, "street_type_differs")
    if a.direction != b.direction:
        return Finding(0.95, "direction_on_one_side")
    return AGREES


def _corner(a: tuple[Street, Street], b: tuple[Street, Street]) -> Finding:
    found = max(min(map(_street, a, order)) for order in (b, b[::-1]))
    return Finding(0.8, "same_corner") if found.chance > 0.5 else found


def _same_name(a: str, b: str) -> bool:
    return a == b or (a[:2] == b[:2] and a.isalpha() and is_respelling(a.lower(), b.lower()))


def _premises(a: Address, b: Address, street: Finding | None) -> Finding:
    both_postcodes = bool(a.postcode and b.postcode)
    fine = both_postcodes and a.town.country in FINE_POSTCODES and " " in a.postcode + b.postcode
    one_postcode = fine and a.postcode == b.postcode
    two_postcodes = both_postcodes and a.postcode != b.postcode
    if street and street.reason == "direction_on_one_side" and two_postcodes:
        street = Finding(0.55, street.reason)
    if street and street.reason == "street_type_differs":
        if two_postcodes:
            street = Finding(0.02, street.reason)
        elif one_postcode:
            street = Finding(0.8, street.reason)
        elif "GB" in (
            a.town.country,
            b.town.country,
        ):  # where Oak Close is often a turning off Oak Road
            street = Finding(0.3, street.reason)
    # A site and its road, which one of the two writers gave alone.
    shares_road = a.street and b.street and (a.via == b.street or b.via == a.street)
    shares_road = shares_road and not (a.corner and a.via and b.via)

    if a.number and b.number and not shares_road:
        if street is None and not one_postcode:
            return Finding(0.2 if a.number == b.number else 0, "too_vague")
        number = _number(a.number, b.number)
        if street and street.chance == 0:
            # A full postcode seldom covers both Denby Road and Denby High Road.
            renamed = one_postcode and number.chance == 1 and _one_word_more(a.street, b.street)
            return Finding(0.7, "same_postcode") if renamed else street
        return street if street and street.chance < number.chance else number
    if a.box and b.box:
        return Finding(1, "same_box") if a.box == b.box else Finding(0, "box_differs")
    if (a.box and not a.street) or (b.box and not b.street):
        return Finding(0.03, "box_differs")
    found = _unnumbered(a, b, AGREES if shares_road else street, one_postcode)
    if a.number and b.number and found.reason != "same_name":  # one in a parade, one on its road
        agree = _number(a.number, b.number).chance == 1
        return found if agree else min(found, Finding(0.4, "number_differs"))
    return found


def _one_word_more(a: Street | None, b: Street | None) -> bool:
    shorter, longer = sorted((street.name if street else "" for street in (a, b)), key=len)
    return bool(shorter) and longer.startswith(f"{shorter} ")


def _number(a: Number, b: Number) -> Finding:
    low, high = max(a.low, b.low), min(a.high or a.low, b.high or b.low)
    if low > high or a.prefix != b.prefix:
        return Finding(0, "number_differs")
    if not (a.high or b.high):
        if a.suffix == b.suffix:
            return Finding(1, "same_number_and_street")
        return Finding(0.42 if a.suffix and b.suffix else 0.6, "letter_differs")
    if a == b:
        return Finding(1, "same_number_and_street")
    both_sides = any(number.high and (number.high - number.low) % 2 for number in (a, b))
    if both_sides or (a.low - b.low) % 2 == 0:
        return Finding(1, "number_in_range")
    return Finding(0.15, "other_side_of_street")


def _unnumbered(a: Address, b: Address, street: Finding | None, one_postcode: bool) -> Finding:
    """One side at least has no number, so names and postcodes must settle it."""
    if a.house and b.house and a.house != b.house:
        return street if street and street.chance == 0 else Finding(0, "name_differs")
    names_a, names_b = ({x.house, x.host, x.occupier} - {""} for x in (a, b))
    shared = names_a & names_b
    same_street = street is not None and street.chance > 0.5
    if same_street and a.street and b.street and a.street.kind == b.street.kind == "site":
        shared |= {a.street.name}
    both_postcodes = bool(a.postcode and b.postcode)

    if one_postcode:
        if shared:
            return Finding(1, "same_name")
        if not same_street:
            return Finding(0.68, "same_postcode")
        if names_a and names_b:
            return Finding(0.72, "occupier_differs")
        return Finding(0.82, "same_street_and_postcode")
    if street and not same_street:
        return Finding(0, street.reason)
    if shared - _PLAIN_NAMES:
        if same_street or (both_postcodes and a.postcode == b.postcode):
            return Finding(1, "same_name")
        return Finding(0.3, "postcode_differs") if both_postcodes else Finding(0.6, "too_vague")
    if both_postcodes and a.postcode != b.postcode and " " in a.postcode and " " in b.postcode:
        slip = same_street and (shared or OSA.distance(a.postcode, b.postcode) == 1)
        return Finding(0.35 if slip else 0.03, "postcode_differs")
    if shared and same_street:
        return Finding(0.75, "too_vague")
    if names_a and names_b and not shared:
        return Finding(0.05, "name_differs")
    if street and street.reason == "same_corner":
        return street
    if same_street and both_postcodes and a.postcode == b.postcode and not (a.number or b.number):
        return Finding(0.6, "too_vague")
    return Finding(0.2, "too_vague")


def _unit(a: Address, b: Address) -> float:
    floors = a.floor is not None and b.floor is not None
    if (a.unit and b.unit and a.unit != b.unit) or (floors and a.floor != b.floor):
        return 0
    if a.unit or b.unit:
        return 1 if a.unit == b.unit else 0.4
    return 1 if a.floor == b.floor else 0.4
