"""The keys by which an address finds its candidates: hashes of two or three of its parts.

A key's low bits are not part of the hash. They spell the start of one more word, such as the town
of `12 Station`, so that where many addresses share a key, those that agree on it sort together.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.linkage.roles import STEM_LETTERS, Roles
from address_er.text import traits
from address_er.text.arrays import Bools, Hashes, Ints, offsets, owners, spans
from address_er.text.hashing import scramble, sum_runs, word_bytes
from address_er.text.tokens import Tokens

# Stored keys and sketches are reused only while this stays the same. Raise it when they change.
VERSION = 8

# From the lowest bits up, a key is its order, its kind and its hash.
ORDER_BITS, KIND_BITS = 5 * STEM_LETTERS, 2
SAME_TEXT, SAME_UNIT, STRONG, WEAK = range(1 << KIND_BITS)

# So that a list of fifty names costs no more than an address.
MAX_NAMES = 8
MAX_PLACES = 4


class Parts(NamedTuple):
    """Hashes, in the order of the addresses that they belong to."""

    address: Ints
    value: Hashes
    order: Hashes

    @classmethod
    def unordered(cls, address: Ints, value: Hashes) -> "Parts":
        return cls(address, value, np.zeros_like(value))

    def only(self, among: Bools) -> "Parts":
        at = np.flatnonzero(among)
        return Parts(self.address[at], self.value[at], self.order[at])

    def last_few(self, most: int) -> "Parts":
        """At most this many of each address."""
        return self.only(np.append(self.address, [-1] * most)[most:] != self.address)

    def paired(self, other: "Parts") -> "Parts":
        """Each of these with each of the others of the same address."""
        first = np.searchsorted(other.address, self.address)
        counts = np.searchsorted(other.address, self.address, "right") - first
        mine = owners(counts)
        value = _mixed(self.value[mine], other.value[spans(first, counts)])
        return Parts(self.address[mine], value, self.order[mine])

    def by(self, order: Hashes) -> "Parts":
        """With the order that is given for each address."""
        return self._replace(order=order[self.address])


def kind_of(keys: Ints) -> Ints:
    return keys >> ORDER_BITS & (1 << KIND_BITS) - 1


def sites_and_keys(roles: Roles, level: str) -> tuple[Ints, pa.Array]:
    """Each address's site and its list of keys.

    A site is an address less its addressee and its flat: the suites of a tower share one. Keys are
    counted by site, so that a large building crowds none of them.
    """
    tokens = roles.tokens
    usable = np.flatnonzero(tokens.lengths)

    def whole(values: Hashes) -> Parts:
        return Parts.unordered(usable, values[usable])

    site, unit = _site_and_unit(roles)
    keys = [(SAME_TEXT, whole(tokens.text_ids().view(np.uint64))), (STRONG, whole(site))]
    if level in ("street", "town"):
        keys += [(STRONG, parts) for parts in _area_keys(roles, level)]
    else:
        keys += list(_building_keys(roles, whole(unit), level))
    site = _mixed(site, unit) if level == "unit" else site
    return site.view(np.int64), _as_lists(keys, len(tokens.fault))


def lines_and_towns(roles: Roles) -> tuple[Ints, pa.Array]:
    """Each address's number and street, and its town if that is all there is to place it by."""
    tokens = roles.tokens
    line = sum_runs(scramble(tokens.key) * (roles.house | roles.street), tokens.starts)
    town = sum_runs(scramble(roles.stem) * roles.last_place, tokens.starts)
    unused = (town == 0) | (line == 0) | (tokens.count(roles.postcode) > 0)
    return line.view(np.int64), pa.array(town.view(np.int64), mask=unused)


def place_marks(roles: Roles) -> pa.Array:
    """For each address, a hash for each word of its places, and two for its postcode."""
    tokens = roles.tokens
    postcodes = _parts(roles, roles.postcode, tokens.key, MAX_PLACES)
    # Two addressees can share a word, such as Services, by chance.
    addressee = (roles.so_far(roles.house) == 0) & (roles.to_come(roles.house) > 0)
    words = _parts(roles, roles.local & ~addressee, roles.stem, MAX_NAMES)
    return _as_lists([(STRONG, postcodes), (WEAK, postcodes), (WEAK, words)], len(tokens.fault))


