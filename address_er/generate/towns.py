"""Real towns, and the split that each belongs to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np
import pyarrow as pa

from address_er.generate.arrow import from_arrow, to_arrow
from address_er.generate.columns import Column, Columns, Mask, Texts, column, digits, each, where
from address_er.generate.dice import Dice
from address_er.generate.names import invent, read_table
from address_er.text.arrays import offsets, owners, spans
from address_er.text.gazetteer import hyphenates, to_points

# How often each country is drawn.
COUNTRIES = {"US": 20, "GB": 15, "CA": 6, "AU": 6, "NZ": 2, "IE": 2}
# Postcodes where fewer people live are drawn once, and the others this many times.
URBAN_POPULATION, URBAN_WEIGHT = 50_000, 4
# Few postcodes have hyphenated house numbers, but a network must see them often.
HYPHENATING_WEIGHT = 40
KM_PER_DEGREE = 111
SIDE = re.compile(r"^(North|South|East|West)(?= )|(?<= )(North|South|East|West)$")

SPLITS = ("train", "validation", "test")
# A town with a larger share of all addresses would unbalance a small split, so it is in train.
LARGEST_HELD_OUT = 0.003
# Of the other towns, one in this many goes to each small split, which so gets 5% of the pairs.
HELD_OUT_EVERY = 15
# Some countries have few towns. With this start to the hash, each has some in every split.
HASH_START = 214


class Atlas:
    """A row for each real town with one of its postcodes, or with the first half of one."""

    def __init__(self) -> None:
        stored = read_table("towns.parquet")
        table = {name: stored[name].combine_chunks() for name in stored.column_names}
        self.name, self.name_code = _encoded(table["name"])
        self.country, self.region = _encoded(table["country"])[0], _encoded(table["region"])[0]
        self.in_country = {country: self.country == country for country in COUNTRIES}
        self.postcode = from_arrow(table["postcode"])
        self.lat, self.lon = from_arrow(table["lat"]), from_arrow(table["lon"])
        self.hyphenates = hyphenates(to_points(self.lat, self.lon))
        # The rows of the nearest postcodes.
        self.near = from_arrow(table["near"].values).reshape(len(stored), -1)
        # A town's other names, and the places that adjoin it.
        self.aliases = table["aliases"].values
        self.alias_offsets = from_arrow(table["aliases"].offsets)

        urban = np.where(from_arrow(table["population"]) > URBAN_POPULATION, URBAN_WEIGHT, 1.0)
        self.share = np.where(self.hyphenates, HYPHENATING_WEIGHT, urban)
        for country, weight in COUNTRIES.items():
            rows = self.in_country[country]
            self.share[rows] *= weight / sum(COUNTRIES.values()) / self.share[rows].sum()
        large = np.bincount(self.name_code, self.share)[self.name_code] > LARGEST_HELD_OUT
        self._always_trained = frozenset(self.name[large | self.hyphenates])
        self.split = self.split_of(self.name)
        self.by_name = self.name_code.argsort(kind="stable")
        self.name_offsets = offsets(np.bincount(self.name_code))

    def split_of(self, names: Texts) -> Column:
        """Positions in `SPLITS`. They depend on a town's name, so no building is in two."""
        hashed = each(crc32, each(str.encode, names), HASH_START, dtype=int) % HELD_OUT_EVERY
        trained = each(self._always_trained.__contains__, names, dtype=bool)
        return np.where(trained | (hashed >= len(SPLITS)), 0, hashed)


def _encoded(texts: pa.Array) -> tuple[Texts, Column]:
    """The texts, in which equal ones are one object, and a number for each distinct one."""
    encoded = texts.dictionary_encode()
    codes = from_arrow(encoded.indices)
    return from_arrow(encoded.dictionary)[codes], codes


@cache
def atlas() -> Atlas:
    return Atlas()


@cache
def _within(*countries: str) -> Mask:
    return np.asarray(np.any([atlas().in_country[country] for country in countries], axis=0))


@dataclass
class Town(Columns):
    row: Column  # in the atlas
    name: Texts
    postcode: Texts
    invented: Mask  # it lies some way north of its row, and has no aliases

    @classmethod
    def at(cls, row: Column) -> "Town":
        return cls(row, atlas().name[row], atlas().postcode[row], np.zeros(len(row), bool))

    def within(self, *countries: str) -> Mask:
        return _within(*countries).take(self.row)

    def by_country(self, shares: Mapping[str, float], otherwise: float = 0) -> Column:
        return np.select(list(map(self.within, shares)), list(shares.values()), otherwise)

    @property
    def american(self) -> Mask:
        return self.within("US", "CA")

    @property
    def british(self) -> Mask:
        return self.within("GB", "IE")

    @property
    def country(self) -> Texts:
        return atlas().country.take(self.row)

    @property
    def region(self) -> Texts:
        return atlas().region.take(self.row)

    @property
    def lat(self) -> Column:
        return np.asarray(atlas().lat[self.row] + self.invented * 15 / KM_PER_DEGREE)

    @property
    def lon(self) -> Column:
        return atlas().lon.take(self.row)

    @property
    def hyphenates(self) -> Mask:
        return atlas().hyphenates.take(self.row)

    @property
    def split(self) -> Column:
        return atlas().split.take(self.row)

    @property
    def alias_count(self) -> Column:
        starts = atlas().alias_offsets
        return np.where(self.invented, 0, starts[self.row + 1] - starts[self.row])


