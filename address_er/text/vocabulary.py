"""The vocabulary file: which spellings are one word, and what kind of word each is."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).with_name("data")

REGION_GROUPS = ("state", "province", "territory")

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


class Entry(NamedTuple):
    """What the vocabulary says of one spelling."""

    canonical: str
    groups: frozenset[str]
    region: str  # the postal code of the state or province that it may name


def read_groups(text: str) -> dict[str, list[list[str]]]:
    """The lines under each `[heading]` of a data file, split on white space."""
    groups: dict[str, list[list[str]]] = {}
    lines: list[list[str]] = []
    for line in text.splitlines():
        if line.startswith("["):
            lines = groups.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line.split())
    return groups


def read_entries(text: str) -> dict[str, Entry]:
    """Every spelling of a vocabulary file. A phrase keeps its underscores."""
    entries: dict[str, Entry] = {}
    groups = read_groups(text)
    if "street" in groups:
        groups["spelled"] = list(_spelled_numbers())
    for group, lines in groups.items():
        if group == "placeholder":
            lines = [[word] for line in lines for word in line]
        for line in lines:
            is_region = group in REGION_GROUPS
            shared = next((entries[word].canonical for word in line if word in entries), line[0])
            for word in line:
                # Ct stays Court, and Penn stays Penn: a region is recognised by its code instead.
                canonical = word if is_region else shared
                old = entries.get(word, Entry(canonical.replace("_", ""), frozenset(), ""))
                region = line[1] if is_region else old.region
                entries[word] = Entry(old.canonical, old.groups | {group}, region)
    return {word: entry for word, entry in entries.items() if not _is_bare_number(word, entry)}


def ordinal(number: int) -> str:
    """1st, 2nd, 11th, 23rd."""
    suffixes = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


def spell(number: int, *, as_ordinal: bool) -> list[str]:
    """A number from 1 to 99 in words."""
    small = (_ORDINALS if as_ordinal else _CARDINALS).split()
    if number < 20:
        return [small[number - 1]]
    tens = _TENS.split()[number // 10 - 2]
    if number % 10:
        return [tens, small[number % 10 - 1]]
    return [tens[:-1] + "ieth" if as_ordinal else tens]


def _spelled_numbers() -> Iterator[list[str]]:
    for number in range(1, 100):
        yield [str(number), "_".join(spell(number, as_ordinal=False))]
        words = spell(number, as_ordinal=True)
        yield [ordinal(number), "_".join(words), "".join(words)]


def _is_bare_number(word: str, entry: Entry) -> bool:
    return word[0].isdigit() and entry.groups == {"spelled"}
