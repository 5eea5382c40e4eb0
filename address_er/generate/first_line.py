"""Write the number, street, unit and box of an address."""

from typing import NamedTuple, TypeAlias

from address_er.generate import spelling
from address_er.generate.address import Address, Box, Number, Street
from address_er.generate.names import WORDS, Dice
from address_er.policy import UNKNOWN_ROLE
from address_er.text.ranges import WIDEST_LISTED
from address_er.text.vocabulary import ordinal, spell

# Words with their role. The words of one part have no comma between them.
Part: TypeAlias = list[tuple[str, str]]

_HIGHWAYS = {
    "Highway": ("Highway ", "Hwy ", "Hwy. ", "Hwy #", "Highway No. "),
    "Route": ("Route ", "Rt ", "Rte ", "Rt. ", "State Route "),
    "Interstate": ("Interstate ", "I-", "I ", "I- ", "IH ", "IH-", "I", "Interstate Hwy "),
    "US": ("US Highway ", "US Hwy ", "US-", "US ", "U.S. ", "Highway ", "Hwy ", "US Route "),
    "State": ("State Highway ", "State Hwy ", "SH ", "SR ", "SR-", "State Road ", "Hwy ", "{}-"),
    "County": ("County Road ", "County Rd ", "CR ", "CR-", "Co Rd ", "County Route "),
    "FM": ("FM ", "FM", "F.M. ", "Farm to Market ", "FM Road ", "RM ", "Ranch Road ", "RR "),
    "Loop": ("Loop ", "State Loop "),
    "Range Road": ("Range Road ", "Range Rd ", "Rge Rd "),
    "Concession": ("Concession ", "Conc ", "Concession Rd "),
}
_AFTER_HIGHWAY = ("Rd", "Hwy", "Frontage Rd", "Svc Rd", "Svrd SB", "Service Road", "NB", "Bypass")
_UNITS = {
    "US": (
        *("Suite ", "Suite ", "Suite ", "Apartment ", "Apartment ", "Unit ", "#", "# ", "Room "),
        *("Building ", "Space ", "Suite #", "Apartment #", "Lot ", "Number ", "Department "),
    ),
    "GB": ("Flat ", "Flat ", "Flat ", "Unit ", "Unit ", "Apartment ", "Suite ", "Room ", "Block "),
    "AU": ("Unit ", "Unit ", "U", "Shop ", "Suite ", "Flat ", "Apartment ", "Villa ", "Tenancy "),
}
_UNITS |= {"CA": _UNITS["US"], "IE": _UNITS["GB"], "NZ": _UNITS["AU"]}
_FRENCH = {"Street": ("rue",), "Road": ("chemin", "ch."), "Avenue": ("avenue", "av.")}
_FRENCH |= {"Boulevard": ("boulevard", "boul."), "North": ("Nord",), "South": ("Sud",)}
_FRENCH |= {"West": ("Ouest",)}
# How often 210-218 is written 210-18, which in Canada is flat 210 of number 18.
_SHORT_RANGES = {"US": 0.45, "GB": 0.12, "AU": 0.04}
_BOXES = ("PO Box", "PO Box", "P.O. Box", "P O Box", "Box", "POB", "Post Office Box", "PO Drawer")


class Habits(NamedTuple):
    """How one writer writes."""

    shortens: float
    slips: float


def street_line(dice: Dice, address: Address, habits: Habits) -> Part:
    line: Part = []
    street = address.street
    if address.number:
        if street and street.kind == "site" and dice.chance(0.6):
            line.append((dice.pick(("Unit", "Unit", "Units", "Shop")), "n"))
        elif address.town.country != "US" and dice.chance(0.012):
            line.append((dice.pick(("No.", "No", "Number", "#")), "n"))
        line.append((number(dice, address.number, address.town.country), "n"))
    return line + (street_name(dice, street, address.town.region, habits) if street else [])


def number(dice: Dice, written: Number, country: str) -> str:
    low, high, suffix, prefix = written
    if prefix.endswith("-"):
        return f"{prefix[:-1]}{dice.pick(('-', '-', '-', '', ' '))}{low:02}"
    if prefix:
        return f"{prefix if prefix == 'Lot ' or dice.chance(0.5) else prefix.replace(' ', '')}{low}"
    if high == low:
        return f"{low}{dice.pick(('-', '-', '/', ' & ', ', '))}{low}{suffix}"
    if high:
        end = str(high)
        if low > 99 and low // 100 == high // 100 and dice.chance(_SHORT_RANGES.get(country, 0)):
            end = end[-1:] if low // 10 == high // 10 and dice.chance(0.2) else end[-2:]
        joins: tuple[str, ...] = ("-",) * 9 + (" - ", " - ", " ", " to ", "- ", " -")
        joins += (" & ", " and ", ", ") if high - low <= 4 else ()
        if high - low <= WIDEST_LISTED and country not in ("AU", "NZ"):  # there, 3/5 is a flat
            joins += ("/",) * (3 if high - low <= 4 else 1)
        return f"{low}{'A' * dice.chance(0.015)}{dice.pick(joins)}{end}{'A' * dice.chance(0.02)}"
    if suffix == "1/2":
        return f"{low}{dice.pick((' 1/2', ' 1/2', '½', '-1/2'))}"
    if suffix:
        return f"{low}{dice.pick(('', '', '', '', '', '', ' ', '-'))}{suffix}"
    if low < 13 and dice.chance(0.15 if low == 1 and country == "US" else 0.015):
        return spell(low, as_ordinal=False)[0].title()
    return f"{low:04}" if dice.chance(0.004) else str(low)


