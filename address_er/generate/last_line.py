"""Write the locality, town, region, postcode and country of an address."""

from address_er.generate import spelling
from address_er.generate.address import Address
from address_er.generate.columns import (
    Column,
    Mask,
    Texts,
    digits,
    each,
    first_of,
    has,
    holds,
    where,
)
from address_er.generate.dice import Choices, Dice, Die
from address_er.generate.layout import Layout
from address_er.generate.names import invent
from address_er.generate.postcodes import FINE_POSTCODES
from address_er.generate.spelling import Habits, Words
from address_er.generate.towns import Town

_COUNTRIES = Choices(
    {
        "US": ("USA", "US", "United States", "U.S.A.", "United States of America"),
        "GB": ("UK", "United Kingdom", "England", "England, UK", "GB", "Scotland"),
        "CA": ("Canada", "Canada", "CA", "CAN"),
        "AU": ("Australia", "Australia", "AU", "AUS"),
        "NZ": ("New Zealand", "NZ"),
        "IE": ("Ireland", "Ireland", "IE", "Republic of Ireland"),
    }
)
_NICKNAMES = Choices(
    {
        "Los Angeles": ("LA", "L.A."),
        "New York": ("NY", "NYC"),
        "New York City": ("NY", "NYC"),
        "San Francisco": ("SF", "San Fran"),
        "Philadelphia": ("Phila", "Philly"),
        "Oklahoma City": ("OKC", "Okla City"),
        "Salt Lake City": ("SLC", "Salt Lake"),
        "Kansas City": ("KC",),
        "Minneapolis": ("Mpls",),
    }
)
# Counties that have been renamed, merged or abolished live on in people's addresses.
_OLD_COUNTIES = (
    "Middlesex",
    "Avon",
    "Cleveland",
    "North Humberside",
    "Lancashire",
    "Surrey",
    "Kent",
)


def add_place(dice: Dice, layout: Layout, address: Address, habits: Habits) -> None:
    town, start, british = address.town, layout.size.copy(), address.town.within("GB")
    careful = Habits(habits.shortens, habits.slips / 2)
    locality, name = address.locality.copy(), address.town_name.copy()
    short = dice.chance(0.15)
    name[short] = _NICKNAMES.pick(dice[short], name[short], otherwise=name[short])
    for text in (locality, name):
        rows = has(text)
        text[rows] = spelling.name(dice[rows], text[rows], careful[rows])
        layout.add(rows, text[rows], "p")
    rows = british & (layout.size > start) & dice.chance(0.06)
    repeated = where(has(locality) & (~has(name) | dice.chance(0.5)), locality, name)
    layout.add(rows, repeated[rows], "p")

    def last_or_before(early: Mask) -> Column:
        return layout.size - (early & (layout.size > start))

    rows = has(address.region)
    region = _region(dice[rows], address.region[rows], town[rows])
    layout.add(rows, region, "r", at=last_or_before(british & dice.chance(0.06)))
    rows = has(address.postcode)
    postcode = _postcode(dice[rows], address.postcode[rows], town[rows])
    layout.add(rows, postcode, "z", at=last_or_before(dice.chance(0.03)))
    rows = town.within("US") & (layout.size > start + 1) & dice.chance(0.015)
    layout.add(rows, invent(dice[rows], "{proper_word} {County|Co|Twp}"), "r", at=start + 1)
    rows = (layout.size > start) & dice.chance(0.07)
    country = _COUNTRIES.pick(dice[rows], town.country[rows])
    layout.add(rows, country, "r", at=last_or_before(dice.chance(0.2)))
    _add_leftovers(dice, layout, town)


def _add_leftovers(dice: Dice, layout: Layout, town: Town) -> None:
    """What an export leaves after an address: coordinates, a phone number, an empty cell."""
    roll = dice.random()
    located, phoned, empty, _ = first_of(roll < 0.005, roll < 0.008, roll < 0.013)
    layout.add(located, dice.each(_coordinates, town[located].lat, town[located].lon), "o")
    form = dice[phoned].pick(("({}) {}-0{}", "{}-{}-0{}", "Tel 0{} {}{}"))
    numbers = (dice[phoned].between(200, 999) for _ in range(3))
    layout.add(phoned, each(str.format, form, *numbers), "o")
    layout.add(empty, dice[empty].pick(("NULL", "nan", "None", "N/A", "0")), "o")


def _coordinates(die: Die, lat: float, lon: float) -> str:
    places = die.pick((4, 6, 6, 9))
    return f"({lat + die.random() / 50:.{places}f}, {lon + die.random() / 50:.{places}f})"


def _region(dice: Dice, region: Texts, town: Town) -> Texts:
    written = region.copy()
    county, dublin, irish, longer, _ = first_of(
        town.within("GB"),
        holds((region == "Dublin") & dice.chance(0.7), lambda code: code[0] == "D", town.postcode),
        town.within("IE"),
        dice.chance(0.2),
    )
    renamed = county & dice.chance(0.08)
    written[renamed] = dice[renamed].pick(_OLD_COUNTIES)
    words = Words(written[county], spelling.count_words(written[county]))
    words.all = spelling.keyword(dice.sized(len(words.all)), words.all, 0.2)
    written[county] = words.joined()
    written[dublin] = each(lambda code: f"Dublin {int(code[1:])}", town.postcode[dublin])
    written[irish] = dice[irish].pick(("Co. ", "Co ", "County ", "")) + region[irish]
    key = town.country[longer] + " " + region[longer]
    written[longer] = spelling.region_names().pick(dice[longer], key, otherwise=region[longer])
    return written


def _postcode(dice: Dice, postcode: Texts, town: Town) -> Texts:
    written, roll = postcode.copy(), dice.random()
    fine = town.within(*FINE_POSTCODES)
    squeezed, _, plus_four, floated, stripped, _ = first_of(
        fine & (roll < 0.12), fine, town.within("US") & (roll < 0.2), roll > 0.99, roll > 0.75
    )
    written[squeezed] = each(str.replace, postcode[squeezed], " ", "")
    four = each(str.zfill, digits(dice[plus_four].between(1, 9999)), 4)
    written[plus_four] += dice[plus_four].pick(("-", "-", "-", "-", "", " ")) + four
    # These have been through a column of numbers.
    written[floated | stripped] = each(str.lstrip, postcode[floated | stripped], "0")
    written[floated] += ".0"
    return written
