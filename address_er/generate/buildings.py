"""Invent a building, as its country numbers and names them."""

from address_er.generate import names
from address_er.generate.address import Address, Box, Number, Street, Town
from address_er.generate.names import WORDS, Dice
from address_er.generate.towns import any_town, full_postcode, hyphenating_postcodes
from address_er.text.vocabulary import spell

CARDINAL = ("North", "South", "East", "West")
QUADRANTS = ("Northeast", "Northwest", "Southeast", "Southwest")
HALVES = ("Upper", "Lower")  # of an Irish street, each with its own numbers
NUMBERED_TYPES = ("Street", "Street", "Street", "Avenue", "Avenue", "Place", "Terrace", "Court")
HIGHWAYS = {
    "US": ("Highway", "Highway", "Route", "Interstate", "US", "State", "County", "FM", "Loop"),
    "CA": ("Highway", "County", "Range Road", "Concession"),
    "NZ": ("State",),
}
_TYPES = {"US": "US", "GB": "GB", "IE": "GB", "AU": "AU", "NZ": "AU", "CA": "CA"}
# The share of buildings that have a name and no number.
_NUMBERLESS = {"US": 0.035, "CA": 0.035, "GB": 0.27, "IE": 0.3, "AU": 0.08, "NZ": 0.06}


def building(dice: Dice, town: Town) -> Address:
    country = town.country
    british = country in ("GB", "IE")
    address = Address(town, town.name, region=town.region, postcode=full_postcode(dice, town))
    if country != "US" or dice.chance(0.1):
        real = town.aliases and dice.chance(0.55)
        address.locality = dice.pick(town.aliases) if real else names.locality(dice)
    if dice.chance(0.008 if british else 0.045):
        address.box = box(dice, country)
        return address

    address.street = street(dice, country)
    if address.street.kind == "site" or (british and dice.chance(0.04)):
        address.via = (street if british and dice.chance(0.3) else named_street)(dice, country)
    if dice.chance(_NUMBERLESS[country] + 0.3 * (address.street.kind == "site")):
        if dice.chance(0.38 if british else 0.2):
            address.house = names.house(dice)
        else:
            address.host = names.occupier(dice, surroundings(address))
        if dice.chance(0.35 if country == "IE" else 0.04):
            address.street = address.via = None
        elif address.street.kind != "site" and dice.chance(0.02 if british else 0.3):
            address.via, address.corner = named_street(dice, country), True
    else:
        address.number = number(dice, town, address.street)
        if dice.chance(0.1 if british else 0.025):
            address.house = names.house(dice)
        if dice.chance(0.3 if british else 0.08):
            address.host = names.occupier(dice, surroundings(address))
        elif country != "GB" and dice.chance(0.1 if country in ("AU", "NZ") else 0.02):
            name = dice.pick((town.name, names.proper_name(dice)))
            address.host = f"{name} {dice.pick(WORDS['site'])}"
        if not british and dice.chance(0.03):
            address.box = Box(dice.up_to(9999))
    return address


def surroundings(address: Address) -> list[str]:
    """The names that a business at this address might borrow."""
    nearby = [address.town_name, address.locality or address.town_name]
    if address.street and address.street.kind == "named":
        nearby += [address.street.name, f"{address.street.name} {address.street.type}".rstrip()]
    return nearby


def box(dice: Dice, country: str) -> Box:
    rural = country in ("US", "CA") and dice.chance(0.25)
    return (
        Box(dice.up_to(400), dice.up_to(12))
        if rural
        else Box(dice.between(1, 9) * dice.up_to(5000))
    )


def street_type(dice: Dice, country: str) -> str:
    return dice.pick(WORDS[f"types {_TYPES[country]}"])


def named_street(dice: Dice, country: str) -> Street:
    roll = dice.random()
    american = country in ("US", "CA")
    if roll < (0.02 if american else 0.07):
        name = dice.pick(WORDS["whole_street"])
        typed = american and " " not in name and dice.chance(0.6)
        return Street(name, street_type(dice, country) * typed)
    if roll < (0.03 if american else 0.1):
        return Street(names.compound(dice))
    name = names.proper_name(dice)
    if american and roll > 0.9:
        name = dice.pick(WORDS[dice.pick(("spanish", "honoured", "state", "state"))])
    elif american and roll > 0.885:
        name = f"{names.given_name(dice)} {names.surname(dice)} {names.surname(dice)}"
    elif roll > 0.855:
        name = any_town(dice, country).name
    elif 0.5 < roll < 0.515:
        name = f"{dice.pick(CARDINAL)} {dice.pick(WORDS['after_direction'])}"
    elif 0.6 < roll < 0.61:
        count = spell(dice.between(2, 12), as_ordinal=False)[0].title()
        name = f"{count} {dice.pick(('Mile', 'Oaks', 'Sisters', 'Acres', names.proper_word(dice)))}"
    return Street(name, street_type(dice, country))