def alias(dice: Dice, town: Town) -> Texts:
    """Another name for each town, which must have one."""
    at = atlas().alias_offsets[town.row] + dice.below(town.alias_count)
    return from_arrow(atlas().aliases.take(to_arrow(at)))


def is_alias(town: Town, names: Texts) -> Mask:
    owner, at = owners(town.alias_count), spans(atlas().alias_offsets[town.row], town.alias_count)
    found = np.zeros(len(town), bool)
    found[owner[from_arrow(atlas().aliases.take(to_arrow(at))) == names[owner]]] = True
    return found


@cache
def _lottery(country: str | None, split: int | None) -> tuple[Column, Column]:
    wanted = _within(country) if country else _within(*COUNTRIES)
    rows = (wanted if split is None else wanted & (atlas().split == split)).nonzero()[0]
    return rows, atlas().share[rows].cumsum()


def any_town(dice: Dice, country: str | None = None, split: int | None = None) -> Town:
    rows, bounds = _lottery(country, split)
    return Town.at(rows[bounds.searchsorted(dice.random() * bounds[-1])])


def in_same_country(dice: Dice, town: Town) -> Town:
    other = town.copy()
    for country in COUNTRIES:
        rows = town.within(country)
        other[rows] = any_town(dice[rows], country)
    return other


def far_off(dice: Dice, town: Town, abroad: Mask) -> Town:
    """Any town of the same split, and of the same country unless it may be `abroad`."""
    other = town.copy()
    for country in (None, *COUNTRIES):
        here = town.within(country) & ~abroad if country else abroad
        for split in set(town.split[here].tolist()):
            rows = here & (town.split == split)
            other[rows] = any_town(dice[rows], country, split)
    return other


def namesake(dice: Dice, town: Town) -> Town:
    """Another postcode of this town, or a town of the same name elsewhere."""
    code, starts = atlas().name_code[town.row], atlas().name_offsets
    return Town.at(atlas().by_name[dice.between(starts[code], starts[code + 1] - 1)])


def without_side(name: str) -> str:
    return SIDE.sub("", name, 1).strip()


@cache
def _alphabetical() -> tuple[Column, Column]:
    """A row for each town, in order within its split and region, and each row's place in those."""
    known = atlas()
    names = each(str.__add__, known.country + known.region, each(without_side, known.name))
    keys = digits(known.split) + names + " " + known.name
    _, rows, place = np.unique(keys.astype(str), return_index=True, return_inverse=True)
    return rows, place


def lookalike(dice: Dice, town: Town) -> Town:
    """The town before or after each in the alphabet of its region: Leona for Leonard."""
    rows, place = _alphabetical()
    other = Town.at(rows[(place[town.row] + dice.pick((-1, 1))) % len(rows)])
    strayed = (other.split != town.split) | (other.country != town.country)
    other[strayed] = town[strayed]
    return other


def next_to(dice: Dice, town: Town) -> Town:
    near = atlas().near
    return Town.at(near[town.row, dice.below(near.shape[1])].astype(np.int64))


def close_by(dice: Dice, town: Town, tries: int = 4) -> Town:
    """A town of the same split a few postcodes away or, if none turns up, further off."""
    if not (tries and dice.size):
        return far_off(dice, town, abroad=np.zeros(dice.size, bool))
    other, steps = town.copy(), dice.up_to(8)
    for step in range(steps.max()):
        walking = steps > step
        other[walking] = next_to(dice[walking], other[walking])
    strayed = other.split != town.split
    other[strayed] = close_by(dice[strayed], town[strayed], tries - 1)
    return other


def in_same_area(dice: Dice, town: Town) -> Town:
    """An invented British town of the same split, whose postcodes start with the same letters."""
    area = each(re.compile(r"\d.*").sub, "", town.postcode)
    district = area + digits(dice.up_to(30))
    name, unnamed = town.name.copy(), np.ones(dice.size, bool)
    while unnamed.any():
        names = invent(dice.sized(dice.size + 10 * HELD_OUT_EVERY), "{locality_name}")
        splits = atlas().split_of(names)
        for split in set(splits.tolist()):
            rows = unnamed & (town.split == split)
            name[rows], unnamed[rows] = dice[rows].pick(names[splits == split]), False
    return Town(town.row, name, where(district != town.postcode, district, area + "31"), ~unnamed)


def split_names(town: Town) -> Texts:
    return column(SPLITS).take(town.split)


def distance_km(a: Town, b: Town) -> Column:
    across = (a.lon - b.lon) * np.cos(np.radians(a.lat))
    return np.asarray(KM_PER_DEGREE * np.hypot(a.lat - b.lat, across))
