"""The names of tables: paths, object-store URIs, and ``table:catalog.schema.name``."""

import re
from pathlib import Path

from address_er.errors import InputError

CATALOG = "table:"
DELTA_LOG = "_delta_log"


def in_catalog(location: str) -> bool:
    return location.startswith(CATALOG)


def is_path(location: str) -> bool:
    """Whether this is neither a catalog table nor a URI. One letter and a colon is a drive."""
    return not in_catalog(location) and not re.match(r"[a-zA-Z][\w+.-]+:/", location)


def absolute(location: str) -> str:
    """One spelling for each place, so that two names can be compared."""
    if in_catalog(location):
        return location.lower()
    if location.startswith("file:"):
        location = re.sub(r"^file:(//)?", "", location)
    return str(Path(location).resolve()) if is_path(location) else location.rstrip("/")


def member(location: str, table: str) -> str:
    """Where one table of a result is."""
    return f"{location}_{table}" if in_catalog(location) else f"{location}/{table}"


def overlap(first: str, second: str) -> bool:
    """Whether the two are one place, or one is inside the other."""
    shorter, longer = sorted((f"{absolute(first)}/", f"{absolute(second)}/"), key=len)
    return longer.startswith(shorter)


def check_signs(location: str, refused: str) -> None:
    """Refuse a path with a sign that an engine's Delta writer cannot take."""
    if found := sorted(set(location) & set(refused)):
        raise InputError(
            f"Delta cannot be written at {location}, since its path holds {' '.join(found)}. "
            "Choose another --out."
        )


def sql_name(location: str) -> str:
    """The table's name, quoted for Spark SQL."""
    # Spark substitutes ${...} in a statement's text, even inside quotes.
    if "${" in location:
        raise InputError(f"Spark cannot use {location}, since it holds '${{'. Rename it.")
    parts = (
        location.removeprefix(CATALOG).split(".") if in_catalog(location) else ["delta", location]
    )
    return ".".join("`" + part.replace("`", "``") + "`" for part in parts)
