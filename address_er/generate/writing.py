"""Write an address out as one line of text, with the role of each word."""

from address_er.generate import first_line, names, spelling
from address_er.generate.address import Address
from address_er.generate.first_line import Habits, Part
from address_er.generate.names import WORDS, Dice
from address_er.policy import UNKNOWN_ROLE

_COUNTRIES = {
    "US": ("USA", "US", "United States", "U.S.A.", "United States of America"),
    "GB": ("UK", "United Kingdom", "England", "England, UK", "GB", "Scotland"),
    "CA": ("Canada", "Canada", "CA", "CAN"),
    "AU": ("Australia", "Australia", "AU", "AUS"),
    "NZ": ("New Zealand", "NZ"),
    "IE": ("Ireland", "Ireland", "IE", "Republic of Ireland"),
}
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


def write(dice: Dice, address: Address) -> tuple[str, str]:
    """The text, and a letter of `policy.ROLES` for each of its `splitting.chunks`."""
    british = address.town.country in ("GB", "IE")
    shortens = dice.pick((0, 0, 0.1, 0.1, 0.5, 0.9) if british else (0, 0.1, 0.6, 0.95, 0.95))
    habits = Habits(shortens, slips=dice.pick((0.01, 0.03, 0.12)))
    premises, place = _premises(dice, address, habits), _place(dice, address, habits)
    parts = place + premises if dice.chance(0.012) else premises + place
    if len(parts) > 2 and dice.chance(0.012):
        parts.insert(dice.between(0, len(parts) - 1), parts.pop(dice.between(0, len(parts) - 1)))

    commas = dice.pick((1, 1, 1, 1, 0.85, 0) if british else (1, 1, 0.8, 0.5, 0, 0))
    words: list[str] = []
    roles: list[str] = []
    for part in parts:
        if words and dice.chance(commas * (0.4 if part[0][1] in "zu" and not british else 1)):
            words[-1] += ","
        for text, role in part:
            words.append(text)
            roles.append(role * len(text.replace(",", " ").split()))
    text, roll = " ".join(words), dice.random()
    if roll < 0.03:
        text = text.replace(", ", ",")
    return (text.upper() if roll > 0.6 else text.lower() if roll > 0.56 else text), "".join(roles)


def _premises(dice: Dice, address: Address, habits: Habits) -> list[Part]:
    country = address.town.country
    line = first_line.street_line(dice, address, habits)
    named = [
        [(_premises_name(dice, name, habits), "h")]
        for name in (address.occupier, address.host, address.house)
        if name
    ]
    if address.unit and _unit_into_number(dice, address, line, named):
        address = address.copy()
        address.unit = ""
    lines = [line] if line else []
    if address.number and len(line) > 1:
        roll = dice.random()
        if roll < (0.03 if country == "GB" else 0.005):
            lines = [line[:1], line[1:]]
        elif roll > 0.992 and line[0][0].isdigit() and line[1][0][0].isalpha():
            line[:2] = [(line[0][0] + line[1][0], UNKNOWN_ROLE)]
        elif roll > 0.98 and country == "CA" and line[1][0][0].isdigit():
            line.insert(1, ("-", "o"))
        elif 0.5 < roll < 0.504:
            line.append(line.pop(0))
    if address.street and country == "GB" and dice.chance(0.015):
        lines.append(first_line.street_name(dice, address.street, "", habits))
    if address.via and address.corner:
        lead = dice.pick(("Cnr", "Cnr", "Corner", "Corner of", "Cnr.", "", "", ""))
        join = dice.pick(("&", "&", "and", "and", "at", "/"))
        line[:0] = [(lead, "o")] if lead else []
        line += [(join, "o"), *first_line.street_name(dice, address.via, "", habits)]
    elif address.via:
        lines.append(first_line.street_name(dice, address.via, "", habits))
    if address.box:
        lines.insert(dice.chance(0.7) * len(lines), first_line.box(dice, address.box, country))

    parts = named + lines if dice.chance(0.93) else lines + named
    if unit := first_line.unit(dice, address, habits):
        after = dice.chance(0.8 if country in ("US", "CA") else 0.08)
        parts.insert(
            len(parts) if after else dice.pick((0, max(len(named) - 1, 0), len(named))), unit
        )
    _add_remarks(dice, parts, country)
    return parts


def _premises_name(dice: Dice, name: str, habits: Habits) -> str:
    for kind, initials in (("Primary Care Centre", "PCC"), ("Health Centre", "HC")):
        if name.endswith(kind) and dice.chance(0.15):
            name = name.replace(kind, initials)
    if dice.chance(0.05) and not name.startswith("The "):
        name = f"The {name}"
    return spelling.name(dice, name, 0.3 + habits.shortens, habits.slips)


def _unit_into_number(dice: Dice, address: Address, line: Part, named: list[Part]) -> bool:
    """Write the unit with no word before it, where the country has a way to."""
    unit, country, roll = address.unit, address.town.country, dice.random()
    numbered = address.number is not None and len(line) > 1 and line[0][0][0].isdigit()
    if numbered and country in ("AU", "NZ") and roll < 0.7:
        word = dice.pick(("", "", "", "", "Unit ", "Shop ", "U", "Flat "))
        line[0] = (f"{word}{unit}{dice.pick(('/', '/', '/', ' / '))}{line[0][0]}", "n")
    elif numbered and country == "CA" and roll < 0.55:
        mark = "#" * dice.chance(0.2)
        line[0] = (f"{mark}{unit}{dice.pick(('-', '-', '-', ' - '))}{line[0][0]}", "n")
    elif country in ("GB", "IE") and address.house and roll < 0.4:
        named[-1].insert(0, (unit, "u"))
    elif numbered and country == "GB" and _is_tenement(address, roll):
        line[0] = (f"{line[0][0]}/{unit}", "n")
    elif numbered and country == "GB" and unit.isdigit() and roll > 0.9:
        flat = f"{int(unit) % 5}/{int(unit) // 5 % 3 + 1}"
        named.append([(dice.pick((flat, f"Flat {flat}", f"{flat[0]}F{flat[2]}")), "u")])
    elif numbered and country == "US" and line[-1][1] == "t" and roll < 0.05:
        line.append((unit, "u"))
    else:
        return False
    return True


