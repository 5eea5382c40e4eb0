"""Write the number, street and box of an address."""

import numpy as np

from address_er.generate import spelling
from address_er.generate.address import GRID, HIGHWAY, NUMBERED, SITE, Address, Number, Street
from address_er.generate.columns import (
    Column,
    Mask,
    Texts,
    digits,
    each,
    filled,
    first_of,
    has,
    holds,
    starts_with_digit,
    where,
)
from address_er.generate.dice import Choices, Dice, Die
from address_er.generate.layout import Part
from address_er.generate.names import WORDS
from address_er.generate.spelling import Habits
from address_er.generate.towns import Town
from address_er.policy import UNKNOWN_ROLE
from address_er.text.ranges import WIDEST_LISTED
from address_er.text.vocabulary import ordinal, spell

_HIGHWAYS = Choices(
    {
        "Highway": ("Highway ", "Hwy ", "Hwy. ", "Hwy #", "Highway No. "),
        "Route": ("Route ", "Rt ", "Rte ", "Rt. ", "State Route "),
        "Interstate": ("Interstate ", "I-", "I ", "I- ", "IH ", "IH-", "I", "Interstate Hwy "),
        "US": ("US Highway ", "US Hwy ", "US-", "US ", "U.S. ", "Highway ", "Hwy ", "US Route "),
        "State": (
            "State Highway ",
            "State Hwy ",
            "SH ",
            "SR ",
            "SR-",
            "State Road ",
            "Hwy ",
            "{}-",
        ),
        "County": ("County Road ", "County Rd ", "CR ", "CR-", "Co Rd ", "County Route "),
        "FM": ("FM ", "FM", "F.M. ", "Farm to Market ", "FM Road ", "RM ", "Ranch Road ", "RR "),
        "Loop": ("Loop ", "State Loop "),
        "Range Road": ("Range Road ", "Range Rd ", "Rge Rd "),
        "Concession": ("Concession ", "Conc ", "Concession Rd "),
    }
)
_AFTER_HIGHWAY = ("Rd", "Hwy", "Frontage Rd", "Svc Rd", "Svrd SB", "Service Road", "NB", "Bypass")
_FRENCH = Choices(
    {
        "Street": ("rue",),
        "Road": ("chemin", "ch."),
        "Avenue": ("avenue", "av."),
        "Boulevard": ("boulevard", "boul."),
        "North": ("Nord",),
        "South": ("Sud",),
        "East": ("Est",),
        "West": ("Ouest", "O", "O."),
    }
)
# How often 210-218 is written 210-18, which in Canada is flat 210 of number 18.
_SHORT_RANGES = {"US": 0.45, "GB": 0.12, "AU": 0.04}
_BOXES = ("PO Box", "PO Box", "P.O. Box", "P O Box", "Box", "POB", "Post Office Box", "PO Drawer")


def street_line(dice: Dice, address: Address, habits: Habits) -> Part:
    line, town, numbered = Part(dice.size), address.town, address.number.present
    in_site, marked, _ = first_of(
        numbered & (address.street.kind == SITE) & dice.chance(0.6),
        numbered & ~town.within("US") & dice.chance(0.012),
    )
    line.append(in_site, dice[in_site].pick(("Unit", "Unit", "Units", "Shop")), "n")
    line.append(marked, dice[marked].pick(("No.", "No", "Number", "#")), "n")
    line.append(numbered, _number(dice[numbered], address.number[numbered], town[numbered]), "n")
    add_street(dice, line, address.street.present, address.street, town.region, habits)
    return line


def _number(dice: Dice, number: Number, town: Town) -> Texts:
    low, written = number.low, digits(number.low)
    compound, spelt, padded, _ = first_of(
        (number.high > 0) | has(number.suffix) | has(number.prefix),
        (low < 13) & dice.chance(np.where((low == 1) & town.within("US"), 0.15, 0.015)),
        dice.chance(0.004),
    )
    fields = vars(number[compound]).values()
    written[compound] = dice.each(_compound_number, *fields, town.country[compound])
    written[spelt] = each(lambda value: spell(value, as_ordinal=False)[0].title(), low[spelt])
    written[padded] = each(str.zfill, written[padded], 4)
    return written


def _compound_number(die: Die, low: int, high: int, suffix: str, prefix: str, country: str) -> str:
    if prefix.endswith("-"):
        return f"{prefix[:-1]}{die.pick(('-', '-', '-', '', ' '))}{low:02}"
    if prefix:
        return f"{prefix if prefix == 'Lot ' or die.chance(0.5) else prefix.replace(' ', '')}{low}"
    if high == low:
        return f"{low}{die.pick(('-', '-', '/', ' & ', ', '))}{low}{suffix}"
    if high:
        end = str(high)
        if low > 99 and low // 100 == high // 100 and die.chance(_SHORT_RANGES.get(country, 0)):
            end = end[-1:] if low // 10 == high // 10 and die.chance(0.2) else end[-2:]
        joins: tuple[str, ...] = ("-",) * 9 + (" - ", " - ", " ", " to ", "- ", " -")
        joins += (" & ", " and ", ", ") if high - low <= 4 else ()
        if high - low <= WIDEST_LISTED and country not in ("AU", "NZ"):  # there, 3/5 is a flat
            joins += ("/",) * (3 if high - low <= 4 else 1)
        return f"{low}{'A' * die.chance(0.015)}{die.pick(joins)}{end}{'A' * die.chance(0.02)}"
    if suffix == "1/2":
        return f"{low}{die.pick((' 1/2', ' 1/2', '½', '-1/2'))}"
    return f"{low}{die.pick(('', '', '', '', '', '', ' ', '-'))}{suffix}"


