"""An address as fields. An empty field is one that the writer left out."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

# In these countries a full postcode covers a handful of buildings.
FINE_POSTCODES = ("GB", "CA", "IE")


class Town(NamedTuple):
    """A real town with one of its postcodes, or with the first half of one."""

    country: str
    region: str
    name: str
    postcode: str
    lat: float
    lon: float
    aliases: list[str]  # its other names, and the places that adjoin it
    near: list[int]  # the rows of the nearest postcodes
    population: int


class Number(NamedTuple):
    low: int
    high: int = 0  # the end of a range; `low` again in 6-6A
    suffix: str = ""  # a letter or a fraction
    prefix: str = ""  # the block of 41-27, the first half of N84 W16220, or Lot


class Street(NamedTuple):
    """`name` is digits for a numbered street, a highway or a grid line."""

    name: str
    type: str = ""
    direction: str = ""
    direction_last: bool = False
    kind: Literal["named", "numbered", "highway", "grid", "site"] = "named"


class Box(NamedTuple):
    number: int
    route: int = 0  # a rural route


@dataclass(slots=True)
class Address:
    town: Town  # where it truly is, whatever is written
    town_name: str = ""
    locality: str = ""
    region: str = ""
    postcode: str = ""
    number: Number | None = None
    street: Street | None = None
    via: Street | None = None  # the road that a parade or a shopping centre stands on
    corner: bool = False  # it has no number, and stands where `street` meets `via`
    box: Box | None = None
    house: str = ""  # the name of a house or block
    host: str = ""  # an institution that gives the building its name
    occupier: str = ""
    unit: str = ""
    floor: int | None = None

    def copy(self) -> "Address":
        return Address(*_FIELDS(self))

    def identity(self) -> str:
        """What tells this building from the others in its town. Ask before fields are left out."""
        if self.street is None:
            return f"{self.box or self.house or self.host}"
        premises = self.number.low if self.number else self.house or self.host
        return f"{premises} {self.street.name}"


_FIELDS = attrgetter(*Address.__slots__)
