"""What one writer puts down of a building: fields left out, added, or got slightly wrong.

Matches and mismatches pass through here alike, so that no kind of noise hints at the label.
"""

from typing import NamedTuple

from address_er.generate import buildings, names, towns
from address_er.generate.address import Address
from address_er.generate.names import Dice


class Scope(NamedTuple):
    """Which of the fields after the first line a table has."""

    town: bool
    region: bool
    postcode: bool


_ALL, _NO_REGION, _NO_POSTCODE = (
    Scope(True, True, True),
    Scope(True, False, True),
    Scope(True, True, False),
)
_TOWN, _POSTCODE, _NONE = (
    Scope(True, False, False),
    Scope(False, False, True),
    Scope(False, False, False),
)
_BRITISH = (*[_ALL] * 7, *[_NO_REGION] * 8, _NO_POSTCODE, _TOWN, _TOWN, _POSTCODE, _NONE)
_OTHER = (
    *[_ALL] * 9,
    *[_NO_REGION] * 2,
    *[_NO_POSTCODE] * 4,
    _TOWN,
    *[_POSTCODE] * 2,
    *[_NONE] * 3,
)


def any_scope(dice: Dice, country: str) -> Scope:
    return dice.pick(_BRITISH if country == "GB" else _OTHER)


def move_in(dice: Dice, address: Address) -> None:
    """Give the address a flat or suite and a floor, or none."""
    share = 0.45 if address.town.country in ("CA", "AU", "NZ") else 0.24
    address.unit = buildings.unit(dice) if dice.chance(share) and address.street else ""
    address.floor = dice.up_to(30) - 1 if dice.chance(0.05) else None


def as_written(dice: Dice, building: Address, scope: Scope) -> Address:
    address = building.copy()
    _premises(dice, address)
    _place(dice, address, scope)
    return address


def _premises(dice: Dice, address: Address) -> None:
    british = address.town.country in ("GB", "IE")
    if dice.chance(0.4):
        move_in(dice, address)
    if dice.chance(0.16 if british else 0.05):
        address.occupier = names.occupier(dice, buildings.surroundings(address))
    if address.number and dice.chance(0.05 if british else 0.012):
        address.number = None
    elif address.number:
        address.house *= dice.chance(0.55)
        address.box = address.box if dice.chance(0.5) else None
    if address.street:
        address.house *= dice.chance(0.9)
        address.host *= dice.chance(0.6)
    if address.via and dice.chance(0.05 if address.corner else 0.45):
        address.via = None

    street = address.street
    if street is None:
        return
    if dice.chance(0.07 if address.number is None else 0.004):
        address.street = address.via = None
        address.number = address.number if british else None
    elif street.kind in ("named", "numbered", "highway"):
        if street.direction and dice.chance(0.05):
            street = street._replace(direction="")
        if street.kind != "highway" and dice.chance(0.012 if british else 0.09):
            street = street._replace(type="")
        address.street = street


def _place(dice: Dice, address: Address, scope: Scope) -> None:
    town = address.town
    roll = dice.random()
    if roll < 0.1 and town.aliases:
        address.town_name = dice.pick(town.aliases)
    elif roll < 0.16 and address.locality and (scope.postcode or address.locality in town.aliases):
        address.town_name, address.locality = address.locality, ""
    elif 0.16 < roll < 0.175 and scope.postcode:
        address.town_name = names.locality(dice)
    elif 0.175 < roll < 0.2 and town.country == "GB":
        address.locality, address.town_name = address.town_name, towns.next_to(dice, town).name
    if not (scope.town and dice.chance(0.5)):
        address.locality = ""
    elif dice.chance(0.12):
        address.locality = names.locality(dice)

    roll = dice.random()
    if roll < 0.03:
        address.postcode = towns.next_postcode(dice, town, address.postcode)
    elif roll < 0.04:
        address.postcode = _mistyped(dice, address.postcode)
    elif roll < 0.05 and town.country == "GB":
        address.postcode = town.postcode
    address.town_name *= scope.town
    address.region *= scope.region
    address.postcode *= scope.postcode


def _mistyped(dice: Dice, postcode: str) -> str:
    at = dice.pick([at for at, letter in enumerate(postcode) if letter.isdigit()])
    if postcode[at : at + 2].isdigit() and dice.chance(0.5):
        return postcode[:at] + postcode[at : at + 2][::-1] + postcode[at + 2 :]
    return f"{postcode[:at]}{dice.between(0, 9)}{postcode[at + 1 :]}"