def nth(die: Die, value: int) -> str:
    roll = die.random()
    if value < 100 and roll < (0.35 if value < 13 else 0.06):
        return die.pick(("-", " ")).join(spell(value, as_ordinal=True)).title()
    if roll > 0.985:
        return f"{value}{die.pick((' ' + ordinal(value)[-2:], 'th'))}"
    return str(value) if roll > 0.85 else ordinal(value)


def add_street(
    dice: Dice, line: Part, rows: Mask, street: Street, region: Texts, habits: Habits
) -> None:
    """Write the streets of some rows at the end of their lines."""
    at = rows.nonzero()[0]
    dice, street, region, habits = dice[rows], street[at], region[at], habits[at]
    name = _street_name(dice, street, region, habits)
    kind, kind_first, fused = _street_type(dice, street, name, region, habits)
    name[fused] += each(str.lower, street.type[fused])
    direction, headed = filled(dice.size, ""), has(street.direction)
    direction[headed] = _direction(
        dice[headed], street.direction[headed], region[headed], habits.shortens[headed]
    )

    highway = street.kind == HIGHWAY
    last = headed & (street.direction_last != dice.chance(0.25 * highway + 0.04))
    roll = dice.random()
    glued = holds(headed & ~last & (roll < 0.06), lambda text: len(text) < 3, direction)
    glued &= highway | holds(glued, starts_with_digit, name) | (roll < 0.004)
    for text, leads in ((kind, glued & kind_first), (name, glued & ~kind_first)):
        text[leads] = direction[leads] + text[leads]

    for written, text, role in (
        (headed & ~last & ~glued, direction, "d"),
        (kind_first, kind, np.where(glued, UNKNOWN_ROLE, "t")),
        (np.ones_like(headed), name, np.where(glued & ~kind_first, UNKNOWN_ROLE, "s")),
        (has(kind) & ~kind_first, kind, np.where(street.kind == GRID, "d", "t")),
        (last, direction, "d"),
    ):
        line.append(at[written], text[written], role if isinstance(role, str) else role[written])


def _street_name(dice: Dice, street: Street, region: Texts, habits: Habits) -> Texts:
    name = street.name.copy()
    highway, numbered, _, worded = first_of(
        street.kind == HIGHWAY, street.kind == NUMBERED, street.kind == GRID
    )
    system = _HIGHWAYS.pick(dice[highway], street.type[highway])
    name[highway] = each(str.format, system, region[highway]) + name[highway]
    numbered = holds(numbered, str.isdigit, name)
    name[numbered] = dice.each(nth, name[numbered].astype(np.int64))
    name[worded] = spelling.name(dice[worded], name[worded], habits[worded])
    return name


def _street_type(
    dice: Dice, street: Street, name: Texts, region: Texts, habits: Habits
) -> tuple[Texts, Mask, Mask]:
    """The type as written, whether it comes first, and whether it is run into the name instead."""
    typed, in_french = has(street.type), filled(dice.size, "")
    quebec = (region == "QC") & dice.chance(0.5)
    in_french[quebec] = _FRENCH.pick(dice[quebec], street.type[quebec])
    highway, site, french, lettered, fused, _ = first_of(
        street.kind == HIGHWAY,
        street.kind == SITE,
        has(in_french),
        holds(street.type == "Avenue", lambda text: len(text) == 1 and text.isalpha(), name),
        holds(typed & dice.chance(0.008), lambda x, y: x == y and x.isalpha(), name, street.name),
    )
    kind, usual = where(french, in_french), typed & ~(highway | site | french | fused)
    kind[usual] = spelling.keyword(dice[usual], street.type[usual], habits.shortens[usual])
    served = highway & dice.chance(0.15)
    kind[served] = dice[served].pick(_AFTER_HIGHWAY)
    sort = where(dice[site].chance(0.15), dice[site].pick(WORDS["site"]), street.type[site])
    shortens = 2 * habits.shortens[site]
    kind[site] = spelling.name(dice[site], sort, Habits(shortens, slips=np.zeros_like(shortens)))
    return kind, french | lettered, fused


def _direction(dice: Dice, direction: Texts, region: Texts, shortens: Column) -> Texts:
    written = spelling.keyword(dice, direction, 0.45 + shortens / 2)
    initials = each(lambda text: len(text) == 2 and text.isalpha(), written, dtype=bool)
    written[initials] = each(str.upper, written[initials])
    dotted = initials & dice.chance(1 / 3)
    written[dotted] = each(".".join, written[dotted]) + "."
    french = (region == "QC") & dice.chance(0.3)
    written[french] = _FRENCH.pick(dice[french], direction[french], otherwise=written[french])
    return written


def box(die: Die, number: int, route: int, country: str) -> str:
    if route:
        word = die.pick(("RR ", "RR ", "Rural Route ", "R.R. ", "RR#", "Route ", "Rt ", "RR"))
        return f"{word}{route}{die.pick(('', '', ','))} Box {number}"
    others = ("GPO Box", "Locked Bag", "Private Bag") if country in ("AU", "NZ") else ()
    return f"{die.pick(_BOXES + others)} {'#' * die.chance(0.04)}{number}"