def _building_keys(roles: Roles, unit: Parts, level: str) -> Iterator[tuple[int, Parts]]:
    tokens, stem, letters = roles.tokens, roles.stem, _alphabetical(roles.tokens)
    by_town, by_name = _last(roles, roles.town, letters), _last(roles, roles.name, letters)
    at, number = roles.house_numbers
    first = roles.next(at, roles.word)
    # The word before the street's type, even one that could be a type itself: Oak Park Avenue.
    following = np.where(first >= 0, tokens.following[first], -1)
    last = np.where(roles.name[following], following, first)
    houses = Parts(tokens.address[at], number, letters[first] * ((first >= 0) & ~roles.boxed[at]))
    postcodes = _parts(roles, roles.postcode, tokens.key, MAX_PLACES)
    narrow = tokens.has(traits.INWARD)
    # The King of Dr M L King Jr Drive makes the same key whether it is read as a street or a town.
    others = roles.local | roles.before(narrow) | roles.street
    others |= roles.name & (roles.so_far(roles.house) > 0)
    others[first[first >= 0]] = False

    def numbered(word: Ints, values: Hashes, among: Bools | bool = True) -> Parts:
        kept = np.flatnonzero((word >= 0) & among)
        address = houses.address[kept]
        return Parts(address, _mixed(number[kept], values[word[kept]]), by_town[address])

    # A range has many numbers inside it, so those get only the main keys.
    written = number == tokens.value[at].view(np.uint64)
    phrases = _mixed(tokens.key, tokens.key[tokens.following])
    on_street, initial = numbered(first, stem), roles.letters(0, 1)
    yield (STRONG if level == "unit" else SAME_UNIT), on_street.paired(unit)
    yield WEAK, houses.paired(_parts(roles, others, stem, MAX_NAMES))
    yield STRONG, houses.paired(postcodes)
    yield STRONG, numbered(first, phrases, written)
    yield STRONG, _parts(roles, roles.boxed, tokens.key, 1).by(by_town)
    yield WEAK, houses.only(written).paired(_areas(roles))
    yield WEAK, on_street
    # A slip in the middle of a short name leaves alone neither its start nor its end.
    yield WEAK, numbered(first, initial, written)
    yield (
        WEAK,
        numbered(following, initial, written & tokens.has(traits.GROUPS["direction"])[first]),
    )
    yield WEAK, numbered(roles.other_street(at), stem, written)
    yield WEAK, numbered(last, roles.letters(-STEM_LETTERS, None), written)

    # A building may go by its name on one side alone. One that starts with its number needs its
    # street's name as a key only where a postcode is as narrow as a street.
    opens = roles.house & (tokens.position == 0)
    is_named = ((tokens.count(opens) == 0) | (tokens.count(narrow) > 0))[tokens.address]
    names = roles.name & (is_named | roles.before(~tokens.has(traits.GROUPS["street"])))
    opening = roles.word & ~roles.name & (roles.so_far(roles.word) == 1) & is_named
    places = _parts(roles, roles.postcode | roles.town, tokens.key, MAX_PLACES)
    yield STRONG, _parts(roles, narrow, tokens.key, MAX_PLACES).by(by_name)
    yield STRONG, _parts(roles, names, phrases, MAX_NAMES).by(by_town)
    yield WEAK, _parts(roles, names, stem, MAX_NAMES).by(by_name).paired(places)
    yield WEAK, _parts(roles, opening, stem, 1).by(by_name).paired(postcodes)


def _area_keys(roles: Roles, level: str) -> Iterator[Parts]:
    tokens = roles.tokens
    places = _parts(roles, roles.postcode | roles.town, tokens.key, MAX_PLACES)
    if level == "town":
        yield places
        yield places.paired(_parts(roles, tokens.words.region[tokens.word] > 0, tokens.key, 1))
        return
    streets = _parts(roles, roles.name | roles.street, roles.stem, MAX_NAMES)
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


def _parts(roles: Roles, among: Bools, values: Hashes, most: int) -> Parts:
    """The values of each address's last few of these tokens."""
    at = np.flatnonzero(among)
    return Parts.unordered(roles.tokens.address[at], values[at]).last_few(most)


def _areas(roles: Roles) -> Parts:
    at, values = roles.areas
    areas = Parts.unordered(roles.tokens.address[at], values)
    # Most of an address's places are in one area.
    named = areas.value + areas.address.view(np.uint64)
    return areas.only(named != np.append(named[1:], np.uint64(0))).last_few(MAX_PLACES)


def _last(roles: Roles, among: Bools, values: Hashes) -> Hashes:
    """For each address, the value of the last of these tokens, or 0."""
    found = np.zeros(len(roles.tokens.fault), np.uint64)
    last = _parts(roles, among, values, 1)
    found[last.address] = last.value
    return found


def _alphabetical(tokens: Tokens) -> Hashes:
    """For each token, a number that sorts as its first letters do."""
    data, starts = word_bytes(pc.utf8_rpad(tokens.words.canonical, STEM_LETTERS, " "))
    value = np.zeros(len(starts) - 1, np.uint64)
    for letter in range(STEM_LETTERS):
        value = value << np.uint64(5) | (data[starts[:-1] + letter] & 31).astype(np.uint64)
    return value[tokens.word]


def _mixed(first: Hashes, second: Hashes) -> Hashes:
    return scramble(scramble(first) + second)


def _as_lists(keys: list[tuple[int, Parts]], addresses: int) -> pa.Array:
    address, value, order = map(np.concatenate, zip(*(parts for _, parts in keys), strict=True))
    kind = np.repeat([kind for kind, _ in keys], [len(parts.address) for _, parts in keys])
    # Non-negative, so that every engine takes the same remainder.
    hashes = (value >> np.uint64(1 + KIND_BITS + ORDER_BITS)).view(np.int64)
    key = (hashes << KIND_BITS | kind) << ORDER_BITS | order.view(np.int64)
    # In the order of the addresses, less the repeats within each.
    slots = address << 32 | (scramble(key.view(np.uint64)) >> np.uint64(32)).view(np.int64)
    kept = slots.argsort()
    kept = kept[np.diff(slots[kept], prepend=-1) != 0]
    starts = offsets(np.bincount(address[kept], minlength=addresses))
    return pa.ListArray.from_arrays(starts.astype(np.int32), key[kept])
