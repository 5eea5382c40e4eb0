"""The matching policy: how likely two written addresses are to be one building, and why.

It sees only the fields that were written, as the network will. A chance between 0.1 and 0.9
marks a pair that the text cannot settle, and says which way it leans.
"""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from address_er.generate.address import ABSENT, GRID, HIGHWAY, SITE, Address, Number, Street
from address_er.generate.columns import Column, Mask, Texts, has, holds, starts_with_digit
from address_er.generate.findings import AGREES, UNKNOWN, Finding, decide, stronger, weaker
from address_er.generate.names import WORDS
from address_er.generate.postcodes import FINE_POSTCODES
from address_er.generate.towns import distance_km, without_side
from address_er.text.likeness import is_respelling

# Towns whose centres are closer than this run into each other.
ADJOINING_KM = 7
_PLAIN_NAMES = frozenset(WORDS["plain_occupier"])


class Judgement(NamedTuple):
    reason: Texts
    unit: Column  # that the flats or suites agree, whether or not the buildings do
    building: Column
    street: Column
    town: Column


class Postcodes(NamedTuple):
    """How the postcodes of a pair compare. Each is false unless both were written."""

    both: Mask
    equal: Mask
    unequal: Mask
    apart: Mask  # they are unequal, and neither is the first half of the other
    one: Mask  # they are equal, and cover a handful of buildings


def judge(a: Address, b: Address) -> Judgement:
    postcodes, crossed = _postcodes(a, b), _cross_located(a, b)
    place, street = _place(a, b, postcodes, crossed), _street(a.street, b.street)
    corners = a.corner & b.corner & a.via.present & b.via.present
    street.chance[corners], street.reason[corners] = _corner(a[corners], b[corners])
    premises = _premises(a, b, _in_light_of_postcodes(a, b, street, postcodes), postcodes)
    elsewhere = place.chance == 0
    building = decide((elsewhere | (place.chance < premises.chance), *place), otherwise=premises)

    located = (has(a.town_name) & has(b.town_name)) | postcodes.both | crossed
    one_town = (a.town.name == b.town.name) | (place.chance > 0.5)
    return Judgement(
        reason=building.reason,
        unit=_unit(a, b),
        building=building.chance,
        street=np.where(
            np.isnan(street.chance),
            np.maximum(np.minimum(place.chance, 0.3), building.chance),
            np.minimum(place.chance, street.chance),
        ),
        town=np.select([elsewhere, located & one_town], [0, 1], 0.4),
    )


def _postcodes(a: Address, b: Address) -> Postcodes:
    both = has(a.postcode) & has(b.postcode)
    equal = both & (a.postcode == b.postcode)
    one = holds(equal & a.town.within(*FINE_POSTCODES), _is_full, a.postcode)
    apart = holds(both & ~equal, lambda x, y: x[: len(y)] != y[: len(x)], a.postcode, b.postcode)
    return Postcodes(both, equal, both & ~equal, apart, one)


def _is_full(postcode: str) -> bool:
    return " " in postcode


def _cross_located(a: Address, b: Address) -> Mask:
    """Whether one side's town can be checked against the other's postcode."""
    crossed = (has(a.town_name) & has(b.postcode)) | (has(a.postcode) & has(b.town_name))
    return crossed & a.town.within("US", "GB") & b.town.within("US", "GB")


def _place(a: Address, b: Address, postcodes: Postcodes, crossed: Mask) -> Finding:
    codes, codes_differ, british = (a.postcode, b.postcode), postcodes.apart, a.town.within("GB")
    named, shared = _names((a.town_name, a.locality), (b.town_name, b.locality))
    names_differ = named & ~np.any(shared, axis=0)
    regions_differ = has(a.region) & has(b.region) & (a.region != b.region) & ~british

    distance = distance_km(a.town, b.town)
    one_name = (a.town.name == b.town.name) & (distance < 5 * ADJOINING_KM)
    adjoining = distance < ADJOINING_KM
    two_districts = (a.town.row != b.town.row) | (a.town.invented != b.town.invented)
    across_town = holds(british & one_name & two_districts & codes_differ, _beyond_a_slip, *codes)
    # A name with no state beside it may be any of its bearers.
    stated = (has(a.region) & has(b.postcode)) | (has(a.postcode) & has(b.region))
    told_apart = crossed & (distance > np.where(british, 60, 20))
    told_apart &= (a.town_name != b.town_name) | (stated & ~british)
    two_names = has(a.town_name) & has(b.town_name) & (a.town_name != b.town_name)
    opposed = holds(two_names & ~postcodes.equal, _are_two_sides, a.town_name, b.town_name)
    return decide(
        # Kansas City is two towns. British and Irish counties are too often given loosely.
        (regions_differ & ~postcodes.equal & a.town.within("US", "CA", "AU"), 0, "place_differs"),
        (opposed, 0.03, "place_differs"),
        ((one_name | adjoining) & ~codes_differ, *AGREES),
        (across_town & names_differ, 0.03, "place_uncertain"),
        (across_town, 0.2, "place_uncertain"),
        (one_name & names_differ, 0.8, "postcode_differs"),
        (one_name, 0.96, "postcode_differs"),
        (adjoining & ~british, 0.4, "place_uncertain"),
        (codes_differ | names_differ | regions_differ | told_apart, 0, "place_differs"),
        otherwise=AGREES,
    )


