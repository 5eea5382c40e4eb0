"""The paper's segmentation of an address into 14 fields.

Places come off the end by look-up. What is left is reduced to its shape, a letter for each word,
and regular expressions over that shape find the other fields. Most addresses share their shape
with many others, so the expressions seldom run.
"""

import re
from functools import lru_cache

import pyarrow as pa

from address_er.text.normalise import (
    ORDINAL,
    SPELLED_ORDINALS,
    TERMS,
    WORDS_REMEMBERED,
    normal_word,
    words,
)
from address_er.text.segment_places import take_places
from address_er.text.tokens import MAX_CHARACTERS

# Address keeps what no other field claims. Street is a second street, after the first's name.
FIELDS = (
    "Address",
    "Person",
    "Unit",
    "Floor",
    "House",
    "Area-District",
    "POBox",
    "Street",
    "StreetNumber",
    "StreetName",
    "PostCode",
    "City",
    "County-State",
    "Country",
)
SEGMENTS = pa.struct([(field, pa.string()) for field in FIELDS])
# As columns beside a user's own, which are often called Address or City too.
COLUMNS = pa.schema([(f"parsed_{field}", pa.string()) for field in FIELDS])

# The other letters are n for a number, o an ordinal, l a lone letter or a code, and w a word.
GROUP_LETTERS = {
    "Person": "p",
    "Unit": "u",
    "Floor": "f",
    "Level": "g",
    "House": "h",
    "POBox": "x",
    "Direction": "d",
    "Street": "s",
    "Name": "w",
}
TAKEN = "_"
SHAPES_REMEMBERED = 2**14

_NAME = "[wdshlog]"
_TYPED_STREET = rf"(?:dn|{_NAME}){_NAME}*s(?:d|n(?!{_NAME}))?"
# A marker's number is the street's when the marker lost its own: STE 123 ABC CT.
_OWN_NUMBER = rf"(?:n(?!{_NAME}+(?:[,_]|$))|n(?=.*n))"

# In order, each fills its fields once, and hides what it matched from the later ones.
RULES = tuple(
    (re.compile(pattern), fields)
    for pattern, fields in [
        (r"x([nl])", ("POBox",)),
        (r"p([wdshlg]+)", ("Person",)),
        (r"(o|g+)f", ("Floor",)),
        (rf"f({_OWN_NUMBER}|l)", ("Floor",)),
        (r"(?:^|(?<=[,_s]))(n)f", ("Floor",)),
        (r"(?:^|(?<=[,_s]))(g)(?=[,_n]|$)", ("Floor",)),
        (rf"u+({_OWN_NUMBER}|[ld])", ("Unit",)),
        (rf"(n)({_TYPED_STREET})", ("StreetNumber", "StreetName")),
        (rf"(n),({_TYPED_STREET})", ("StreetNumber", "StreetName")),
        (rf"(n)({_NAME}+u?)(?=[,_uf]|$)", ("StreetNumber", "StreetName")),
        (rf"({_NAME}*h[nl]?)(?=[,_]|$)", ("House",)),
        (rf"({_TYPED_STREET})", ("StreetName",)),
        (rf"({_TYPED_STREET})", ("Street",)),
    ]
)


def segment(address: str) -> dict[str, str]:
    """The fields that the address has, normalised. `FIELDS` lists those that it may have."""
    rest = words(address)
    fields = take_places(rest)
    normal = list(map(normal_word, rest))
    for field, start, stop in _layout("".join(map(_letter, rest)), "City" in fields):
        value = " ".join(normal[start:stop])
        fields[field] = f"{fields[field]}, {value}" if field in fields else value
    return fields


def segment_arrow(addresses: pa.Array) -> pa.StructArray:
    """A column of the 14 fields, null for an address that is null or too long to be one."""
    rows = [
        None if text is None or len(text) > MAX_CHARACTERS else segment(text)
        for text in addresses.to_pylist()
    ]
    return pa.array(rows, SEGMENTS)


def segment_columns(addresses: pa.Array) -> pa.RecordBatch:
    """The same as 14 columns, for files that cannot nest them."""
    return pa.record_batch(segment_arrow(addresses).flatten(), schema=COLUMNS)


@lru_cache(WORDS_REMEMBERED)
def _letter(word: str) -> str:
    if word in TERMS:
        return GROUP_LETTERS[TERMS[word][0]]
    if word in SPELLED_ORDINALS or ORDINAL.fullmatch(word):
        return "o"
    if word == ",":
        return ","
    if word[0].isdigit():
        return "n"
    return "w" if word.isalpha() and len(word) > 1 else "l"


@lru_cache(SHAPES_REMEMBERED)
def _layout(shape: str, has_city: bool) -> tuple[tuple[str, int, int], ...]:
    """Each field of an address of this shape, with the range of its words."""
    spans: dict[str, tuple[int, int]] = {}
    for pattern, fields in RULES:
        if fields[-1] not in spans and (found := pattern.search(shape)):
            spans.update({field: found.span(group) for group, field in enumerate(fields, 1)})
            shape = shape[: found.start()] + TAKEN * len(found[0]) + shape[found.end() :]
    layout = [(field, *span) for field, span in spans.items()]
    # Names after the street or box are places that the lists lack, and the last is the city.
    street_end = (spans.get("StreetName") or spans.get("POBox") or (0, len(shape)))[1]
    leftovers = list(re.finditer(r"[^,_puf]+", shape))
    for part in leftovers:
        if part.start() < street_end or "n" in part[0]:
            field = "Address"
        else:
            field = "City" if part is leftovers[-1] and not has_city else "Area-District"
        layout.append((field, *part.span()))
    return tuple(layout)