def street(dice: Dice, country: str) -> Street:
    roll = dice.random()
    if country not in ("US", "CA"):
        if roll < 0.075:
            return Street(names.proper_name(dice), dice.pick(WORDS["site"]), kind="site")
        if roll < 0.085:
            return Street(str(dice.up_to(12)), "Avenue", kind="numbered")
        if roll < 0.11 and country == "NZ":
            return Street(str(dice.up_to(90)), "State", kind="highway")
        found = named_street(dice, country)
        if country == "IE" and roll > 0.75:
            return found._replace(direction=dice.pick(HALVES), direction_last=dice.chance(0.7))
        return (
            found._replace(direction=dice.pick(CARDINAL), direction_last=True)
            if roll > 0.96
            else found
        )

    if roll < 0.18:
        name = str(dice.between(1, dice.pick((12, 30, 99, 220))))
        name += dice.pick("AAB") * (country == "CA" and dice.chance(0.15))
        found = Street(name, dice.pick(NUMBERED_TYPES), kind="numbered")
    elif roll < 0.26:
        found = Street(str(dice.up_to(1999)), dice.pick(HIGHWAYS[country]), kind="highway")
    elif roll < 0.28:
        heading = dice.pick(("North", "South") if dice.chance(0.5) else ("East", "West"))
        across = dice.pick(
            ("East", "West") if heading in ("North", "South") else ("North", "South")
        )
        return Street(str(50 * dice.between(2, 180)), heading, across, kind="grid")
    elif roll < 0.3:
        found = Street(dice.pick("ABCDEFGHIJKLMNOPQRSTUW"), dice.pick(("Street", "Avenue")))
    else:
        found = named_street(dice, country)
    if dice.chance(0.42 if found.kind == "named" else 0.65):
        quadrant = dice.chance(0.2)
        last = dice.chance(0.85 if country == "CA" else 0.55 if quadrant else 0.12)
        direction = dice.pick(QUADRANTS if quadrant else CARDINAL)
        return found._replace(direction=direction, direction_last=last)
    return found


def number(dice: Dice, town: Town, on: Street) -> Number:
    american = town.country in ("US", "CA")
    if on.kind == "site":
        low = dice.up_to(90)
    elif american:
        low = dice.between(1, dice.pick((20, 99, 999, 999, 3000, 5000, 9999, 9999, 15000, 45000)))
        low = max(low // 100 * 100 + dice.pick((0, 0, 1)), 1) if dice.chance(0.18) else low
    else:
        low = dice.between(1, dice.pick((9, 20, 50, 99, 99, 250, 400, 1200)))

    if town.postcode in hyphenating_postcodes() and dice.chance(
        0.9 if town.region == "NY" else 0.5
    ):
        return Number(
            dice.between(1, 99), prefix=f"{dice.between(1, dice.pick((30, 60, 110, 260)))}-"
        )
    roll = dice.random()
    if roll < (0.07 if american else 0.13):
        step = dice.pick((2, 2, 2, 4, 4, 6, 8, 10, 12, 20, 2 * dice.up_to(45)))
        return Number(low, low + (dice.pick((1, 1, 2, 3, 5)) if dice.chance(0.2) else step))
    if roll < (0.09 if american else 0.19):
        return Number(low, suffix=dice.pick("AAAABBCD"))
    if roll < 0.1 and american:
        return Number(low, suffix="1/2")
    if town.region == "WI" and roll > 0.7:
        prefix = f"{dice.pick('NS')}{dice.between(10, 140)} W"
        return Number(dice.between(1000, 39000), prefix=prefix)
    if town.country in ("AU", "NZ") and roll > 0.95:
        return Number(low, prefix="Lot ")
    return Number(low)


def unit(dice: Dice) -> str:
    roll = dice.random()
    if roll < 0.45:
        return str(dice.up_to(60))
    if roll < 0.75:
        return f"{dice.up_to(25)}{dice.between(0, 3)}{dice.pick((0, dice.between(0, 9)))}"
    letter = dice.pick("AABBCCDEFGHNSW")
    return dice.pick((letter, letter, f"{dice.up_to(250)}{letter}", f"{letter}{dice.up_to(250)}"))