def _are_two_sides(a: str, b: str) -> bool:
    """As East Orange and West Orange are."""
    return a != without_side(a) == without_side(b) != b


def _beyond_a_slip(a: str, b: str) -> bool:
    return OSA.distance(a, b) > 1


def _names(ours: tuple[Texts, ...], theirs: tuple[Texts, ...]) -> tuple[Mask, list[Mask]]:
    """Whether both sides have a name, and for each of ours, whether it is among theirs."""
    given = [has(name) for name in ours]
    shared = [
        rows & np.any([name == other for other in theirs], axis=0)
        for name, rows in zip(ours, given, strict=True)
    ]
    return np.any(given, axis=0) & np.any([has(name) for name in theirs], axis=0), shared


def _street(a: Street, b: Street) -> Finding:
    both, unequal = a.present & b.present, a.name != b.name
    names_differ = unequal & ~holds(both & unequal, _is_respelt, a.name, b.name)
    directions_differ = a.direction != b.direction
    types_differ = has(a.type) & has(b.type) & (a.type != b.type)
    return decide(
        (~both, *UNKNOWN),
        (names_differ | ((a.kind == HIGHWAY) != (b.kind == HIGHWAY)), 0, "street_differs"),
        (directions_differ & has(a.direction) & has(b.direction), 0, "direction_differs"),
        (types_differ & ((a.kind == GRID) | (b.kind == GRID)), 0, "direction_differs"),
        # 46th Street and 46th Place are neighbours. Oak Avenue for Oak Street is as often a slip.
        (holds(types_differ, starts_with_digit, a.name), 0.2, "street_type_differs"),
        (types_differ, 0.58, "street_type_differs"),
        (directions_differ, 0.95, "direction_on_one_side"),
        otherwise=AGREES,
    )


def _is_respelt(a: str, b: str) -> bool:
    return a[:2] == b[:2] and a.isalpha() and is_respelling(a.lower(), b.lower())


def _corner(a: Address, b: Address) -> Finding:
    straight = weaker(_street(a.street, b.street), _street(a.via, b.via))
    turned = weaker(_street(a.street, b.via), _street(a.via, b.street))
    found = stronger(straight, turned)
    return decide((found.chance > 0.5, 0.8, "same_corner"), otherwise=found)


def _in_light_of_postcodes(
    a: Address, b: Address, street: Finding, postcodes: Postcodes
) -> Finding:
    one_sided = street.reason == "direction_on_one_side"
    retyped = street.reason == "street_type_differs"
    return decide(
        (one_sided & postcodes.unequal, 0.55, street.reason),
        (retyped & postcodes.unequal, 0.02, street.reason),
        (retyped & postcodes.one, 0.8, street.reason),
        # In Britain, Oak Close is often a turning off Oak Road.
        (retyped & (a.town.within("GB") | b.town.within("GB")), 0.3, street.reason),
        otherwise=street,
    )


