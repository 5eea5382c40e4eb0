"""Invent buildings, as each country numbers and names them."""

import numpy as np

from address_er.generate import streets, towns
from address_er.generate.address import NAMED, SITE, Address, Box, Number
from address_er.generate.columns import Column, Mask, Texts, digits, first_of, has, where
from address_er.generate.dice import Dice
from address_er.generate.names import invent, mix
from address_er.generate.postcodes import full_postcode
from address_er.generate.towns import Town

# The share of buildings that have a name and no number.
_NUMBERLESS = {"US": 0.035, "CA": 0.035, "GB": 0.27, "IE": 0.3, "AU": 0.08, "NZ": 0.06}


def building(dice: Dice, town: Town) -> Address:
    address, british = Address.blank(town), town.british
    settle(dice, address, town)
    boxed = dice.chance(np.where(british, 0.008, 0.045))
    address.box[boxed] = _box(dice[boxed], town[boxed])
    address.street[~boxed] = streets.street(dice[~boxed], town[~boxed])

    site = address.street.kind == SITE
    set_back = site | (~boxed & british & dice.chance(0.04))
    on_any, on_named, _ = first_of(set_back & british & dice.chance(0.3), set_back)
    address.via[on_any] = streets.street(dice[on_any], town[on_any])
    address.via[on_named] = streets.named_street(dice[on_named], town[on_named])

    numberless = dice.chance(town.by_country(_NUMBERLESS) + 0.3 * site)
    _give_name_alone(dice, address, ~boxed & numberless, site)
    _give_number(dice, address, ~boxed & ~numberless, site)
    return address


def settle(dice: Dice, address: Address, town: Town) -> None:
    """Put each address in a town, with a postcode and perhaps a locality there."""
    address.town, address.town_name, address.region = town, town.name.copy(), town.region
    address.postcode = full_postcode(dice, town)
    local = ~town.within("US") | dice.chance(0.1)
    real, invented, none = first_of(local & (town.alias_count > 0) & dice.chance(0.55), local)
    address.locality[real] = towns.alias(dice[real], town[real])
    address.locality[invented] = invent(dice[invented], "{locality_name}")
    address.locality[none] = ""


def _give_name_alone(dice: Dice, address: Address, rows: Mask, site: Mask) -> None:
    town = address.town
    house, host, _ = first_of(rows & dice.chance(np.where(town.british, 0.38, 0.2)), rows)
    address.house[house] = invent(dice[house], "{house_name}")
    address.host[host] = occupier(dice, address, host)
    streetless, address.corner, _ = first_of(
        rows & dice.chance(town.by_country({"IE": 0.35}, 0.04)),
        rows & ~site & dice.chance(np.where(town.british, 0.02, 0.3)),
    )
    address.street.clear(streetless)
    address.via.clear(streetless)
    address.via[address.corner] = streets.named_street(dice[address.corner], town[address.corner])


def _give_number(dice: Dice, address: Address, rows: Mask, site: Mask) -> None:
    town, british = address.town, address.town.british
    address.number[rows] = _number(dice[rows], town[rows], site[rows])
    house = rows & dice.chance(np.where(british, 0.1, 0.025))
    address.house[house] = invent(dice[house], "{house_name}")
    host, centre, _ = first_of(
        rows & dice.chance(np.where(british, 0.3, 0.08)),
        rows & dice.chance(town.by_country({"GB": 0, "AU": 0.1, "NZ": 0.1}, 0.02)),
    )
    address.host[host] = occupier(dice, address, host)
    centres = {"{town} {site}": 1.0, "{proper_name} {site}": 1.0}
    address.host[centre] = mix(dice[centre], centres, town=town.name[centre])
    boxed = rows & ~british & dice.chance(0.03)
    address.box[boxed] = Box.of(dice[boxed].up_to(9999))


def occupier(dice: Dice, address: Address, rows: Mask) -> Texts:
    """A business or institution for each of these rows, often named after its street or town."""
    dice, street, locality = dice[rows], address.street[rows], address.locality[rows]
    place = where(has(locality) & dice.chance(0.5), locality, address.town_name[rows])
    road = street.name + where(has(street.type) & dice.chance(0.5), " " + street.type)
    nearby = where((street.kind == NAMED) & dice.chance(0.5), road, place)
    return invent(dice, "{occupier_name}", nearby=nearby)


def _box(dice: Dice, town: Town) -> Box:
    rural = town.american & dice.chance(0.25)
    number = np.where(rural, dice.up_to(400), dice.between(1, 9) * dice.up_to(5000))
    return Box.of(number, route=rural * dice.up_to(12))


def _number(dice: Dice, town: Town, site: Mask) -> Number:
    american, region, roll = town.american, town.region, dice.random()
    highest = np.where(
        american,
        dice.pick((20, 99, 999, 999, 3000, 5000, 9999, 9999, 15000, 45000)),
        dice.pick((9, 20, 50, 99, 99, 250, 400, 1200)),
    )
    low = dice.between(1, highest)
    rounded = american & dice.chance(0.18)
    low[rounded] = np.maximum(low[rounded] // 100 * 100 + dice[rounded].pick((0, 0, 1)), 1)
    low[site] = dice[site].up_to(90)

    hyphenated, ranged, lettered, halved, gridded, lot, _ = first_of(
        town.hyphenates & dice.chance(np.where(region == "NY", 0.9, 0.5)),
        roll < np.where(american, 0.07, 0.13),
        roll < np.where(american, 0.09, 0.19),
        american & (roll < 0.1),
        (region == "WI") & (roll > 0.7),
        town.within("AU", "NZ") & (roll > 0.95),
    )
    number = Number.of(low)
    block = dice[hyphenated].between(1, dice[hyphenated].pick((30, 60, 110, 260)))
    number[hyphenated] = Number.of(dice[hyphenated].between(1, 99), prefix=digits(block) + "-")
    number.high[ranged] = low[ranged] + _width_of_range(dice[ranged])
    number.suffix[lettered] = dice[lettered].pick("AAAABBCD")
    number.suffix[halved] = "1/2"
    square = invent(dice[gridded], "{N|S}{10..140} W")
    number[gridded] = Number.of(dice[gridded].between(1000, 39000), prefix=square)
    number.prefix[lot] = "Lot "
    return number


def _width_of_range(dice: Dice) -> Column:
    one_side = dice.either(2, 2, 2, 4, 4, 6, 8, 10, 12, 20, 2 * dice.up_to(45))
    return np.where(dice.chance(0.2), dice.pick((1, 1, 2, 3, 5)), one_side)


def unit(dice: Dice) -> Texts:
    roll = dice.random()
    _, by_floor, lettered = first_of(roll < 0.45, roll < 0.75)
    label = digits(np.where(by_floor, _room_on_floor(dice), dice.up_to(60)))
    letter, count = dice[lettered].pick("AABBCCDEFGHNSW"), digits(dice[lettered].up_to(250))
    label[lettered] = dice[lettered].either(letter, letter, count + letter, letter + count)
    return label


def _room_on_floor(dice: Dice) -> Column:
    room = 10 * dice.between(0, 3) + dice.either(0, dice.between(0, 9))
    return np.asarray(100 * dice.up_to(25) + room)