def street_name(dice: Dice, street: Street, region: str, habits: Habits) -> Part:
    name, kind = street.name, street.type
    shortens = habits.shortens
    part: Part
    if street.kind == "highway":
        part = [(dice.pick(_HIGHWAYS[kind]).format(region) + name, "s")]
        if dice.chance(0.15):
            part.append((dice.pick(_AFTER_HIGHWAY), "t"))
    elif street.kind == "grid":
        part = [(name, "s"), (spelling.keyword(dice, kind, shortens), "d")]
    else:
        if street.kind == "numbered":
            name = _numbered(dice, int(name)) if name.isdigit() else name
        else:
            name = spelling.name(dice, name, shortens, habits.slips)
        part = [(name, "s")]
        if street.kind == "site":
            kind = dice.pick(WORDS["site"]) if dice.chance(0.15) else kind
            part.append((spelling.name(dice, kind, 2 * shortens, 0), "t"))
        elif region == "QC" and kind in _FRENCH and dice.chance(0.5):
            part.insert(0, (dice.pick(_FRENCH[kind]), "t"))
        elif len(name) == 1 and kind == "Avenue" and name.isalpha():
            part.insert(0, (spelling.keyword(dice, kind, shortens), "t"))
        elif kind and name == street.name and name.isalpha() and dice.chance(0.008):
            part = [(name + kind.lower(), "s")]
        elif kind:
            part.append((spelling.keyword(dice, kind, shortens), "t"))
    if street.direction:
        direction = spelling.keyword(dice, street.direction, 0.45 + shortens / 2)
        if region == "QC" and street.direction in _FRENCH and dice.chance(0.3):
            direction = dice.pick(_FRENCH[street.direction])
        elif len(direction) == 2:
            direction = dice.pick((direction, direction, f"{'.'.join(direction)}.")).upper()
        if street.direction_last != dice.chance(0.25 * (street.kind == "highway") + 0.04):
            part.append((direction, "d"))
        elif len(direction) < 3 and dice.chance(0.06 if name[0].isdigit() else 0.004):
            part[0] = (direction + part[0][0], UNKNOWN_ROLE)
        else:
            part.insert(0, (direction, "d"))
    return part


def _numbered(dice: Dice, value: int) -> str:
    roll = dice.random()
    if value < 100 and roll < (0.35 if value < 13 else 0.06):
        return dice.pick(("-", " ")).join(spell(value, as_ordinal=True)).title()
    if roll > 0.985:
        return f"{value}{dice.pick((' ' + ordinal(value)[-2:], 'th'))}"
    return str(value) if roll > 0.85 else ordinal(value)


def unit(dice: Dice, address: Address, habits: Habits) -> Part:
    """The flat or suite and the floor, if any."""
    part: Part = []
    if address.floor is not None:
        floor = spelling.keyword(dice, "Floor", habits.shortens)
        if address.floor == 0:
            text = dice.pick(
                (f"Ground {floor}", f"Ground {floor} Flat", "Basement", "Lower Ground")
            )
        elif dice.chance(0.4):
            text = f"{dice.pick((floor, 'Level', 'Level', 'Lvl', 'L'))} {address.floor}"
        else:
            text = f"{_numbered(dice, address.floor)} {floor}"
        part.append((text, "u"))
    if address.unit:
        word, space, mark = dice.pick(_UNITS[address.town.country]).partition(" ")
        word = spelling.keyword(dice, word, 0.2 + 0.7 * habits.shortens)
        if dice.chance(0.02):
            word, space = dice.pick(((word, ""), (word[:-1], space), (word, "-")))
        label = address.unit
        if label[0].isalpha() != label[-1].isalpha() and dice.chance(0.25):
            label = f"{label[0]}-{label[1:]}" if label[0].isalpha() else f"{label[:-1]}-{label[-1]}"
        if label.isdigit() and dice.chance(0.05):
            label += f"{dice.pick(('-', ' & ', '/'))}{int(label) + dice.up_to(4)}"
        part.insert(dice.chance(0.7) * len(part), (f"{word}{space}{mark}{label}", "u"))
        if dice.chance(0.06):
            block = dice.pick(("Bldg", "Bldg", "Building", "Block", "Tower"))
            part.insert(0, (f"{block} {dice.pick('AABBCD1122345')}", "u"))
    return part


def box(dice: Dice, written: Box, country: str) -> Part:
    if written.route:
        route = dice.pick(("RR ", "RR ", "Rural Route ", "R.R. ", "RR#", "Route ", "Rt ", "RR"))
        return [(f"{route}{written.route}{dice.pick(('', '', ','))} Box {written.number}", "b")]
    others = ("GPO Box", "Locked Bag", "Private Bag") if country in ("AU", "NZ") else ()
    return [(f"{dice.pick(_BOXES + others)} {'#' * dice.chance(0.04)}{written.number}", "b")]
