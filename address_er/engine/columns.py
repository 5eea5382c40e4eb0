"""Choose a table's id and address columns: the ones that the user names, or the usual ones."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from address_er.engine import headings
from address_er.errors import InputError

log = logging.getLogger(__name__)

Choice = TypeVar("Choice")

# Enough to spot a misspelt name in, without burying the cure under a very wide table.
MAX_COLUMNS_LISTED = 60
MAX_NAME_LISTED = 80
_READS_LIKE_AN_ADDRESS = re.compile(
    r"\d\w?,? +[^\W\d]{2,}.* +\w|^\d+$|,.*\d|\w (?i:street|road|lane|avenue|drive|st|rd|ave)\b"
)


@dataclass(frozen=True)
class Columns:
    """Names as the table spells them. Without an ``id``, rows are numbered from 1."""

    id: str | None
    address: tuple[str, ...]
    keep: tuple[str, ...] = ()


def choose_columns(
    names: Sequence[str],
    table: str,
    *,
    id: str | None = None,
    address: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    prefix: str = "",
) -> Columns:
    """The columns to use, or one error with every fault. ``prefix`` is that of the options."""
    chooser = _Chooser(names)
    if address:
        parts = chooser.named(address, f"--{prefix}address")
    else:
        parts = chooser.usual(headings.address_columns, f"--{prefix}address") or ()
    if id is None:
        id = chooser.usual(headings.id_column, f"--{prefix}id")
    else:
        id = next(iter(chooser.named([id] if id else [], f"--{prefix}id")), None)
    columns = Columns(id, parts, chooser.named(keep or (), "--keep"))
    chooser.raise_faults(table)
    ids = "rows numbered from 1" if id is None else f"ids from {id!r}"
    log.info("%s: addresses from %s; %s", table, " + ".join(map(repr, parts)), ids)
    return columns


def choose_pair(
    names: Sequence[str], table: str, *, left: str | None = None, right: str | None = None
) -> tuple[str, str]:
    """The two address columns of a table of pairs."""
    chooser = _Chooser(names)
    found = chooser.named([left or "address_1"], "--left")
    found += chooser.named([right or "address_2"], "--right")
    chooser.raise_faults(table)
    return found[0], found[1]


def find_column(names: Sequence[str], wanted: str) -> str | None:
    """``wanted`` as the table spells it, whatever its case and spacing; None unless just one is."""
    if wanted in names:
        return wanted
    key = headings.key(wanted)
    alike = [name for name in names if key and headings.key(name) == key]
    return alike[0] if len(alike) == 1 else None


def carried_names(names: Iterable[str], ours: Collection[str]) -> dict[str, str]:
    """What each of the user's columns is called in a result that already has ``ours``.

    Case is ignored, as Spark, DuckDB and Delta ignore it.
    """
    names = list(names)
    taken = {name.casefold() for name in ours}
    theirs = {name.casefold() for name in names}
    carried = {}
    for name in names:
        new = name
        while new.casefold() in taken or (new != name and new.casefold() in theirs):
            new = f"input_{new}"
        taken.add(new.casefold())
        carried[name] = new
    return carried


def listing(names: Sequence[str]) -> str:
    """A sentence that says which columns there are, unless they are somebody's address."""
    if not any(map(headings.is_known, names)) and any(map(_READS_LIKE_AN_ADDRESS.search, names)):
        return "Its first row looks like a record: add a row of column names above it."
    more = len(names) - MAX_COLUMNS_LISTED
    listed = ", ".join(repr(name[:MAX_NAME_LISTED]) for name in names[:MAX_COLUMNS_LISTED])
    return f"It has: {listed}{f' and {more} more' if more > 0 else ''}."


class _Chooser:
    """Gathers the faults, so that the user hears of all of them at once."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.faults: list[str] = []

    def named(self, wanted: str | Sequence[str], option: str) -> tuple[str, ...]:
        if isinstance(wanted, str):
            whole = "," not in wanted or wanted in self.names
            wanted = [wanted] if whole else [name for name in wanted.split(",") if name.strip()]
        found = {name.strip(): find_column(self.names, name) for name in wanted}
        if missing := [repr(name) for name, column in found.items() if column is None]:
            self.faults.append(f"has no column {' or '.join(missing)} (choose with {option})")
        return tuple(dict.fromkeys(column for column in found.values() if column is not None))

    def usual(self, find: Callable[[Sequence[str]], Choice], option: str) -> Choice | None:
        try:
            return find(self.names)
        except InputError as fault:
            self.faults.append(f"{fault} (choose with {option})")
            return None

    def raise_faults(self, table: str) -> None:
        if self.faults:
            raise InputError(f"{table} {', and '.join(self.faults)}. {listing(self.names)}")
