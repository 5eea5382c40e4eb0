"""The keys by which an address finds its candidates: hashes of two or three of its parts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.linkage.roles import Roles
from address_er.text import traits
from address_er.text.arrays import Bools, Hashes, Ints, offsets, owners, ranks, spans
from address_er.text.hashing import hash_words, scramble, sum_runs
from address_er.text.tokens import Tokens

# Stored keys are reused only while this stays the same. Raise it with any change to their values.
VERSION = 4

# A key's remainder, divided by KINDS, says how closely its sharers agree.
KINDS = 8
SAME_TEXT, SAME_UNIT = 0, 1
SAME_STREET_AND_PLACE = 2
SAME_PLACE = 3  # and one more part, such as the number
SAME_NUMBER_AND_TOWN = 4
ANYWHERE = 5  # the key says nothing of the place

# A slip or a space in a long name leaves alone either its first letters or its last.
STEM_LETTERS = 4
# So that a list of fifty numbers or names costs no more than an address.
MAX_NUMBERS = 4
MAX_NAMES = 8
MAX_PLACES = 4
NO_ZONE = -1


class Parts(NamedTuple):
    """Hashes, in the order of the addresses that they belong to."""

    address: Ints
    value: Hashes

    def paired(self, other: "Parts") -> "Parts":
        """Each of these with each of the others of the same address."""
        first = np.searchsorted(other.address, self.address)
        counts = np.searchsorted(other.address, self.address, "right") - first
        mine = owners(counts)
        return Parts(
            self.address[mine], _mixed(self.value[mine], other.value[spans(first, counts)])
        )


def sites_and_keys(tokens: Tokens, level: str) -> tuple[Ints, pa.Array, pa.Array]:
    """Each address's site, its zone and its list of keys.

    A site is an address less its addressee and its flat: the suites of a tower share one. Keys are
    counted by site, so that a large building crowds none of them.
    """
    roles = Roles(tokens)
    usable = np.flatnonzero(tokens.lengths)
    site, unit = _site_and_unit(roles)
    keys = [(SAME_TEXT, Parts(usable, tokens.text_ids().view(np.uint64)[usable]))]
    keys += [(SAME_STREET_AND_PLACE, Parts(usable, site[usable]))]
    if level in ("street", "town"):
        keys += [(SAME_PLACE, parts) for parts in _area_keys(roles, level)]
    else:
        keys += list(_building_keys(roles, Parts(usable, unit[usable])))
    site = _mixed(site, unit) if level == "unit" else site
    return site.view(np.int64), _zones(roles), _as_lists(keys, len(tokens.fault))


def _building_keys(roles: Roles, unit: Parts) -> Iterator[tuple[int, Parts]]:
    tokens = roles.tokens
    stem = _stems(tokens)
    at, number = _house_numbers(roles)
    houses = Parts(tokens.address[at], number)
    postcodes = _parts(roles, roles.postcode, tokens.key, MAX_PLACES)
    towns = _parts(roles, roles.town, tokens.key, MAX_PLACES)
    places = _parts(roles, roles.postcode | roles.town, tokens.key, MAX_PLACES)

    first = _next(roles, at, roles.word)
    second = _next(roles, first, roles.word & ~tokens.has(traits.GROUPS["street"]))
    second[~roles.name[second]] = -1
    # The word before the street's type, even one that could be a type itself: Oak Park Avenue.
    following = np.where(first >= 0, tokens.following[first], -1)
    last = np.where(roles.name[following], following, first)

    def numbered(word: Ints, values: Hashes) -> Parts:
        return Parts(houses.address[word >= 0], _mixed(number, values[word])[word >= 0])

    phrases = _mixed(tokens.key, tokens.key[tokens.following])
    on_street = numbered(first, stem)
    yield SAME_UNIT, on_street.paired(unit)
    yield SAME_STREET_AND_PLACE, on_street.paired(places)
    yield SAME_NUMBER_AND_TOWN, houses.paired(towns)
    yield SAME_PLACE, houses.paired(postcodes)
    yield ANYWHERE, on_street
    yield ANYWHERE, numbered(first, phrases)
    yield ANYWHERE, numbered(second, stem)
    yield ANYWHERE, numbered(last, _stems(tokens, -STEM_LETTERS, None))

    # A building may go by its name on one side alone. One that starts with its number needs these
    # keys only where a postcode is as narrow as a street.
    narrow = tokens.has(traits.INWARD)
    opens = roles.house & (tokens.position == 0)
    is_named = ((tokens.count(opens) == 0) | (tokens.count(narrow) > 0))[tokens.address]
    opening = roles.word & ~roles.name & (roles.so_far(roles.word) == 1) & is_named
    yield SAME_PLACE, _parts(roles, roles.name & is_named, stem, MAX_NAMES).paired(places)
    yield SAME_PLACE, _parts(roles, narrow, tokens.key, MAX_PLACES)
    yield SAME_PLACE, _parts(roles, opening, stem, 1).paired(postcodes)
    yield ANYWHERE, _parts(roles, roles.name & is_named, phrases, MAX_NAMES)


def _zones(roles: Roles) -> pa.Array:
    """The part of the country that each address's last postcode is in, if it has one."""
    tokens = roles.tokens
    at = np.flatnonzero(roles.postcode & (roles.to_come(roles.postcode) == 0))
    letter = -tokens.words.initial[tokens.word[at - 1]].astype(np.int64)
    zones = np.full(len(tokens.fault), NO_ZONE)
    zones[tokens.address[at]] = np.where(roles.number[at], tokens.value[at] // 1000, letter)
    return pa.array(zones.astype(np.int32), mask=zones == NO_ZONE)


def _area_keys(roles: Roles, level: str) -> Iterator[Parts]:
    tokens = roles.tokens
    places = _parts(roles, roles.postcode | roles.town, tokens.key, MAX_PLACES)
    if level == "town":
        yield places
        yield places.paired(_parts(roles, tokens.words.region[tokens.word] > 0, tokens.key, 1))
        return
    is_street = roles.name.copy()
    after_number = _next(roles, np.flatnonzero(roles.house), roles.word)
    is_street[after_number[after_number >= 0]] = True
    streets = _parts(roles, is_street, _stems(tokens), MAX_NAMES)
    yield streets
    yield streets.paired(places)
    yield _parts(roles, roles.name, _mixed(tokens.key, tokens.key[tokens.following]), MAX_NAMES)


def _site_and_unit(roles: Roles) -> tuple[Hashes, Hashes]:
    tokens = roles.tokens
    is_unit = roles.unit & ~roles.house
    started = roles.so_far(roles.house)
    opens = roles.house & (started == 1) & roles.leads_street
    addressee = (started == 0) & (tokens.count(opens)[tokens.address] > 0)
    kept = ~(is_unit | roles.unit_word | addressee)
    placed = _mixed(tokens.key, roles.so_far(kept).astype(np.uint64))
    # 12 Ashdown House, 5 Lyle Street: a number that no word marks as a flat's may still be one.
    spare = roles.house & (roles.to_come(roles.house) > 0) & ~roles.range_start
    unit = sum_runs(scramble(tokens.key) * (is_unit | spare), tokens.starts)
    return sum_runs(placed * kept, tokens.starts), unit


def _house_numbers(roles: Roles) -> tuple[Ints, Hashes]:
    """Every number that an address may go by, each with its token.

    A range goes by those inside it too, and the 41-27 of Queens by 4127.
    """
    tokens = roles.tokens
    house = roles.house & (roles.so_far(roles.house) <= MAX_NUMBERS)
    at = np.flatnonzero(house)
    value = np.where(tokens.value >= 0, tokens.value.astype(np.uint64), tokens.key)[at]
    starts = np.flatnonzero(house & roles.range_start)
    counts = (roles.range_end[starts] - tokens.value[starts] + 1) // 2
    inside = np.repeat(tokens.value[starts], counts) + 2 * (ranks(counts) + 1)
    dashed = np.flatnonzero(house & roles.number & roles.before(house & tokens.has(traits.DASH)))
    hyphenated = tokens.value[dashed] * 100 + tokens.value[dashed + 1]
    at = np.concatenate([at, np.repeat(starts, counts), dashed])
    value = np.concatenate([value, inside.astype(np.uint64), hyphenated.astype(np.uint64)])
    order = np.argsort(at, kind="stable")
    return at[order], value[order]


def _next(roles: Roles, at: Ints, among: Bools) -> Ints:
    """The first of these after each token, within its address; -1 for none."""
    found = np.append(np.flatnonzero(among), -1)
    following = found[np.searchsorted(found[:-1], at, "right")]
    address = roles.tokens.address
    return np.where((at >= 0) & (address[following] == address[at]), following, -1)


def _parts(roles: Roles, among: Bools, values: Hashes, most: int) -> Parts:
    at = np.flatnonzero(among & (roles.to_come(among) < most))
    return Parts(roles.tokens.address[at], values[at])


def _stems(tokens: Tokens, start: int = 0, stop: int | None = STEM_LETTERS) -> Hashes:
    stems = pc.utf8_slice_codeunits(tokens.words.canonical, start, stop)
    return scramble(hash_words(stems).value)[tokens.word]


def _mixed(first: Hashes, second: Hashes) -> Hashes:
    return scramble(scramble(first) + second)


def _as_lists(keys: list[tuple[int, Parts]], addresses: int) -> pa.Array:
    address = np.concatenate([parts.address for _, parts in keys])
    # Non-negative, so that every engine takes the same remainder.
    value = np.concatenate(
        [(parts.value >> np.uint64(4)).view(np.int64) * KINDS + kind for kind, parts in keys]
    )
    order = np.lexsort((value, address))
    address, value = address[order], value[order]
    fresh = (np.diff(address, prepend=-1) != 0) | (np.diff(value, prepend=-1) != 0)
    starts = offsets(np.bincount(address[fresh], minlength=addresses))
    return pa.ListArray.from_arrays(starts.astype(np.int32), value[fresh])
