"""Real towns and their postcodes."""

import re
from functools import cache
from itertools import compress
from math import cos, hypot, radians

import pyarrow as pa
import pyarrow.parquet as pq

from address_er.generate.address import Town
from address_er.generate.names import FILES, Dice, locality
from address_er.text.gazetteer import hyphenates, to_points

# How often each country is drawn.
COUNTRIES = ("US",) * 20 + ("GB",) * 15 + ("CA",) * 6 + ("AU",) * 6 + ("NZ",) * 2 + ("IE",) * 2
# Postcodes where fewer people live are drawn once, and the others this many times.
URBAN_POPULATION, URBAN_WEIGHT = 50_000, 4
# Few postcodes have hyphenated house numbers, but a network must see them often.
HYPHENATING_WEIGHT = 40
KM_PER_DEGREE = 111

BRITISH_LETTERS = "ABDEFGHJLNPQRSTUWXYZ"
CANADIAN_LETTERS = "ABCEGHJKLMNPRSTVWXYZ"
IRISH_LETTERS = "ACDEFHKNPRTVWXY"


@cache
def all_towns() -> list[Town]:
    table = pq.ParquetFile(pa.BufferReader((FILES / "towns.parquet").read_bytes())).read()
    return list(map(Town, *(table[field].to_pylist() for field in Town._fields)))


@cache
def hyphenating_postcodes() -> frozenset[str]:
    towns = all_towns()
    found = hyphenates(to_points([town.lat for town in towns], [town.lon for town in towns]))
    return frozenset(town.postcode for town in compress(towns, found))


@cache
def _by_country() -> dict[str, list[Town]]:
    towns: dict[str, list[Town]] = {}
    for town in all_towns():
        weight = URBAN_WEIGHT if town.population > URBAN_POPULATION else 1
        weight = HYPHENATING_WEIGHT if town.postcode in hyphenating_postcodes() else weight
        towns.setdefault(town.country, []).extend([town] * weight)
    return towns


@cache
def _by_name() -> dict[str, list[Town]]:
    towns: dict[str, list[Town]] = {}
    for town in all_towns():
        towns.setdefault(town.name, []).append(town)
    return towns


def any_town(dice: Dice, country: str = "") -> Town:
    return dice.pick(_by_country()[country or dice.pick(COUNTRIES)])


def namesake(dice: Dice, town: Town) -> Town:
    """Another postcode of this town, or a town of the same name elsewhere."""
    return dice.pick(_by_name().get(town.name, [town]))


def next_to(dice: Dice, town: Town) -> Town:
    return all_towns()[dice.pick(town.near)]


def in_same_area(dice: Dice, town: Town) -> Town:
    """An invented British town, some way off, whose postcodes start with the same letters."""
    area = re.sub(r"\d.*", "", town.postcode)
    district = f"{area}{dice.up_to(30)}"
    return town._replace(
        name=locality(dice),
        postcode=district if district != town.postcode else f"{area}31",
        lat=town.lat + 15 / KM_PER_DEGREE,
        aliases=[],
    )


def distance_km(a: Town, b: Town) -> float:
    return KM_PER_DEGREE * hypot(a.lat - b.lat, (a.lon - b.lon) * cos(radians(a.lat)))


def full_postcode(dice: Dice, town: Town) -> str:
    """The town's real postcode, with an invented second half where the country has one."""
    digit = dice.between(0, 9)
    match town.country:
        case "GB":
            end = f"{digit}{dice.pick(BRITISH_LETTERS)}{dice.pick(BRITISH_LETTERS)}"
        case "CA":
            end = f"{digit}{dice.pick(CANADIAN_LETTERS)}{dice.between(0, 9)}"
        case "IE":
            end = dice.pick(IRISH_LETTERS) + dice.pick(IRISH_LETTERS + "0123456789")
            end += f"{digit}{dice.pick(IRISH_LETTERS + '0123456789')}"
        case _:
            return town.postcode
    return f"{town.postcode} {end}"


def next_postcode(dice: Dice, town: Town, postcode: str) -> str:
    """The postcode of a building a little further on."""
    if " " not in postcode:
        return next_to(dice, town).postcode
    fresh = full_postcode(dice, town)
    kept = dice.pick((-1, -1, -2, -2, -3))
    return postcode[:kept] + fresh[kept:]
