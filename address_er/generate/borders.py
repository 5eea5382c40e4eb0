"""Whether what two writers put down shows two addresses to be in two states or two countries."""

from functools import cache
from typing import NamedTuple

import numpy as np

from address_er.generate.address import Address
from address_er.generate.columns import Mask, Texts, has, holds, where
from address_er.generate.towns import atlas


class Told(NamedTuple):
    """What an address gives away of its whereabouts, its town's name aside. Blank for nothing."""

    country: Texts
    state: Texts


def across_a_border(a: Address, b: Address) -> Mask:
    ours, theirs = _told(a), _told(b)
    # Belfast is in Ireland to some writers, and in the UK to others.
    abroad = (a.town.country != b.town.country) & ~(a.town.british & b.town.british)
    told = abroad & has(ours.country) & has(theirs.country)
    told |= has(ours.state) & has(theirs.state) & (ours.state != theirs.state)
    return np.asarray(told | _is_not_in(a, b, theirs, abroad) | _is_not_in(b, a, ours, abroad))


def _told(address: Address) -> Told:
    town, stated, coded = address.town, has(address.region), has(address.postcode)
    # An Australian or New Zealand postcode looks like a ZIP code that has lost its zero.
    country = where(
        has(address.country) | stated | (coded & ~town.within("AU", "NZ")), town.country
    )
    by_code = where(coded & town.american, town.region)
    return Told(country, where(stated & town.within("US", "CA", "AU"), address.region, by_code))


def _is_not_in(named: Address, other: Address, told: Told, abroad: Mask) -> Mask:
    """Whether the state or country that the other side gives has no town of this side's name."""
    elsewhere = (abroad & has(told.country)) | (has(told.state) & (told.state != named.town.region))
    rows = elsewhere & has(named.town_name) & (named.town_name != other.town_name)
    return holds(rows, lambda *place: place not in _bearers(), named.town_name, *told)


@cache
def _bearers() -> frozenset[tuple[str, str, str]]:
    known = atlas()
    towns = set(zip(known.name, known.country, known.region, strict=True))
    return frozenset(towns | {(name, country, "") for name, country, _ in towns})