def _premises(a: Address, b: Address, street: Finding, postcodes: Postcodes) -> Finding:
    streetless, other_street = np.isnan(street.chance), street.chance == 0
    # A site and its road, which one of the two writers gave alone.
    shares_road = ~streetless & (a.via.equals(b.street) | b.via.equals(a.street))
    shares_road &= ~(a.corner & a.via.present & b.via.present)
    numbers, number = a.number.present & b.number.present, _number(a.number, b.number)
    by_number, boxes = numbers & ~shares_road, a.box.present & b.box.present
    vague = by_number & streetless & ~postcodes.one
    # A full postcode seldom covers both Denby Road and Denby High Road.
    renamed = by_number & other_street & postcodes.one & (number.chance == 1)
    renamed = holds(renamed, _one_word_more, a.street.name, b.street.name)
    one_box = boxes & a.box.equals(b.box)
    box_alone = (a.box.present & ~a.street.present) | (b.box.present & ~b.street.present)
    by_name = _unnumbered(a, b, decide((shares_road, *AGREES), otherwise=street), postcodes)
    # One number is in a parade, and the other on its road.
    renumbered = numbers & (number.chance < 1) & (by_name.reason != "same_name")
    return decide(
        (vague & a.number.equals(b.number), 0.2, "too_vague"),
        (vague, 0, "too_vague"),
        (renamed, 0.7, "same_postcode"),
        (by_number & (other_street | (street.chance < number.chance)), *street),
        (by_number, *number),
        # Each post office numbers its boxes from 1, and a city has many.
        (one_box & postcodes.apart, 0.25, "postcode_differs"),
        (one_box, 1, "same_box"),
        (boxes, 0, "box_differs"),
        (box_alone, 0.03, "box_differs"),
        (renumbered & (by_name.chance > 0.4), 0.4, "number_differs"),
        otherwise=by_name,
    )


def _one_word_more(a: str, b: str) -> bool:
    return a.startswith(f"{b} ") or b.startswith(f"{a} ")


def _number(a: Number, b: Number) -> Finding:
    a_end, b_end = (np.where(x.high > 0, x.high, x.low) for x in (a, b))
    apart = np.maximum(a.low, b.low) > np.minimum(a_end, b_end)
    single = (a.high == 0) & (b.high == 0)
    both_sides = ((a_end - a.low) % 2 == 1) | ((b_end - b.low) % 2 == 1)
    return decide(
        (apart | (a.prefix != b.prefix), 0, "number_differs"),
        (a.equals(b), 1, "same_number_and_street"),
        (single & has(a.suffix) & has(b.suffix), 0.42, "letter_differs"),
        (single, 0.6, "letter_differs"),
        (both_sides | ((a.low - b.low) % 2 == 0), 1, "number_in_range"),
        otherwise=(0.15, "other_side_of_street"),
    )


def _unnumbered(a: Address, b: Address, street: Finding, postcodes: Postcodes) -> Finding:
    """Where one side at least has no number, names and postcodes must settle it."""
    two_houses = has(a.house) & has(b.house) & (a.house != b.house)
    same_street, codes = street.chance > 0.5, (a.postcode, b.postcode)
    ours = (a.house, a.host, a.occupier)
    named, in_common = _names(ours, (b.house, b.host, b.occupier))
    one_site = same_street & (a.street.kind == SITE) & (b.street.kind == SITE)
    shared, distinctive = np.zeros_like(named), np.zeros_like(named)
    for name, rows in zip((*ours, a.street.name), (*in_common, one_site), strict=True):
        shared |= rows
        distinctive |= holds(rows, lambda text: text not in _PLAIN_NAMES, name)
    two_full = holds(postcodes.unequal, lambda x, y: _is_full(x) and _is_full(y), *codes)
    slip = two_full & same_street & ~holds(two_full & ~shared, _beyond_a_slip, *codes)
    numberless = ~a.number.present & ~b.number.present
    return decide(
        (two_houses & (street.chance == 0), *street),
        (two_houses, 0, "name_differs"),
        (postcodes.one & shared, 1, "same_name"),
        (postcodes.one & ~same_street, 0.68, "same_postcode"),
        (postcodes.one & named, 0.72, "occupier_differs"),
        (postcodes.one, 0.82, "same_street_and_postcode"),
        (street.chance <= 0.5, 0, street.reason),
        (distinctive & (same_street | postcodes.equal), 1, "same_name"),
        (distinctive & postcodes.both, 0.3, "postcode_differs"),
        (distinctive, 0.6, "too_vague"),
        (slip, 0.35, "postcode_differs"),
        (two_full, 0.03, "postcode_differs"),
        (shared & same_street, 0.75, "too_vague"),
        (named & ~shared, 0.05, "name_differs"),
        (street.reason == "same_corner", *street),
        (same_street & postcodes.equal & numberless, 0.6, "too_vague"),
        otherwise=(0.2, "too_vague"),
    )


def _unit(a: Address, b: Address) -> Column:
    in_a, in_b, one_unit, one_floor = has(a.unit), has(b.unit), a.unit == b.unit, a.floor == b.floor
    differ = (in_a & in_b & ~one_unit) | ((a.floor != ABSENT) & (b.floor != ABSENT) & ~one_floor)
    return np.select([differ, np.where(in_a | in_b, one_unit, one_floor)], [0, 1], 0.4)
