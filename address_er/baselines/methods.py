"""The declared methods: the paper's 13 in conf/methods.toml, and any in a user's own file."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from address_er.baselines.method import VERDICTS, Method
from address_er.baselines.representations import (
    N_GRAMS,
    NORMALIZATION,
    REPRESENTATIONS,
    SEGMENTATION,
    TF_IDF,
    TOKENS,
)
from address_er.baselines.similarities import COSINE, SIMILARITIES, Thresholds
from address_er.baselines.tf_idf import TERM_COUNTS
from address_er.errors import InputError
from address_er.text.segment import FIELDS

__all__ = ["TERM_COUNTS", "VERDICTS", "Method", "load_method", "load_methods"]

KEYS = ("chain", "similarity", "thresholds", "ignore", "n")
Table = dict[str, Any]


def load_method(name: str, file: str | Path | None = None) -> Method:
    """One of the paper's methods, or one that `file` declares."""
    methods = load_methods(file)
    if name not in methods:
        raise InputError(
            f"There is no method {name!r}. Choose one of {', '.join(methods)}, "
            "or declare it in a file and pass that with --methods."
        )
    return methods[name]


def load_methods(file: str | Path | None = None) -> dict[str, Method]:
    """The paper's methods, changed and added to by `file`."""
    tables = tomllib.loads((files("address_er.conf") / "methods.toml").read_text(encoding="utf-8"))
    if file is not None:
        try:
            tables = _merged(tables, tomllib.loads(Path(file).read_text(encoding="utf-8-sig")))
        except (OSError, ValueError) as error:
            raise InputError(f"{file} cannot be read as a TOML file of methods: {error}") from None
    if loose := [name for name, table in tables.items() if not isinstance(table, dict)]:
        raise InputError(f"In {file}, {', '.join(loose)} must stand under a method's [name].")
    defaults = tables.pop("defaults")
    tables = {name: _merged(defaults, table) for name, table in tables.items()}
    if faults := [f"[{name}] {fault}" for name in tables for fault in _faults(tables[name])]:
        raise InputError("\n".join([f"{file} declares a method that makes no sense:", *faults]))
    return {
        name: Method(
            name,
            tuple(table["chain"]),
            table["similarity"],
            Thresholds(**table["thresholds"].get(table["similarity"], {})),
            frozenset(table["ignore"]),
            table["n"],
        )
        for name, table in tables.items()
    }


def _merged(base: Table, changes: Table) -> Table:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def _faults(table: Table) -> Iterator[str]:
    for key in sorted(table.keys() - KEYS):
        yield f"has the unknown key {key!r}. The keys are {', '.join(KEYS)}."
    chain, similarity = table.get("chain"), table.get("similarity")
    similarities = [*SIMILARITIES, COSINE]
    if similarity not in similarities:
        yield f"needs a similarity, one of {', '.join(similarities)}."
    if isinstance(chain, list) and all(step in REPRESENTATIONS for step in chain):
        yield from _chain_faults(chain, similarity)
    else:
        yield f"needs a chain: a list of steps from {', '.join(REPRESENTATIONS)}."
    if not isinstance(table["ignore"], list) or any(f not in FIELDS for f in table["ignore"]):
        yield f"can ignore only a list of fields from {', '.join(FIELDS)}."
    if type(table["n"]) is not int or table["n"] < 1:
        yield "needs n, the length of an n-gram, to be a whole number above zero."
    if not _are_thresholds(table["thresholds"], similarities):
        yield "needs thresholds in the form thresholds.levenshtein = {field = 0.2, address = 0.2}."


def _chain_faults(chain: list[str], similarity: object) -> Iterator[str]:
    if chain != [step for step in REPRESENTATIONS if step in chain]:
        yield f"must take each step once at most, in the order {', '.join(REPRESENTATIONS)}."
    if SEGMENTATION in chain and NORMALIZATION not in chain:
        yield "needs normalization before segmentation, which reads normalised terms."
    if TOKENS in chain and N_GRAMS in chain:
        yield "has both tokens and n-grams, two ways to split the same text. Keep one."
    if TF_IDF in chain and TOKENS not in chain and N_GRAMS not in chain:
        yield "needs tokens or n-grams before tf-idf, which weighs them."
    if (TF_IDF in chain) != (similarity == COSINE):
        yield "needs both tf-idf and cosine, or neither: only cosine compares vectors."


def _are_thresholds(thresholds: object, similarities: list[str]) -> bool:
    return isinstance(thresholds, dict) and all(
        name in similarities
        and isinstance(values, dict)
        and values.keys() <= {"field", "address"}
        and all(type(value) in (int, float) and value > 0 for value in values.values())
        for name, values in thresholds.items()
    )
