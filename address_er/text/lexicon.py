"""What a model knows of single words, worked out for a whole column of them at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.text import traits
from address_er.text.arrays import Bools, Hashes, Ints
from address_er.text.hashing import Hashed, find, hash_words, word_bytes
from address_er.text.vocabulary import read_entries

# More digits than this is a phone number or an id, and would not fit the arithmetic on ranges.
MAX_DIGITS = 9

_PUNCTUATION = {
    ",": traits.COMMA,
    "-": traits.DASH,
    "/": traits.SLASH,
    "#": traits.HASH,
    "&": traits.AMPERSAND,
    "(": traits.OPENED,
    ")": traits.CLOSED,
}
_MARK_OF_BYTE = np.array([_PUNCTUATION.get(chr(byte), 0) for byte in range(256)], np.uint64)
_DIGIT_SHAPES = np.array([0, *traits.DIGITS], np.uint64)
_LETTER_SHAPES = np.array([0, *(traits.LETTERS[i] for i in (0, 1, 2, 3, 4, 4, 5, 5, 6))], np.uint64)


@dataclass(frozen=True)
class Words:
    """Distinct spellings, with one element of each array for each."""

    spelling: pa.Array
    canonical: pa.Array  # street for St, 7 for Seventh, 7th and 007
    raw: Hashed  # of the spelling
    key: Hashed  # of the canonical form
    traits: Hashes
    value: Ints  # of a number or an ordinal, else -1
    region: Ints  # the state or province that the word may name, else 0
    initial: NDArray[np.uint8]
    length: Ints
    starts_phrase: Bools


@dataclass(frozen=True)
class Lexicon:
    """A vocabulary file, and the sorted hashes of common words and of given names."""

    vocabulary: str
    common: Hashes
    given: Hashes

    @cached_property
    def _entries(self) -> "_Entries":
        return _Entries(self.vocabulary)

    @property
    def phrases(self) -> pa.Array:
        """The vocabulary's phrases, such as po_box."""
        return self._entries.phrases

    def keywords(self) -> list[str]:
        """The canonical forms of the words that give an address its structure."""
        return self._entries.keywords

    def look_up(self, spelling: pa.Array) -> Words:
        """Describe lower-case words, numbers, codes, phrases and marks of punctuation."""
        entries = self._entries
        at = pc.index_in(spelling, entries.spellings)
        row = at.fill_null(-1).to_numpy()  # the entries end with a blank one
        canonical = pc.coalesce(entries.canonical.take(at), spelling)
        shape, canonical, value = _shapes(canonical)

        data, starts = word_bytes(spelling)
        initial, length = data[starts[:-1]], np.diff(starts)
        is_word = (shape & traits.WORD) != 0
        shape[is_word] = _LETTER_SHAPES[np.minimum(length[is_word], len(_LETTER_SHAPES) - 1)]
        raw = hash_words(spelling)
        found = shape | entries.traits[row]
        found |= (find(self.common, raw.value) >= 0) * traits.COMMON
        found |= (find(self.given, raw.value) >= 0) * traits.GIVEN_NAME
        found |= ((initial == ord("0")) & (value >= 0)) * traits.LEADING_ZERO
        mark = _MARK_OF_BYTE[initial]
        return Words(
            spelling=spelling,
            canonical=canonical,
            raw=raw,
            key=hash_words(canonical),
            traits=np.where(mark != 0, mark, found),
            value=value,
            region=entries.region[row],
            initial=initial,
            length=length,
            starts_phrase=find(entries.phrase_starts, raw.value) >= 0,
        )


def region_id(code: str) -> int:
    """A small number for a region's postal code, such as TX or NSW; 0 for none."""
    return int(code, 36) if code else 0


class _Entries:
    """The vocabulary as arrays."""

    def __init__(self, vocabulary: str) -> None:
        entries = read_entries(vocabulary)
        self.spellings = pa.array(list(entries), pa.string())
        self.canonical = pa.array([entry.canonical for entry in entries.values()], pa.string())
        bits = {name: int(bit) for name, bit in traits.GROUPS.items()}
        groups = [sum(bits[group] for group in entry.groups) for entry in entries.values()]
        self.traits = np.array([*groups, 0], np.uint64)
        self.region = np.array([*(region_id(entry.region) for entry in entries.values()), 0])
        phrases = [spelling for spelling in entries if "_" in spelling]
        self.phrases = pa.array(phrases, pa.string())
        firsts = pa.array([phrase.partition("_")[0] for phrase in phrases], pa.string())
        self.phrase_starts = np.unique(hash_words(firsts).value)
        nameless = {"state", "province", "territory", "county", "placeholder", "spelled"}
        self.keywords = sorted({e.canonical for e in entries.values() if e.groups - nameless})


def _shapes(words: pa.Array) -> tuple[Hashes, pa.Array, Ints]:
    """Each word's shape, its form without zeros in front or an ordinal's suffix, and its value."""

    def holds(mask: pa.Array) -> Bools:
        return np.asarray(mask.to_numpy(zero_copy_only=False))

    is_number = holds(pc.ascii_is_decimal(words))
    mixed = np.flatnonzero(~is_number & ~holds(pc.utf8_is_alpha(words)))
    codes = words.take(mixed)
    shape = np.full(len(words), traits.LETTERS[0])
    shape[mixed] = np.select(
        [
            holds(pc.match_substring_regex(codes, pattern))
            for pattern in (
                r"^\d+(st|nd|rd|th)$",
                r"^[a-z]\d[a-z]$",
                r"^[a-z]{1,2}\d[a-z\d]?$",
            )
        ],
        [traits.ORDINAL, traits.OUTWARD | traits.SUFFIXED_FSA, traits.OUTWARD],
        traits.CODE,
    )
    numeric = is_number | (shape == traits.ORDINAL)
    digits = pc.ascii_rtrim(words.filter(numeric), "stndrh")
    count = pc.binary_length(digits).to_numpy()
    shape[is_number] = _DIGIT_SHAPES[np.minimum(count[is_number[numeric]], len(traits.DIGITS))]
    numbers = pc.utf8_slice_codeunits(digits, 0, MAX_DIGITS).cast(pa.int64())
    value = np.full(len(words), -1)
    value[numeric] = numbers.to_numpy()
    bare = pc.ascii_lpad(pc.ascii_ltrim(digits, "0"), 1, "0")
    return shape, pc.replace_with_mask(words, pa.array(numeric), bare), value