def _is_tenement(address: Address, roll: float) -> bool:
    """Whether flat 3 of number 15 is written 15/3, as it is in Edinburgh."""
    number, unit = address.number, address.unit
    fits = number is not None and not number.high and unit.isdigit() and len(unit) < 3
    return fits and roll < (0.8 if address.town.postcode.startswith("EH") else 0.1)


def _add_remarks(dice: Dice, parts: list[Part], country: str) -> None:
    """What people add that says nothing of which building it is."""
    roll = dice.random()
    if roll > 0.1:
        return
    if roll < 0.035:
        parts.insert(0 if dice.chance(0.85) else len(parts), [(names.addressee(dice), "o")])
    elif roll < 0.04:
        parts.insert(0, [(dice.pick(("Ste", "Apt", "Unit", "Floor", "Flat")), "o")])
    elif roll < 0.06:
        parts.append([(dice.pick(WORDS["remark"]), "o")])
    elif roll < 0.075:
        code = f"{dice.pick(('MC', 'M/C', 'MS', 'Bldg', 'Gate', 'Store'))} {dice.up_to(999)}"
        parts.append(
            [(f"({dice.pick((code, dice.pick(WORDS['remark']), names.house(dice)))})", "o")]
        )
    elif roll < 0.09:
        where = dice.pick(("Off", "Near", "Nr", "Opp", "at", "Corner of", "Cnr", "Next to"))
        kind = dice.pick(("Road", "Street", "St", "Ave", "Station"))
        parts.append([(f"{where} {names.proper_word(dice)} {kind}", "o")])
    elif country == "US":
        parts.append([(names.occupier(dice, ()), "o")])


def _place(dice: Dice, address: Address, habits: Habits) -> list[Part]:
    country = address.town.country
    parts: list[Part] = [
        [(spelling.name(dice, name, habits.shortens, habits.slips / 2), "p")]
        for name in (address.locality, address.town_name)
        if name
    ]
    if parts and country == "GB" and dice.chance(0.06):
        parts.append(list(dice.pick(parts)))
    if address.region:
        region = [(_region(dice, address), "r")]
        parts.insert(len(parts) - (country == "GB" and dice.chance(0.06)), region)
    if address.postcode:
        at = len(parts) - (bool(parts) and dice.chance(0.03))
        parts.insert(at, [(_postcode(dice, address), "z")])
    if len(parts) > 1 and country == "US" and dice.chance(0.015):
        parts.insert(1, [(f"{names.proper_word(dice)} {dice.pick(('County', 'Co', 'Twp'))}", "r")])
    if parts and dice.chance(0.07):
        parts.insert(len(parts) - dice.chance(0.2), [(dice.pick(_COUNTRIES[country]), "r")])
    return parts + _leftovers(dice, address)


def _leftovers(dice: Dice, address: Address) -> list[Part]:
    """What an export leaves after an address: coordinates, a phone number, an empty cell."""
    roll = dice.random()
    if roll < 0.005:
        lat, lon = (at + dice.random() / 50 for at in (address.town.lat, address.town.lon))
        digits = dice.pick((4, 6, 6, 9))
        return [[(f"({lat:.{digits}f}, {lon:.{digits}f})", "o")]]
    if roll < 0.008:
        area, exchange, line = (dice.between(200, 999) for _ in range(3))
        return [
            [
                (
                    dice.pick(("({}) {}-0{}", "{}-{}-0{}", "Tel 0{} {}{}")).format(
                        area, exchange, line
                    ),
                    "o",
                )
            ]
        ]
    return [[(dice.pick(("NULL", "nan", "None", "N/A", "0")), "o")]] if roll < 0.013 else []


def _region(dice: Dice, address: Address) -> str:
    country, region = address.town.country, address.region
    if country == "GB":
        county = dice.pick(_OLD_COUNTIES) if dice.chance(0.08) else region
        return " ".join(spelling.keyword(dice, word, 0.2) for word in county.split())
    if country == "IE":
        if region == "Dublin" and address.town.postcode[0] == "D" and dice.chance(0.7):
            return f"Dublin {int(address.town.postcode[1:])}"
        return f"{dice.pick(('Co. ', 'Co ', 'County ', ''))}{region}"
    longer = spelling.region_names().get((country, region))
    return dice.pick(longer) if longer and dice.chance(0.2) else region


def _postcode(dice: Dice, address: Address) -> str:
    postcode, roll = address.postcode, dice.random()
    if " " in postcode:
        return postcode.replace(" ", "") if roll < 0.12 else postcode
    if address.town.country == "US" and roll < 0.2:
        return f"{postcode}{dice.pick(('-', '-', '-', '-', '', ' '))}{dice.between(1, 9999):04}"
    if roll > 0.99:  # it has been through a column of floats
        return f"{int(postcode)}.0" if postcode.isdigit() else postcode
    return postcode.lstrip("0") if roll > 0.75 and len(postcode) > 3 else postcode
