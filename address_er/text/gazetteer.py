"""Where towns, American ZIP codes and British postcode areas are."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from address_er.text import traits
from address_er.text.arrays import Bools, Floats, Hashes, Ints, distinct, offsets, owners, spans
from address_er.text.hashing import find, hash_words, scramble
from address_er.text.lexicon import Lexicon, region_id
from address_er.text.tokens import Tokens, tokenise

EARTH_RADIUS_KM = 6371
# The gaps between two places' edges that count as touching, near, and in the same region.
TOUCHING_KM, NEAR_KM, REGIONAL_KM = 2, 8, 25
LONGEST_NAME = 4
# A name with no state after it is looked for among this many of its largest bearers.
MAX_NAMESAKES = 6
CITY_RADIUS_KM = 3
# Areas are wide enough that two names for one place are seldom in two of them.
AREA_KM, AREAS_PER_NAME = 300, 3
# Brooklyn is a twin of Manhattan, at 0.74, and a part of New York, at 0.56.
TWIN_RADII = 0.6
# Latitude, longitude and radius in km: the north and south of Queens, and Hawaii.
HYPHENATING = ((40.755, -73.89, 5), (40.73, -73.8, 7.5), (40.66, -73.78, 8), (20.8, -157.3, 350))


def to_points(latitude: ArrayLike, longitude: ArrayLike) -> Floats:
    """Points in space, in km, so that a short straight line is the distance over the ground."""
    lat, lon = np.radians(latitude), np.radians(longitude)
    directions = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    return np.asarray(EARTH_RADIUS_KM * np.stack(directions, axis=-1), np.float32)


def radius_km(population: ArrayLike) -> Floats:
    """How far a town spreads, at about 5,000 people to the square kilometre."""
    return np.asarray(0.008 * np.sqrt(population), np.float32)


def gap_km(distance: Floats, radius: Floats, other_radius: Floats) -> Floats:
    """Between two places' edges. Cities of like size are two places, however they adjoin."""
    smaller, larger = np.minimum(radius, other_radius), np.maximum(radius, other_radius)
    twins = (np.minimum(smaller, distance) >= CITY_RADIUS_KM) & (smaller > TWIN_RADII * larger)
    gap = distance - radius - other_radius
    return np.asarray(np.where(twins, np.maximum(gap, NEAR_KM + 1), gap))


def hyphenates(points: Floats) -> Bools:
    """Whether house numbers at these points have a block before them, as in 41-27."""
    latitude, longitude, radius = np.transpose(HYPHENATING)
    distance = np.linalg.norm(points[:, None] - to_points(latitude, longitude), axis=2)
    return np.asarray((distance < radius).any(axis=1))


class Mentions(NamedTuple):
    """The places that addresses seem to name."""

    token: Ints  # the first token of each
    size: Ints
    entry: Ints


