"""What one writer puts down of a building: fields left out, added, or got slightly wrong.

Matches and mismatches pass through here alike, so that no kind of noise hints at the label.
"""

from dataclasses import dataclass

import numpy as np

from address_er.generate import buildings, postcodes, towns
from address_er.generate.address import ABSENT, HIGHWAY, Address
from address_er.generate.columns import Columns, Mask, first_of, has, holds
from address_er.generate.dice import Dice, weighted
from address_er.generate.names import invent
from address_er.generate.towns import Town


@dataclass
class Scope(Columns):
    """Which of the fields after the first line a table has."""

    town: Mask
    region: Mask
    postcode: Mask


# A table's town, region and postcode, and how often it is met in Britain and elsewhere.
_SCOPES = {
    (True, True, True): (7, 9),
    (True, False, True): (8, 2),
    (True, True, False): (1, 4),
    (True, False, False): (2, 1),
    (False, False, True): (1, 2),
    (False, False, False): (1, 3),
}


def any_scope(dice: Dice, town: Town) -> Scope:
    british, other = (
        dice.pick(weighted(weights)) for weights in zip(*_SCOPES.values(), strict=True)
    )
    return Scope(*np.transpose(list(_SCOPES)))[np.where(town.within("GB"), british, other)]


def move_in(dice: Dice, address: Address, share: float = 1) -> None:
    """Give this share of the addresses a new flat or suite and a floor, or none."""
    rows = dice.chance(share)
    flats = np.where(address.town.within("CA", "AU", "NZ"), 0.45, 0.24)
    in_flat, on_floor = rows & dice.chance(flats) & address.street.present, rows & dice.chance(0.05)
    address.unit[rows], address.floor[rows] = "", ABSENT
    address.unit[in_flat] = buildings.unit(dice[in_flat])
    address.floor[on_floor] = dice[on_floor].up_to(30) - 1


def as_written(dice: Dice, building: Address, scope: Scope) -> Address:
    address = building.copy()
    move_in(dice, address, share=0.4)
    _premises(dice, address)
    _street(dice, address)
    _town(dice, address, scope)
    _postcode(dice, address)
    address.town_name[~scope.town] = ""
    address.region[~scope.region] = ""
    address.postcode[~scope.postcode] = ""
    return address


def _premises(dice: Dice, address: Address) -> None:
    british = address.town.british
    occupied = dice.chance(np.where(british, 0.16, 0.05))
    address.occupier[occupied] = buildings.occupier(dice, address, occupied)
    address.number.clear(dice.chance(np.where(british, 0.05, 0.012)))
    numbered, on_street = address.number.present, address.street.present
    address.house[numbered & dice.chance(0.45)] = ""
    address.box.clear(numbered & dice.chance(0.5))
    address.house[on_street & dice.chance(0.1)] = ""
    address.host[on_street & dice.chance(0.4)] = ""


def _street(dice: Dice, address: Address) -> None:
    street, british = address.street, address.town.british
    dropped = street.present & dice.chance(np.where(address.number.present, 0.004, 0.07))
    street.clear(dropped)
    address.via.clear(dropped | dice.chance(np.where(address.corner, 0.05, 0.45)))
    address.number.clear(dropped & ~british)
    ordinary = street.is_ordinary
    street.direction[(ordinary | (street.kind == HIGHWAY)) & dice.chance(0.05)] = ""
    untyped = ordinary & dice.chance(np.where(british, 0.012, 0.09))
    # No one writes S Street as S, which would make a town of the Karlov in 1500 S Karlov.
    street.type[holds(untyped, lambda name: len(name) > 1 or name.isdigit(), street.name)] = ""


def _town(dice: Dice, address: Address, scope: Scope) -> None:
    town, name, locality, roll = address.town, address.town_name, address.locality, dice.random()
    # With no postcode beside it, a locality can stand for its town only if it is a real one.
    local = (roll < 0.16) & has(locality)
    unplaced = local & ~scope.postcode
    local[unplaced] = towns.is_alias(town[unplaced], locality[unplaced])
    aliased, promoted, invented, posted, _ = first_of(
        (roll < 0.1) & (town.alias_count > 0),
        local,
        (roll > 0.16) & (roll < 0.175) & scope.postcode,
        (roll > 0.175) & (roll < 0.2) & town.within("GB"),
    )
    name[aliased] = towns.alias(dice[aliased], town[aliased])
    name[promoted], locality[promoted] = locality[promoted], ""
    name[invented] = invent(dice[invented], "{locality_name}")
    locality[posted], name[posted] = name[posted], towns.next_to(dice[posted], town[posted]).name

    dropped, renamed, _ = first_of(~scope.town | dice.chance(0.5), dice.chance(0.12))
    locality[dropped] = ""
    locality[renamed] = invent(dice[renamed], "{locality_name}")


def _postcode(dice: Dice, address: Address) -> None:
    town, postcode, roll = address.town, address.postcode, dice.random()
    moved, mistyped, halved, _ = first_of(
        roll < 0.03, roll < 0.04, (roll < 0.05) & town.within("GB")
    )
    postcode[moved] = postcodes.next_postcode(dice[moved], town[moved], postcode[moved])
    postcode[mistyped] = dice.each(postcodes.mistyped, postcode[mistyped])
    postcode[halved] = town.postcode[halved]
