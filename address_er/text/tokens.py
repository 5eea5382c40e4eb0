"""A column of addresses as flat arrays of tokens."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.text import traits
from address_er.text.arrays import Bools, Hashes, Ints, offsets, ranks
from address_er.text.hashing import Hashed, find, hash_words, scramble, sum_runs
from address_er.text.lexicon import Lexicon, Words
from address_er.text.splitting import split

# The longest addresses in public registers have about 200 characters and 35 tokens.
MAX_CHARACTERS = 500
MAX_TOKENS = 80
LONGEST_PHRASE = 4

# Why an address cannot be used, by `Tokens.fault`.
FAULTS = (None, "blank", "placeholder", "too_long", "other_script")


@dataclass(frozen=True)
class Tokens:
    """The tokens of address `a` are those from `starts[a]` up to `starts[a + 1]`.

    Punctuation is no token: it is a trait of the token after it. An unusable address has none.
    """

    words: Words
    fault: NDArray[np.int8]  # for each address, an index into FAULTS
    address: Ints  # this and the rest: one element for each token
    word: Ints  # an index into `words`
    chunk: Ints  # which of the address's `splitting.chunks` it came from
    traits: Hashes

    @cached_property
    def lengths(self) -> Ints:
        return np.bincount(self.address, minlength=len(self.fault))

    @cached_property
    def starts(self) -> Ints:
        return offsets(self.lengths)

    @cached_property
    def position(self) -> Ints:
        return ranks(self.lengths)

    @cached_property
    def following(self) -> Ints:
        """The index of the next token, or the token's own where it ends its address."""
        index = np.arange(1, len(self.word) + 1)
        index[self.starts[1:][self.lengths > 0] - 1] -= 1
        return index

    @cached_property
    def continues(self) -> Bools:
        """Whether another token follows, with no comma before it."""
        following = self.following
        is_last = following == np.arange(len(following))
        return np.asarray(~is_last & ~self.has(traits.COMMA)[following])

    @cached_property
    def key(self) -> Hashes:
        """Equal for tokens that mean the same. A postcode's second half stands for the whole."""
        key = self.words.key.value[self.word]
        inward = np.flatnonzero(self.has(traits.INWARD))
        raw = self.words.raw
        key[inward] = raw.take(self.word[inward - 1]).then(raw.take(self.word[inward])).value
        return key

    @cached_property
    def value(self) -> Ints:
        """The value of each number or ordinal, else -1."""
        return self.words.value[self.word]

    def has(self, trait: np.uint64) -> Bools:
        """Which tokens have any of these traits."""
        return np.asarray((self.traits & trait) != 0)

    def count(self, among: Bools) -> Ints:
        """How many of these tokens each address has."""
        return np.bincount(self.address[np.flatnonzero(among)], minlength=len(self.fault))

    def keep(self, kept: Bools) -> "Tokens":
        if kept.all():
            return self
        at = np.flatnonzero(kept)
        columns = self.address[at], self.word[at], self.chunk[at], self.traits[at]
        return Tokens(self.words, self.fault, *columns)

    def text_ids(self) -> Ints:
        """For each address, a hash of all that a network is shown of it."""
        place = scramble(self.traits + scramble(self.position.astype(np.uint64)))
        token = scramble(self.words.raw.value[self.word] ^ place)
        return sum_runs(token, self.starts).view(np.int64)


def tokenise(addresses: pa.Array, lexicon: Lexicon) -> Tokens:
    """Tokenise a string array, which may hold nulls."""
    # A step to a line, so that each one's arrays are freed and their memory serves the next.
    tokens = _pieces(addresses, lexicon)
    tokens = _absorb_punctuation(tokens)
    tokens = _without_unusable(tokens)
    tokens = _read_postcodes(tokens)
    return _join_phrases(tokens, lexicon.phrases)


def _pieces(addresses: pa.Array, lexicon: Lexicon) -> Tokens:
    too_long = pc.greater(pc.utf8_length(addresses), MAX_CHARACTERS)
    pieces = split(pc.if_else(too_long, "", addresses).fill_null("").cast(pa.string()))
    words = lexicon.look_up(pa.concat_arrays([pieces.spellings, lexicon.phrases]))
    fault = too_long.fill_null(False).to_numpy(zero_copy_only=False) * FAULTS.index("too_long")
    found = words.traits[pieces.spelling] | pieces.glued * traits.GLUED
    return Tokens(
        words, fault.astype(np.int8), pieces.address, pieces.spelling, pieces.chunk, found
    )


