"""Real towns and their postcodes."""

from functools import cache
from math import cos, hypot, radians

import pyarrow as pa
import pyarrow.parquet as pq

from address_er.generate.address import Town
from address_er.generate.names import FILES, Dice

# How often each country is drawn.
COUNTRIES = ("US",) * 21 + ("GB",) * 17 + ("CA",) * 4 + ("AU",) * 4 + ("NZ",) * 2 + ("IE",) * 2
# Postcodes where fewer people live are drawn once, and the others this many times.
URBAN_POPULATION, URBAN_WEIGHT = 50_000, 4
KM_PER_DEGREE = 111

BRITISH_LETTERS = "ABDEFGHJLNPQRSTUWXYZ"
CANADIAN_LETTERS = "ABCEGHJKLMNPRSTVWXYZ"
IRISH_LETTERS = "ACDEFHKNPRTVWXY"


@cache
def all_towns() -> list[Town]:
    table = pq.ParquetFile(pa.BufferReader((FILES / "towns.parquet").read_bytes())).read()
    return list(map(Town, *(table[field].to_pylist() for field in Town._fields)))


@cache
def _by_country() -> dict[str, list[Town]]:
    towns: dict[str, list[Town]] = {}
    for town in all_towns():
        weight = URBAN_WEIGHT if town.population > URBAN_POPULATION else 1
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
    return dice.pick(_by_name()[town.name])


def next_to(dice: Dice, town: Town) -> Town:
    return all_towns()[dice.pick(town.near)]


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
