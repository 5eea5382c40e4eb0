"""The note that each of our Delta tables carries: whose it is, and which run wrote it."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any
from uuid import uuid4

from address_er.engine.locations import DELTA_LOG, in_catalog, overlap
from address_er.engine.protocol import Engine, Source
from address_er.errors import InputError

# Raised when an older release could no longer read or update what this one writes.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Stamp:
    command: str
    format_version: int = FORMAT_VERSION
    token: str = field(default_factory=lambda: uuid4().hex)  # the same on all tables of one run
    base: str | None = None  # the token of the run before
    run: int = 1
    model: str = ""  # what stored keys and scores depend on
    state: str = ""  # what the whole result depends on
    counts: dict[str, Any] = field(default_factory=dict)
    last_building: int = 0
    versions: dict[str, int] = field(default_factory=dict)  # of the tables written before this one

    def __str__(self) -> str:
        return json.dumps(asdict(self))


def parse_stamp(text: str, location: str) -> Stamp:
    values = json.loads(text)
    if values["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{location} is in format {values['format_version']}, and this release knows only up "
            f"to {FORMAT_VERSION}. Upgrade address-er, or choose another --out."
        )
    return Stamp(**{key.name: values[key.name] for key in fields(Stamp) if key.name in values})


def stamp_of(table: Source) -> Stamp:
    if table.stamp is None:
        raise not_ours(table.name)
    return parse_stamp(table.stamp, table.name)


def claim(engine: Engine, location: str, command: str, out: str) -> Source | None:
    """The table of ``out`` that this command wrote there, or None if the place is free."""
    table = engine.snapshot(location)
    if table is None:
        # Files beside an empty log are those of a first write that was killed.
        if engine.files(location) and not has_log(engine, location):
            raise not_ours(location)
    elif (theirs := stamp_of(table).command) != command:
        raise InputError(f"{out} is a result of {theirs}, not {command}. Choose another --out.")
    return table


def has_log(engine: Engine, location: str) -> bool:
    return not in_catalog(location) and engine.exists(f"{location}/{DELTA_LOG}")


def check_free_folder(engine: Engine, out: str, tables: Collection[str]) -> None:
    """Refuse a place for a new result that holds anything but the start of one."""
    is_foreign = any(path.partition("/")[0] not in tables for path in engine.files(out))
    if not in_catalog(out) and (is_foreign or has_log(engine, out)):
        raise not_ours(out)


def check_apart(out: str, inputs: Iterable[object]) -> None:
    if any(isinstance(name, str) and overlap(name, out) for name in inputs):
        raise InputError(f"--out {out} is an input, or holds or lies in one. Choose another.")


def not_ours(location: str) -> InputError:
    return InputError(
        f"{location} holds something that this command did not write, so it is not overwritten. "
        "Choose another --out."
    )
