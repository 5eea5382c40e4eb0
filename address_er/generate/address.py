"""Addresses as columns of fields. An empty field is one that the writer left out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from address_er.generate.columns import Column, Columns, Mask, Texts, digits, filled, has, where
from address_er.generate.dice import Dice
from address_er.generate.towns import Town

# For a house number or a floor, which can both be 0.
ABSENT = -1
# The kinds of street. A site is a shopping centre, an estate or the like.
NO_STREET, NAMED, NUMBERED, HIGHWAY, GRID, SITE = range(6)


@dataclass
class Number(Columns):
    low: Column
    high: Column  # the end of a range, or 0; `low` again in 6-6A
    suffix: Texts  # a letter or a fraction
    prefix: Texts  # the block of 41-27, the first half of N84 W16220, or Lot

    @classmethod
    def of(
        cls, low: Column, high: Column | int = 0, suffix: Texts | str = "", prefix: Texts | str = ""
    ) -> "Number":
        return cls(*(filled(len(low), field) for field in (low, high, suffix, prefix)))

    @property
    def present(self) -> Mask:
        return np.not_equal(self.low, ABSENT)

    def clear(self, rows: Mask) -> None:
        self[rows] = Number.of(filled(1, ABSENT))


@dataclass
class Street(Columns):
    name: Texts  # digits for a numbered street, a highway or a grid line
    type: Texts
    direction: Texts
    direction_last: Mask
    kind: Column

    @classmethod
    def of(
        cls,
        name: Texts,
        type: Texts | str = "",
        direction: Texts | str = "",
        kind: int = NAMED,
    ) -> "Street":
        return cls(*(filled(len(name), field) for field in (name, type, direction, False, kind)))

    @classmethod
    def blank(cls, size: int) -> "Street":
        return cls.of(filled(size, ""), kind=NO_STREET)

    @property
    def present(self) -> Mask:
        return np.not_equal(self.kind, NO_STREET)

    @property
    def is_ordinary(self) -> Mask:
        """Whether its type is a word such as Road, which a writer may change or leave out."""
        return np.asarray((self.kind == NAMED) | (self.kind == NUMBERED))

    def clear(self, rows: Mask) -> None:
        self[rows] = Street.blank(1)


@dataclass
class Box(Columns):
    number: Column
    route: Column  # a rural route, or 0

    @classmethod
    def of(cls, number: Column, route: Column | int = 0) -> "Box":
        return cls(number.copy(), filled(len(number), route))

    @property
    def present(self) -> Mask:
        return self.number > 0

    def clear(self, rows: Mask) -> None:
        self[rows] = Box.of(filled(1, 0))


@dataclass
class Address(Columns):
    town: Town  # where it truly is, whatever is written
    town_name: Texts
    locality: Texts
    region: Texts
    postcode: Texts
    number: Number
    street: Street
    via: Street  # the road that a parade or a shopping centre stands on
    corner: Mask  # it has no number, and stands where `street` meets `via`
    box: Box
    house: Texts  # the name of a house or block
    host: Texts  # an institution that gives the building its name
    occupier: Texts
    unit: Texts
    floor: Column

    @classmethod
    def blank(cls, town: Town) -> "Address":
        size = len(town)
        texts = ("town_name", "locality", "region", "postcode", "house", "host", "occupier", "unit")
        return cls(
            town=town,
            number=Number.of(filled(size, ABSENT)),
            street=Street.blank(size),
            via=Street.blank(size),
            corner=filled(size, False),
            box=Box.of(filled(size, 0)),
            floor=filled(size, ABSENT),
            **{field: filled(size, "") for field in texts},
        )

    def identity(self) -> Texts:
        """What tells a building from every other. Ask before fields are left out."""
        name = where(has(self.house), self.house, self.host)
        numbered, on_street = self.number.present, self.street.present
        name[numbered] = digits(self.number.low[numbered])
        name[on_street] += " " + self.street.name[on_street]
        boxed = self.box.present & ~on_street
        box = self.box[boxed]
        route = where(box.route > 0, "RR " + digits(box.route) + " ")
        name[boxed] = route + "Box " + digits(box.number)
        return np.add(name + ", ", self.town.name)


# Alters every address that it is given, in place.
Change: TypeAlias = Callable[[Dice, Address], None]


def apply(change: Change, dice: Dice, address: Address, rows: Mask) -> None:
    """Make a change to some of the rows."""
    if rows.any():
        chosen = address[rows]
        change(dice[rows], chosen)
        address[rows] = chosen
