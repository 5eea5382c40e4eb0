"""A rough reading of what each token does in its address: enough to look for candidates by.

A wrong guess here costs a candidate at worst. Whether two addresses match is the network's to say.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from address_er.text import traits
from address_er.text.arrays import Bools, Hashes, Ints, ranks
from address_er.text.gazetteer import Gazetteer
from address_er.text.hashing import hash_words, scramble
from address_er.text.tokens import Tokens

_GROUPS = traits.GROUPS
_UNIT_WORD = _GROUPS["unit"] | _GROUPS["floor"]
_REGION = _GROUPS["state"] | _GROUPS["province"] | _GROUPS["territory"]
_FILLER = _GROUPS["direction"] | _GROUPS["joining"] | _GROUPS["title"]
_NOT_LOCAL = _REGION | _GROUPS["country"] | _GROUPS["county"] | _GROUPS["placeholder"]
_NOT_LOCAL |= _UNIT_WORD | _GROUPS["box"]
# Words that end a name: Oak Street, Rose Cottage, Park Surgery.
_KIND = _GROUPS["street"] | _GROUPS["house"] | _GROUPS["occupier"] | _GROUPS["site"]
# Two numbers with a dash between them are further apart than this only as flat and house.
WIDEST_RANGE = 100
# So that a list of fifty numbers costs no more than an address.
MAX_NUMBERS = 4
# A slip or a space in a long name leaves alone either its first letters or its last.
STEM_LETTERS = 4


@dataclass(frozen=True)
class Roles:
    """Each property but `house_numbers` and `areas` has one element for each token."""

    tokens: Tokens
    gazetteer: Gazetteer | None

    def after(self, among: Bools) -> Bools:
        """Which tokens come straight after one of these."""
        return np.asarray(np.roll(among, 1) & (self.tokens.position > 0))

    def before(self, among: Bools) -> Bools:
        return among[self.tokens.following] & ~self.last

    def so_far(self, among: Bools) -> Ints:
        """How many of these each token's address has had, up to and with the token."""
        total = np.concatenate([[0], np.cumsum(among)])
        return np.asarray(total[1:] - total[self.tokens.starts[self.tokens.address]])

    def to_come(self, among: Bools) -> Ints:
        return self.tokens.count(among)[self.tokens.address] - self.so_far(among)

    def next(self, at: Ints, among: Bools) -> Ints:
        """The first of these after each token, within its address; -1 for none."""
        found = np.append(np.flatnonzero(among), -1)
        following = found[np.searchsorted(found[:-1], at, "right")]
        address = self.tokens.address
        return np.where((at >= 0) & (address[following] == address[at]), following, -1)

    def spells(self, word: str) -> Bools:
        equal = pc.equal(self.tokens.words.canonical, word)
        return np.asarray(equal.to_numpy(zero_copy_only=False)[self.tokens.word])

    def letters(self, start: int, stop: int | None) -> Hashes:
        """A hash of this slice of each token."""
        sliced = pc.utf8_slice_codeunits(self.tokens.words.canonical, start, stop)
        return scramble(hash_words(sliced).value)[self.tokens.word]

    @cached_property
    def stem(self) -> Hashes:
        return self.letters(0, STEM_LETTERS)

    @cached_property
    def last(self) -> Bools:
        return np.asarray(self.tokens.following == np.arange(len(self.tokens.word)))

    @cached_property
    def number(self) -> Bools:
        return self.tokens.has(traits.NUMBER)

    @cached_property
    def route(self) -> Bools:
        """The 71 of Highway 71 and the 16 of 649 South 16 Avenue, which name a road."""
        tokens = self.tokens
        # A type with a name after it starts that name: 12-14 Park Road.
        is_type = tokens.has(_GROUPS["street"]) & ~self.before(tokens.has(_GROUPS["street"]))
        avenue = self.before(is_type) & tokens.continues & ~tokens.has(traits.DASH | traits.SLASH)
        avenue &= self.after(tokens.has(_GROUPS["direction"]) | self.number & ~self.after_unit)
        return self.number & (self.so_far(self.number) > 1) & (self.after_highway | avenue)

    @cached_property
    def after_unit(self) -> Bools:
        return self.after(self.tokens.has(_UNIT_WORD) & self.tokens.continues)

    @cached_property
    def unit(self) -> Bools:
        """The 5 of Suite 5, #5, 5th Floor and 5/27."""
        tokens = self.tokens
        short = tokens.has(traits.NUMBER | traits.CODE | traits.OUTWARD | traits.LETTERS[0])
        named = short & self.after_unit
        named |= short & tokens.has(traits.HASH)
        named &= ~(self.boxed | self.after_highway)
        floor = tokens.has(traits.ORDINAL) & self.before(tokens.has(_GROUPS["floor"]))
        next_value = tokens.value[tokens.following]
        far = self.before(self.number & tokens.has(traits.DASH)) & ~self.range_start
        slashed = self.before(self.number & tokens.has(traits.SLASH)) & (next_value != 2)
        slashed &= next_value - tokens.value != 2  # 31/33 is a range
        leading = self.number & (tokens.position == 0) & (slashed | (far & (tokens.value > 99)))
        found = named | floor | leading
        letter = tokens.has(traits.LETTERS[0]) | self.number
        glued = self.after(named) & letter & tokens.has(traits.GLUED)
        return np.asarray(found | (glued & ~self.leads_street))

    @cached_property
    def unit_word(self) -> Bools:
        is_word = self.tokens.has(_UNIT_WORD)
        numbered = self.unit | self.boxed | self.after_highway
        return is_word & (self.before(numbered) | self.after(self.unit))

    @cached_property
    def leads_street(self) -> Bools:
        """Numbers with a word after them, and no comma between."""
        word = self.tokens.has(traits.WORD | traits.ORDINAL)
        return (
            self.number & self.tokens.continues & self.before(word & ~self.tokens.has(_UNIT_WORD))
        )

    @cached_property
    def range_end(self) -> Ints:
        """The next token's value, with the digits put back that 1940-60 leaves out."""
        tokens = self.tokens
        end = tokens.value[tokens.following]
        scale = 10 ** np.minimum(tokens.words.length[tokens.word[tokens.following]], 9)
        return np.where(end < tokens.value, tokens.value // scale * scale + end, end)

    @cached_property
    def range_start(self) -> Bools:
        width = self.range_end - self.tokens.value
        return self.number & self.before(self.number) & (width > 0) & (width <= WIDEST_RANGE)

    @cached_property
    def postcode(self) -> Bools:
        tokens = self.tokens
        street = tokens.has(_GROUPS["street"] | _GROUPS["highway"] | _GROUPS["box"])
        direction = tokens.has(_GROUPS["direction"])
        later = self.so_far(self.number & ~self.unit) > 1
        # A house's number may follow a state's name too: Attn Virginia, 3700 Oak Street.
        opens = ~later & tokens.continues & (self.to_come(street | self.number) > 0)
        after_region = self.after(tokens.has(_REGION))
        opens &= ~(after_region & self.before(self.number))
        trailing = after_region | self.last | self.before(tokens.has(_GROUPS["country"]))
        trailing |= later & (self.to_come(street) == 0) & ~self.after(self.number | direction)
        digits = tokens.has(traits.DIGITS[4]) & ~self.leads_street
        digits |= tokens.has(traits.DIGITS[3] | traits.DIGITS[4]) & trailing
        digits &= (tokens.position > 0) & ~(opens | self.unit | self.boxed | self.after_highway)
        return tokens.has(traits.INWARD) | digits

    @cached_property
    def boxed(self) -> Bools:
        return self._numbers_of(_GROUPS["box"])

    @cached_property
    def after_highway(self) -> Bools:
        return self._numbers_of(_GROUPS["highway"]) & ~self.tokens.has(traits.DIGITS[4])

    def _numbers_of(self, group: np.uint64) -> Bools:
        """What follows a word of the group, as in Box 5 and Box No 5."""
        tokens = self.tokens
        follows = self.after(tokens.has(group) & tokens.continues)
        is_no = follows & self.spells("number")
        return (follows & ~is_no) | self.after(is_no)

    @cached_property
    def house(self) -> Bools:
        """Numbers of houses and boxes. A flat's stands in for them where there is no other."""
        tokens = self.tokens
        outward = self.before(tokens.has(traits.INWARD))
        coded = tokens.has(traits.CODE | traits.OUTWARD) & ~outward & ~self.last
        numbers = (self.number | coded) & ~self.postcode
        plain = numbers & ~self.unit & ~self.route
        return np.where(tokens.count(plain)[tokens.address] > 0, plain, numbers)

    @cached_property
    def house_numbers(self) -> tuple[Ints, Hashes]:
        """Every number that an address may go by, each with its token.

        A range goes by those inside it too, and the 41-27 of Queens by 4127.
        """
        tokens = self.tokens
        # What looks like a flat's may be a house's: No 11 Oak Road, Shop 2 Oak Parade, 561/63.
        named = self.leads_street & self.before(self.name | self.before(self.name))
        first = self.number & (tokens.position < 2) & self.leads_street
        house = self.house | ((named | first | self.range_start) & ~(self.postcode | self.route))
        house &= self.so_far(house) <= MAX_NUMBERS
        at = np.flatnonzero(house)
        value = np.where(tokens.value >= 0, tokens.value.astype(np.uint64), tokens.key)[at]
        starts = np.flatnonzero(house & self.range_start)
        counts = (self.range_end[starts] - tokens.value[starts] + 1) // 2
        inside = np.repeat(tokens.value[starts], counts) + 2 * (ranks(counts) + 1)
        two_digits = house & tokens.has(traits.DIGITS[1]) & ~tokens.has(traits.SLASH)
        dashed = np.flatnonzero(self.number & ~self.after_unit & self.before(two_digits))
        hyphenated = tokens.value[dashed] * 100 + tokens.value[dashed + 1]
        at = np.concatenate([at, np.repeat(starts, counts), dashed])
        value = np.concatenate([value, inside.astype(np.uint64), hyphenated.astype(np.uint64)])
        order = np.argsort(at, kind="stable")
        return at[order], value[order]

    def other_street(self, at: Ints) -> Ints:
        """For each house number, a street that is not the word after it, or -1.

        That is a bare number, as in 588 E 55, or the name before, as in Oak Road 12.
        """
        tokens = self.tokens
        after = self.next(at, ~tokens.has(_GROUPS["direction"]) & ~self.unit & ~self.unit_word)
        is_bare = self.number & ~self.postcode & ~self.before(self.name | self.before(self.name))
        trails = self.after(self.after(self.name))[at] & ~self.before(self.name)[at]
        return np.select([trails, is_bare[after]], [at - 2, after], -1)

    @cached_property
    def kind(self) -> Bools:
        return self.tokens.has(_KIND)

    @cached_property
    def word(self) -> Bools:
        """Words that tell one name from another."""
        tokens = self.tokens
        # The B of 19B and of 19 B Oak Street, but not of 19 B Street.
        letter = tokens.has(traits.LETTERS[0]) & self.after(self.number)
        letter &= tokens.has(traits.GLUED) | ~self.before(tokens.has(_GROUPS["street"]))
        # North Street and E Street have no other name, unlike S Park Avenue and W Highway 71.
        kind = tokens.has(_GROUPS["street"])
        leads = self.before(self.route | (self.unit_word & self.before(self.route)))
        goes_on = leads | self.before(kind | (self.before(kind) & tokens.continues))
        named = self.before(kind & ~(goes_on & tokens.continues)) & self.after(self.number)
        named &= ~self.spells("the")
        filler = (tokens.has(_FILLER) & ~named) | self.unit | self.unit_word | letter
        road = tokens.has(_GROUPS["highway"])
        filler |= road & (leads | self.before(road & leads))
        return (tokens.has(traits.WORD | traits.ORDINAL) & ~filler) | (self.route & ~self.postcode)

    @cached_property
    def name(self) -> Bools:
        """The Oak of Oak Street and the Rose of Rose Cottage."""
        return self.word & self.tokens.continues & self.before(self.kind)

    @cached_property
    def street(self) -> Bools:
        """The word after each house number, and the rest of a name that it starts."""
        street = np.zeros(len(self.word), np.bool_)
        first = self.next(self.house_numbers[0][~self.boxed[self.house_numbers[0]]], self.word)
        street[first[first >= 0]] = True
        in_name = self.name | (self.word & self.tokens.continues & self.before(self.name))
        for _ in range(2):
            street |= in_name & self.after(street & self.tokens.continues & ~self.kind)
        # In N Broadway and West Park, either word may be the name.
        return street | self.after(street & self.tokens.has(_GROUPS["direction"]))

    @cached_property
    def local(self) -> Bools:
        """Words that may be a place's, or part of a building's name."""
        return self.word & ~(self.street | self.name | self.kind | self.tokens.has(_NOT_LOCAL))

    @cached_property
    def town(self) -> Bools:
        """The last word that could be a town, and the last two that stand between commas."""
        alone = self.local & self.tokens.has(traits.COMMA) & ~self.tokens.continues
        final = self.local & (self.to_come(self.local) == 0)
        return np.asarray(final | (alone & (self.to_come(alone) < 2)))

    @cached_property
    def last_place(self) -> Bools:
        """Every word of the last name after the street and its type: West Falls Church."""
        tokens = self.tokens
        is_type = self.kind & self.after(self.street & tokens.continues)
        place = tokens.has(traits.WORD) & (self.so_far(self.street) > 0)
        place &= ~(self.street | is_type | self.unit | tokens.has(_NOT_LOCAL))
        place &= ~(tokens.has(_GROUPS["direction"]) & self.after(is_type) & ~tokens.continues)
        starts = place & ~self.after(place & tokens.continues)
        return np.asarray(place & (self.to_come(starts) == 0))

    @cached_property
    def areas(self) -> tuple[Ints, Hashes]:
        """Every part of the world that an address may be in, each with the token that says so."""
        if self.gazetteer is None:
            return np.zeros(0, np.int64), np.zeros(0, np.uint64)
        token, size, entry = self.gazetteer.mentions(self.tokens)
        # There are towns called South, Hill and Station.
        is_place = self.local[token] | (size > 1) | ~self.tokens.has(traits.WORD)[token]
        kept = np.flatnonzero(is_place & ~self.street[token])
        mention, areas = self.gazetteer.areas(entry[kept])
        return token[kept[mention]], areas
