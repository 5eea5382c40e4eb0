"""People's verdicts on pairs, which hold until one of the two addresses changes."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import pyarrow as pa

from address_er.engine.protocol import Engine, Frame, collect
from address_er.engine.verdicts import MAX_FAULTS_LISTED, SETTLED
from address_er.errors import InputError
from address_er.linkage.frames import as_text, descending, top, union
from address_er.linkage.records import Records
from address_er.linkage.splitting import Groups

log = logging.getLogger(__name__)

BY_VERDICT = "verdict"


@dataclass(frozen=True)
class Verdicts:
    pairs: Frame  # row_1, row_2, verdict
    table: Frame  # to store


def gather_verdicts(
    engine: Engine, tables: list[Records], given: pa.Table | None, stored: Frame | None
) -> Verdicts | None:
    """The verdicts that still apply. One that is given now replaces a stored one on its pair."""
    sources = (
        [] if stored is None else [stored.select(SETTLED.names).with_columns(is_given=nw.lit(0))]
    )
    if given is not None:
        sources.append(engine.lift(given).with_columns(is_given=nw.lit(1)))
    if not sources:
        return None
    found = _located(_located(union(sources), tables[0], "1"), tables[-1], "2")
    # Within one table, a pair is the same pair whichever record comes first.
    first, second = nw.col("row_1"), nw.col("row_2")
    if len(tables) == 1:
        first, second = nw.min_horizontal(first, second), nw.max_horizontal(first, second)
    pair = nw.concat_str(first.cast(nw.String), second.cast(nw.String), separator=" ")
    found = found.with_columns(pair=pair)
    found = found.filter(nw.col("is_given") == nw.col("is_given").max().over("pair"))
    if len(tables) == 2:
        # A record has one building, so a new match also replaces a stored one to another row.
        is_match = nw.col("verdict") == "match"
        newest = nw.when(is_match).then(nw.col("is_given")).otherwise(0).max().over("row_1")
        found = found.filter(~is_match | (nw.col("is_given") == newest))
        _refuse_two_matches(found.filter(is_match))
    # People write these, so they fit in memory.
    rows = collect(found := engine.materialise(found))
    _refuse_contradictions(rows, within_one_table=len(tables) == 1)
    if given is not None and (lapsed := len(given) - sum(row["is_given"] for row in rows)):
        log.warning("%d verdicts name a record that has changed or gone, and are ignored.", lapsed)
    found = top(found, "pair", [descending("row_1"), "id_1", "id_2", "address_1", "address_2"])
    return Verdicts(found.select("row_1", "row_2", "verdict"), found.select(SETTLED.names))


def _located(verdicts: Frame, records: Records, side: str) -> Frame:
    """The verdicts whose record on this side is still there, with its ``row``.

    Spreadsheets trim cells, and rows that are only numbered are found by their address.
    """
    id_, address, row = f"id_{side}", f"address_{side}", f"row_{side}"
    present = records.frame.select(
        nw.col("row").alias(row), key=_trimmed(as_text("id")), text=_trimmed(nw.col("address"))
    )
    verdicts = verdicts.with_columns(key=_trimmed(nw.col(id_)), text=_trimmed(nw.col(address)))
    found = verdicts.join(present, on=["key", "text"])
    if records.columns.id is None:
        moved = verdicts.join(present, on=["key", "text"], how="anti")
        firsts = present.group_by("text").agg(nw.col(row).min())
        found = union([found, moved.join(firsts, on="text")])
    return found.drop("key", "text")


def _trimmed(text: nw.Expr) -> nw.Expr:
    return text.str.replace_all(r"[\s\p{Zs}]+", " ").str.strip_chars()


def _refuse_two_matches(matches: Frame) -> None:
    ends = matches.group_by("row_1").agg(
        nw.col("id_1").min(), first=nw.col("id_2").min(), last=nw.col("id_2").max()
    )
    torn = ends.filter(nw.col("first") != nw.col("last")).sort("row_1").head(MAX_FAULTS_LISTED)
    if faults := [f"{r['id_1']!r} to {r['first']!r} and {r['last']!r}" for r in collect(torn)]:
        raise InputError(
            f"These verdicts contradict each other, as each links one record to two rows: "
            f"{'; '.join(faults)}. Keep one 'match' for each record."
        )


def _refuse_contradictions(rows: list[dict[str, Any]], *, within_one_table: bool) -> None:
    # A reference row's number is made negative, to tell it from a record's.
    ends = [(r["row_1"], r["row_2"] if within_one_table else -1 - r["row_2"]) for r in rows]
    groups = Groups(node for pair in ends for node in pair)
    for row, pair in zip(rows, ends, strict=True):
        if row["verdict"] == "match":
            groups.join(*pair)
    chains = defaultdict(list)
    for row, pair in zip(rows, ends, strict=True):
        if row["verdict"] == "match":
            chains[groups.root(pair[0])].append(f"{row['id_1']!r} = {row['id_2']!r}")
    faults = sorted(
        f"{row['id_1']!r} and {row['id_2']!r} are 'different', yet 'match' joins "
        + ", ".join(sorted(chains[groups.root(first)])[:MAX_FAULTS_LISTED])
        for row, (first, second) in zip(rows, ends, strict=True)
        if row["verdict"] == "different" and first != second
        if groups.root(first) == groups.root(second)
    )
    if faults:
        raise InputError(
            f"These verdicts contradict each other: {'; '.join(faults[:MAX_FAULTS_LISTED])}. "
            "Change one of each in the --overrides file, which replaces a stored verdict."
        )