@dataclass(frozen=True)
class Gazetteer:
    """Sorted hashes of names. Entry `e` may be any site from `starts[e]` up to `starts[e + 1]`."""

    names: Hashes
    starts: NDArray[np.int32]
    sites: NDArray[np.int16]  # x, y, z and radius, in quarters of a km

    @classmethod
    def build(cls, places: pa.Table, lexicon: Lexicon) -> "Gazetteer":
        """Index `places.parquet`. A place is entered under its name, alone and with its region."""
        places = places.sort_by([("population", "descending"), ("name", "ascending")])
        names = places["name"].combine_chunks()
        tokens = tokenise(names, lexicon)
        key = np.zeros(len(names), np.uint64)
        for position in reversed(range(LONGEST_NAME)):
            at = np.flatnonzero(tokens.position == position)
            word, place = tokens.words.key.take(tokens.word[at]), tokens.address[at]
            key[place] = word.value + word.shift * key[place]
        is_area = pc.ends_with(names, "*").to_numpy(zero_copy_only=False)
        key[is_area] = hash_words(pc.ascii_lower(names.filter(is_area))).value
        usable = is_area | ((tokens.lengths > 0) & (tokens.lengths <= LONGEST_NAME))
        region = np.array([region_id(code) for code in places["region"].to_pylist()])

        row = np.concatenate([np.flatnonzero(usable), np.flatnonzero(usable & (region > 0))])
        key = np.concatenate([key[usable], _within(key, region)[usable & (region > 0)]])
        order = np.argsort(key, kind="stable")
        known, first, counts = np.unique(key[order], return_index=True, return_counts=True)
        counts = np.minimum(counts, MAX_NAMESAKES)
        row = row[order][spans(first, counts)]
        sites = np.column_stack(
            [to_points(places["lat"], places["lon"]), radius_km(places["population"])]
        )
        quarters = np.rint(4 * sites[row]).astype(np.int16)
        return cls(known, offsets(counts).astype(np.int32), quarters)

    def mentions(self, tokens: Tokens) -> Mentions:
        """The longest known name at each token, narrowed by the state that follows it."""
        start = np.flatnonzero(tokens.has(traits.WORD))
        text = tokens.words.key.take(tokens.word[start])
        entry, size = np.full(len(tokens.word), -1), np.zeros(len(tokens.word), np.int64)
        goes_on = tokens.continues & tokens.has(traits.WORD)[tokens.following]
        for count in range(1, LONGEST_NAME + 1):
            at = self._entries(text.value)
            known = np.flatnonzero(at >= 0)
            entry[start[known]], size[start[known]] = at[known], count
            more = np.flatnonzero(goes_on[start + count - 1])
            start = start[more]
            text = text.take(more).then(tokens.words.key.take(tokens.word[start + count]))

        named = np.flatnonzero(size)
        ends = named + size[named]
        named = named[ends > np.maximum.accumulate(np.concatenate([[0], ends]))[:-1]]
        last = named + size[named] - 1
        after = tokens.following[last]
        region = np.where(after != last, tokens.words.region[tokens.word[after]], 0)
        narrowed = self._entries(_within(self.names[entry[named]], region))
        entry[named] = np.where(narrowed >= 0, narrowed, entry[named])
        is_street = tokens.continues[last] & tokens.has(traits.GROUPS["street"])[after]
        # North York, Ontario is not in the gazetteer, and is not the one in Pennsylvania.
        end = tokens.following[after]
        closes = (end == after) | ~tokens.has(traits.WORD)[end]
        is_unknown = (region > 0) & (closes | tokens.has(traits.GROUPS["country"])[end])
        named = named[~(is_street | is_unknown) | (narrowed >= 0)]

        coded = self._postcodes(tokens, entry)
        size[coded] = 1
        token = np.sort(np.concatenate([named, coded]))
        return Mentions(token, size[token], entry[token])

    def _entries(self, names: Hashes) -> Ints:
        names, which = distinct(names)
        order = np.argsort(names)  # searches in order stay in the cache
        entries = np.empty(len(names), np.int64)
        entries[order] = find(self.names, names[order])
        return entries[which]

    def _postcodes(self, tokens: Tokens, entry: Ints) -> Ints:
        """The tokens that are known postcodes, whose entries are filled in."""
        following = tokens.following
        before_name = tokens.continues & ~tokens.has(traits.GROUPS["country"])[following]
        after_state = np.roll(tokens.has(traits.GROUPS["state"]), 1) & (tokens.position > 0)
        is_zip = tokens.has(traits.DIGITS[4]) | (tokens.has(traits.DIGITS[3]) & after_state)
        zips = np.flatnonzero(is_zip & (after_state | ~before_name))
        entry[zips] = self._entries(tokens.key[zips])

        # Canadian and Irish codes can look British, but their second halves do not.
        outward = np.flatnonzero(tokens.has(traits.OUTWARD))
        second = tokens.words.spelling.take(tokens.word[following[outward]])
        foreign = pc.match_substring_regex(second, r"^(\d[a-z]\d|[a-z].{3})$")
        foreign = foreign.to_numpy(zero_copy_only=False)
        outward = outward[~(foreign & tokens.has(traits.INWARD)[following[outward]])]
        districts, which = distinct(tokens.word[outward])
        areas = pc.replace_substring_regex(tokens.words.spelling.take(districts), r"\d.*", "*")
        entry[outward] = find(self.names, hash_words(areas).value)[which]
        coded = np.concatenate([zips, outward])
        return np.asarray(coded[entry[coded] >= 0])

    def traits_of(self, entry: Ints) -> Hashes:
        """What is known of the largest place of each entry's name."""
        entry, which = distinct(entry)
        sites = self._in_km(self.starts[entry])
        found = traits.PLACE | (sites[:, 3] >= CITY_RADIUS_KM) * traits.CITY
        return np.asarray(found | hyphenates(sites[:, :3]) * traits.HYPHENATING)[which]

    def areas(self, entry: Ints) -> tuple[Ints, Hashes]:
        """The cubes of space that each entry's largest places lie in, with the entry of each."""
        counts = np.minimum(self.starts[entry + 1] - self.starts[entry], AREAS_PER_NAME)
        points = self._in_km(spans(self.starts[entry], counts))[:, :3] + EARTH_RADIUS_KM
        x, y, z = (points // AREA_KM).astype(np.uint64).T
        return owners(counts), scramble(x << np.uint64(32) | y << np.uint64(16) | z)

    def _in_km(self, site: NDArray[np.integer]) -> Floats:
        return np.asarray(self.sites.take(site, axis=0) * np.float32(0.25), np.float32)

    def gaps_km(self, first: Ints, second: Ints) -> Floats:
        """The distance between the edges of two entries' closest sites."""
        if not len(first):
            return np.zeros(0, np.float32)
        pairs, which = distinct(first * len(self.names) + second)
        first, second = np.divmod(pairs, len(self.names))
        count, other_count = (self.starts[e + 1] - self.starts[e] for e in (first, second))
        pair = owners(count)
        here = np.repeat(spans(self.starts[first], count), other_count[pair])
        there = spans(self.starts[second][pair], other_count[pair])
        a, b = self._in_km(here), self._in_km(there)
        x, y, z, _ = (a - b).T
        gaps = gap_km(np.sqrt(x * x + y * y + z * z), a[:, 3], b[:, 3])
        return np.asarray(np.minimum.reduceat(gaps, offsets(count * other_count)[:-1])[which])


def _within(name: Hashes, region: Ints) -> Hashes:
    return scramble(name) + region.astype(np.uint64)
