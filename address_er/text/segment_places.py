"""The end of an address: its country, postcode, state or county, and city."""

import re
from collections import defaultdict
from functools import cache

from address_er.text.normalise import LETTERED_POSTCODE, TERMS, data_rows, normal_word, spellings

ZIP = re.compile(r"(\d{5})(?:-?\d{4})?")
# After these, five digits are not a postcode.
NUMBERED_GROUPS = ("Unit", "POBox", "Floor")


@cache
def most_populous_us_cities(count: int) -> list[tuple[str, str]]:
    """City and state code, largest first."""
    rows = data_rows("segment_cities.tsv")
    return [(row["city"], row["us_state"]) for row in rows if row["us_state"]][:count]


def take_places(words: list[str]) -> dict[str, str]:
    """Remove the places from the end of `words`, and return them by field."""
    regions, cities, _ = _lists()
    places: dict[str, str] = {}
    while _drop_commas(words):
        if "PostCode" not in places and (postcode := _postcode(words)):
            places["PostCode"] = postcode
            words.pop()
            continue
        region_length, region = _ending(words, regions)
        city_length, city = _ending(words, cities)
        if (
            region
            and region_length >= city_length
            and "City" not in places
            and region[0] not in places
            and _is_region(words, region_length, region[1])
        ):
            field, name = region
            del words[-region_length:]
        elif city and "City" not in places:
            field, name = city
            del words[-city_length:]
        else:
            break
        places[field] = name
    return places


# By last word: each spelling that ends in it, longest first, with its field and name.
Names = dict[str, list[tuple[list[str], tuple[str, str]]]]


@cache
def _lists() -> tuple[Names, Names, set[tuple[str, str]]]:
    regions = [
        (spelling, row["field"], row["name"])
        for row in data_rows("segment_regions.tsv")
        for spelling in spellings(row["name"], row["other_spellings"])
    ]
    rows = data_rows("segment_cities.tsv")
    short = {"SAINT": "ST", "FORT": "FT", "MOUNT": "MT"}
    cities = [
        (spelling, "City", row["city"].title())
        for row in rows
        for spelling in (row["city"], " ".join(short.get(w, w) for w in row["city"].split()))
    ]
    return (
        _by_last_word(regions),
        _by_last_word(cities),
        {(r["city"].title(), r["us_state"]) for r in rows},
    )


def _by_last_word(entries: list[tuple[str, str, str]]) -> Names:
    names: Names = defaultdict(list)
    for spelling, field, name in sorted(set(entries), key=lambda entry: (-len(entry[0]), entry)):
        names[spelling.split()[-1]].append((spelling.split(), (field, name)))
    return dict(names)


def _drop_commas(words: list[str]) -> bool:
    while words and words[-1] == ",":
        words.pop()
    return bool(words)


def _group(word: str) -> str | None:
    return TERMS[word][0] if word in TERMS else None


def _postcode(words: list[str]) -> str | None:
    last = words[-1]
    if last.isalpha() or (len(words) > 1 and _group(words[-2]) in NUMBERED_GROUPS):
        return None
    if zip_code := ZIP.fullmatch(last):
        return zip_code[1]
    # Four digits are a postcode in Australia, and a ZIP that lost its zero, after a state.
    after_state = len(words) > 1 and words[-2] in _lists()[0] and words[-2] not in TERMS
    if LETTERED_POSTCODE.fullmatch(last) or (after_state and len(last) == 4 and last.isdigit()):
        return normal_word(last)
    return None


def _ending(words: list[str], names: Names) -> tuple[int, tuple[str, str] | None]:
    """The longest name that ends `words`, unless it is the street's own: 12 N Washington."""
    for spelling, entry in names.get(words[-1], ()):
        if words[-len(spelling) :] == spelling and not _needs_a_name(words[: -len(spelling)]):
            return len(spelling), entry
    return 0, None


def _needs_a_name(words: list[str]) -> bool:
    """Whether `words` is only a house number, with or without a direction."""
    return (
        0 < len(words) <= 2
        and words[0][0].isdigit()
        and (len(words) == 1 or _group(words[1]) == "Direction")
    )


def _is_region(words: list[str], length: int, name: str) -> bool:
    """CT, FL and NE are states only after a comma or one of their own cities."""
    if length > 1 or words[-1] not in TERMS or words[-2:-1] == [","]:
        return True
    _, cities, us_cities = _lists()
    city = _ending(words[:-1], cities)[1] if len(words) > 1 else None
    return city is not None and (city[1], name) in us_cities
