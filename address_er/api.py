"""The table jobs as functions: pandas in, pandas out; Spark in, Spark out.

A table is a DataFrame or a location. Each keyword is the command's option of the same name.
"""

from collections.abc import Sequence
from typing import Any, Unpack

from address_er.linkage.generating import run_generate
from address_er.linkage.pipeline import run_job
from address_er.linkage.records import Table
from address_er.linkage.scoring import run_score
from address_er.linkage.settings import Keywords, LinkKeywords, Name, Options


def link(
    records: Any,
    reference: Any,
    *,
    id: str | None = None,
    address: str | Sequence[str] | None = None,
    reference_id: str | None = None,
    reference_address: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    **options: Unpack[LinkKeywords],
) -> Any:
    """One row for each record, in their order, with its building in the reference or none."""
    tables = [
        Table(records, id, address, keep),
        Table(reference, reference_id, reference_address, prefix="reference-"),
    ]
    with run_job("link", tables, Options(**options)) as finished:
        return finished.table()


def dedupe(
    records: Any,
    *,
    id: str | None = None,
    address: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    **options: Unpack[LinkKeywords],
) -> Any:
    """One row for each record, in their order, with the ``building_id`` that it shares."""
    with run_job("dedupe", [Table(records, id, address, keep)], Options(**options)) as finished:
        return finished.table()


def score(
    pairs: Any,
    *,
    left: str | None = None,
    right: str | None = None,
    method: str | None = None,
    methods: Name | None = None,
    **options: Unpack[Keywords],
) -> Any:
    """The table of pairs with ``probability``, ``decision`` and ``reason``."""
    with run_score(pairs, left, right, method, methods, Options(**options)) as finished:
        return finished.table()


def generate_pairs(
    *,
    profile: str | None = None,
    pairs: int | None = None,
    seed: int | None = None,
    out: Name | None = None,
    engine: str | None = None,
    config: Name | None = None,
) -> Any:
    """Labelled pairs to train on, as the engine's own kind of DataFrame."""
    with run_generate(profile, pairs, seed, Options(out, engine, config=config)) as finished:
        return finished.table()
