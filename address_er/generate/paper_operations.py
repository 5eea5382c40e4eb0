"""The paper's address and the operations on it (sections III-A to III-D)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

from faker import Faker

from address_er.text.segment_places import most_populous_us_cities

# Table II.
APARTMENT_WORDS = ("APT", "APARTMENT", "SUITE", "STE", "UNIT")
FLOOR_WORDS = ("FLOOR", "LEVEL")
NAME_WORDS = ("ATTN", "C/O")
# Table III.
_GROUPS = ("APT APARTMENT", "SUITE STE", "ROAD RD", "STREET ST", "AVE AVENUE")
SUBSTITUTES = {a: b for group in _GROUPS for a in group.split() for b in group.split() if a != b}

CITIES = 1000
# The paper gives no ranges. Its examples move a building number by 1 and by 100.
MAX_APARTMENT = 999
MAX_FLOOR = 99
MAX_NUMBER_STEP = 100


@dataclass(frozen=True)
class Address:
    """`prefix` is like ("APT", "3") or ("ATTN", "JOE", "BLOGGS"); `place` is city and state."""

    number: int
    street: tuple[str, ...]
    place: tuple[str, ...]
    prefix: tuple[str, ...] = ()
    prefix_first: bool = True

    def __str__(self) -> str:
        line = (str(self.number), *self.street)
        lines = (*self.prefix, *line) if self.prefix_first else (*line, *self.prefix)
        return " ".join((*lines, *self.place))


# An operation may return the address unchanged, when it has nothing to work on.
Operation = Callable[[Address, Faker], Address]


def base_address(fake: Faker) -> Address:
    """A building number, street, city and state."""
    return Address(max(int(fake.building_number()), 1), _street(fake), _place(fake))


def with_prefix(address: Address, fake: Faker) -> Address:
    """The address with a random apartment, floor or addressee."""
    random = fake.random
    words = random.choice((APARTMENT_WORDS, FLOOR_WORDS, NAME_WORDS))
    if words is NAME_WORDS:
        value = [fake.first_name().upper(), fake.last_name().upper()]
    else:
        value = [str(random.randint(1, MAX_FLOOR if words is FLOOR_WORDS else MAX_APARTMENT))]
    return replace(address, prefix=(random.choice(words), *value))


def word_substitution(address: Address, fake: Faker) -> Address:
    """Spell one word of the prefix or street the other way of Table III."""
    words = [*address.prefix, *address.street]
    if places := [i for i, word in enumerate(words) if word in SUBSTITUTES]:
        at = fake.random.choice(places)
        words[at] = SUBSTITUTES[words[at]]
    cut = len(address.prefix)
    return replace(address, prefix=tuple(words[:cut]), street=tuple(words[cut:]))


def word_deletion(address: Address, fake: Faker) -> Address:
    """Drop one word, but no part of the addressee's name, the number or the street."""
    prefix, place = address.prefix, address.place
    droppable = 1 if prefix and prefix[0] in NAME_WORDS else len(prefix)
    at = fake.random.randrange(droppable + len(place))
    if at < droppable:
        return replace(address, prefix=prefix[:at] + prefix[at + 1 :])
    at -= droppable
    return replace(address, place=place[:at] + place[at + 1 :])


def character_addition(address: Address, fake: Faker) -> Address:
    """Put one more letter somewhere in the street."""
    street = " ".join(address.street)
    at = fake.random.randint(0, len(street))
    typed = street[:at] + fake.random.choice(ascii_uppercase) + street[at:]
    return replace(address, street=tuple(typed.split()))


def character_deletion(address: Address, fake: Faker) -> Address:
    """Drop one character of the street."""
    street = " ".join(address.street)
    at = fake.random.randrange(len(street))
    return replace(address, street=tuple((street[:at] + street[at + 1 :]).split()))


def permutation(address: Address, fake: Faker) -> Address:
    """Swap the prefix with the number and street."""
    return replace(address, prefix_first=not address.prefix_first)


def building_redirection(address: Address, fake: Faker) -> Address:
    """Move up or down the street."""
    lowest = max(address.number - MAX_NUMBER_STEP, 1)
    return replace(address, number=fake.random.randint(lowest, address.number + MAX_NUMBER_STEP))


def street_redirection(address: Address, fake: Faker) -> Address:
    """Move to another street."""
    return replace(address, street=_street(fake))


def city_redirection(address: Address, fake: Faker) -> Address:
    """Move to another city, with its state."""
    return replace(address, place=_place(fake))


def other_address(address: Address, fake: Faker) -> Address:
    """Keep the prefix, and take another base address."""
    return replace(base_address(fake), prefix=address.prefix)


MATCH_OPERATIONS: tuple[Operation, ...] = (
    word_substitution,
    word_deletion,
    character_addition,
    character_deletion,
    permutation,
)
MISMATCH_OPERATIONS: tuple[Operation, ...] = (
    building_redirection,
    street_redirection,
    city_redirection,
    other_address,
)


def _street(fake: Faker) -> tuple[str, ...]:
    return tuple(fake.street_name().upper().split())


def _place(fake: Faker) -> tuple[str, ...]:
    city, state = fake.random.choice(most_populous_us_cities(CITIES))
    return (*city.split(), state)
