"""What a column's name says that it holds. The names themselves are in ``data/headings.toml``."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files

from address_er.errors import InputError

_USUAL = tomllib.loads((files(__package__) / "data" / "headings.toml").read_text(encoding="utf-8"))
_PART_BY_NAME = {name: part for part, names in _USUAL["parts"].items() for name in names}

# Parts that hold the number and the street together, and the parts that they make needless.
_LINES = {"address", "line_1"}
_NUMBER = {"number", "number_suffix"}
_STREET = {"direction", "lesser_street", "street", "street_type", "post_direction"}
# "No" and "Building" often hold something else, so they count only where a street needs them.
_BARE = {"bare_number", "bare_building"}
_PLACES = {"locality", "town", "city", "county", "state", "postcode", "country"}

# The reader tells apart two columns of one name by their positions.
REPEATED = "{name} (column {position})"
_REMARK = re.compile(r" \((column \d+|if \w+|optional|required)\)$", re.IGNORECASE)

Parts = dict[str, list[str]]


def key(name: str) -> str:
    """``name`` without its case, spaces and punctuation."""
    return "".join(_words(name))


def is_known(name: str) -> bool:
    """Whether ``name`` is, as it stands, a usual name for an id or a part of an address."""
    return key(name) in _PART_BY_NAME or key(name) in _USUAL["ids"]


def names_an_address(name: str) -> bool:
    """Whether a column of this name would hold a street address, as "Site Address" would."""
    return not any(map(str.isdigit, name[:-1])) and bool(_addresses([name]))


def id_column(names: Sequence[str]) -> str | None:
    """The column that holds the ids, if there is one."""
    for usual in _USUAL["ids"]:
        for name in names:
            if key(name) == usual:
                return name
    likely = [name for name in names if _last_word(name) in _USUAL["id_endings"]]
    for first in names[:1]:
        numbered = _last_word(first) in _USUAL["first_column_endings"]
        is_glued = _last_word(first).endswith("id") and len(_words(first)) == 1
        is_likeliest = not likely and _part(first)[1] in (None, "bare_number")
        if first in likely or (is_likeliest and (numbered or is_glued)):
            return None if is_known(first) else first
    if len(likely) > 1:
        raise InputError(f"could take its ids from {' or '.join(map(repr, likely))}")
    return likely[0] if likely else None


def address_columns(names: Sequence[str]) -> tuple[str, ...]:
    """The columns that make up the table's address, in the order in which to join them."""
    addresses = _addresses(names)
    if not addresses:
        if located := _by_prefix(names)[""].get("location"):
            return (located[0],)
        raise InputError("has no column with a usual name for an address")
    if len(addresses) > 1 and "" not in addresses:
        raise InputError(f"has several addresses: {', '.join(map(repr, addresses))}")
    parts = addresses.get("") or next(iter(addresses.values()))
    # "Site Address" is often followed by a plain "City" and "Postcode".
    parts = {
        part: found for part, found in _by_prefix(names)[""].items() if part in _PLACES
    } | parts
    parts.pop("location", None)
    if "whole" in parts:
        parts = {"whole": parts["whole"]}
    elif parts.keys() & _LINES:
        # Beside a house number of its own column, "Address 1" holds only the street.
        needless = _STREET | _BARE | (_NUMBER if "street" in parts else set())
        parts = {part: found for part, found in parts.items() if part not in needless}
    elif "number" in parts:
        parts = {part: found for part, found in parts.items() if part not in _BARE}
    elif "bare_number" in parts and id_column(names) is None:
        raise InputError(f"has {parts['bare_number'][0]!r}, a house number or a row number")
    for found in parts.values():
        if len(found) > 1:
            raise InputError(f"has one part of the address in {' and '.join(map(repr, found))}")
    return tuple(parts[part][0] for part in _USUAL["parts"] if part in parts)


def _addresses(names: Sequence[str]) -> dict[str, Parts]:
    """The groups of columns that reach down to a street."""
    return {
        prefix: parts
        for prefix, parts in _by_prefix(names).items()
        if parts.keys() & {"whole", "street", *_LINES}
        and not set(prefix.replace("e mail", "email").split()) & set(_USUAL["not_postal"])
    }


def _by_prefix(names: Sequence[str]) -> dict[str, Parts]:
    groups: dict[str, Parts] = defaultdict(dict)
    for name in names:
        prefix, part = _part(name)
        if part:
            groups[prefix].setdefault(part, []).append(name)
    return groups


def _part(name: str) -> tuple[str, str | None]:
    """The words before the longest usual name that ends ``name``, and the part that it means."""
    words = _words(_REMARK.sub("", name))
    for start in range(len(words)):
        if part := _PART_BY_NAME.get("".join(words[start:])):
            # "Site Address City" goes with "Site Address".
            before = words[:start]
            return " ".join(before[:-1] if before[-1:] in (["address"], ["addr"]) else before), part
    return "", None


def _last_word(name: str) -> str:
    return "".join(_words(name)[-1:])


def _words(name: str) -> list[str]:
    name = re.sub(r"(?<=\w) ?#$", " number", unicodedata.normalize("NFKC", name))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())
