"""A plan for a table of labelled pairs, in blocks that can be made anywhere and in any order."""

from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

import pyarrow as pa

from address_er.errors import InputError

PROFILES = ("realistic", "paper")


class Profile(Protocol):
    SCHEMA: pa.Schema
    DEFAULT_PAIRS: int
    BLOCK: int

    def block(self, seed: int, start: int, stop: int, total: int) -> pa.RecordBatch: ...


def load_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise InputError(f"There is no profile '{name}'. Choose {' or '.join(PROFILES)}.")
    return cast(Profile, import_module(f"address_er.generate.{name}"))


@dataclass(frozen=True)
class Plan:
    """`pairs` is the profile's own default if None."""

    profile: str = "realistic"
    pairs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        load_profile(self.profile)
        if self.rows < 1:
            raise InputError(f"Cannot generate {self.pairs} pairs. Ask for 1 or more.")

    @property
    def rows(self) -> int:
        return load_profile(self.profile).DEFAULT_PAIRS if self.pairs is None else self.pairs

    @property
    def block_rows(self) -> int:
        return load_profile(self.profile).BLOCK

    @property
    def blocks(self) -> int:
        return -(-self.rows // self.block_rows)

    @property
    def schema(self) -> pa.Schema:
        return load_profile(self.profile).SCHEMA

    def block(self, index: int) -> pa.RecordBatch:
        """The pairs of one block, which depend on the plan and the index alone."""
        start, stop = index * self.block_rows, min((index + 1) * self.block_rows, self.rows)
        return load_profile(self.profile).block(self.seed, start, stop, self.rows)