def _absorb_punctuation(tokens: Tokens) -> Tokens:
    is_token = tokens.has(traits.SHAPE)
    at = np.flatnonzero(is_token)
    marks = np.flatnonzero(~is_token)
    before: Ints = np.cumsum(is_token, dtype=np.int64)[marks]
    marks, after = marks[before < len(at)], at[before[before < len(at)]]
    # Marks before an address's first token or after its last say nothing, a hash sign aside.
    first = np.diff(tokens.address[at], prepend=-1) != 0
    same = tokens.address[marks] == tokens.address[after]
    found = tokens.traits.copy()
    np.bitwise_or.at(found, after[same], found[marks[same]] & ~traits.GLUED)
    found[at[first]] &= ~(traits.COMMA | traits.DASH | traits.SLASH | traits.GLUED)
    return replace(tokens, traits=found).keep(is_token)


def _without_unusable(tokens: Tokens) -> Tokens:
    is_word = tokens.has(traits.WORD | traits.CODE)
    foreign = is_word & (tokens.words.initial[tokens.word] > 127)
    meaningless = tokens.has(traits.GROUPS["placeholder"]) | (tokens.value == 0)
    faults = {
        "too_long": (tokens.fault != 0) | (tokens.lengths > MAX_TOKENS),
        "blank": tokens.lengths == 0,
        "placeholder": tokens.count(meaningless) == tokens.lengths,
        # A foreign name beside an English address is harmless; the network can read no more.
        "other_script": 2 * tokens.count(foreign) >= np.maximum(tokens.count(is_word), 1),
    }
    fault = np.select(list(faults.values()), [FAULTS.index(name) for name in faults])
    return replace(tokens, fault=fault.astype(np.int8)).keep(fault[tokens.address] == 0)


def _read_postcodes(tokens: Tokens) -> Tokens:
    """Mark the second halves of postcodes, and drop the last four digits of a ZIP+4."""
    outward = np.flatnonzero(tokens.has(traits.OUTWARD) & tokens.continues)
    after = outward + 1
    length = tokens.words.length[tokens.word[after]]
    mixed = tokens.has(traits.CODE | traits.ORDINAL | traits.OUTWARD)[after]
    starts_with_digit = tokens.words.initial[tokens.word[after]] <= ord("9")
    inward = after[mixed & (length == np.where(starts_with_digit, 3, 4))]
    found = tokens.traits.copy()
    found[inward] = traits.INWARD

    zips = np.flatnonzero(tokens.has(traits.DIGITS[4]) & tokens.continues & (tokens.position > 0))
    after = zips + 1
    plus_four = tokens.has(traits.DIGITS[3])[after] & (
        tokens.has(traits.GLUED)[after] | (tokens.following[after] == after)
    )
    kept = np.ones(len(found), np.bool_)
    kept[after[plus_four]] = False
    return replace(tokens, traits=found).keep(kept)


def _join_phrases(tokens: Tokens, phrases: pa.Array) -> Tokens:
    """Make one token of each phrase. The phrases are the last of `tokens.words`."""
    words = tokens.words
    known = hash_words(phrases).value
    order = np.argsort(known)
    underscore = hash_words(pa.array(["_"]))
    start = np.flatnonzero(words.starts_phrase[tokens.word])
    text: Hashed = words.raw.take(tokens.word[start])
    word, size = tokens.word.copy(), np.ones(len(tokens.word), np.int64)
    for extra in range(1, LONGEST_PHRASE):
        goes_on = np.flatnonzero(tokens.continues[start + extra - 1])
        start = start[goes_on]
        text = text.take(goes_on).then(underscore).then(words.raw.take(tokens.word[start + extra]))
        at = find(known[order], text.value)
        word[start[at >= 0]] = len(words.length) - len(phrases) + order[at[at >= 0]]
        size[start[at >= 0]] = extra + 1

    kept = np.ones(len(word), np.bool_)
    joined = np.flatnonzero(size > 1)
    joined = joined[np.diff(joined, prepend=-LONGEST_PHRASE) >= np.roll(size[joined], 1)]
    for extra in range(1, LONGEST_PHRASE):
        kept[joined[size[joined] > extra] + extra] = False
    result, found = tokens.word.copy(), tokens.traits.copy()
    result[joined] = word[joined]
    marks = found[joined] & ~words.traits[tokens.word[joined]]
    found[joined] = marks | words.traits[word[joined]]
    return replace(tokens, word=result, traits=found).keep(kept)
