"""A run's main table beside the last one: which rows changed, and whether too many went."""

import re
from collections.abc import Iterable, Sequence

import narwhals as nw

from address_er.engine.columns import carried_names
from address_er.engine.protocol import Frame, Source, count
from address_er.errors import InputError
from address_er.linkage.frames import as_text, same
from address_er.linkage.records import Records

CHANGED = "changed_in_run"


def result_names(theirs: Sequence[str], ours: Iterable[str], *, for_delta: bool) -> list[str]:
    """What the user's columns are called in a result.

    Spark takes no space or ``,;{}()=`` in a Delta column's name, short of a feature that
    ``deltalake`` cannot write.
    """
    names: list[str] = []
    for name in theirs:
        name = re.sub(r"[ ,;{}()\n\t=]", "_", name) if for_delta else name
        while name in names:
            name += "_"
        names.append(name)
    return list(carried_names(names, list(ours)).values())


def with_changed_in_run(
    main: Frame, names: Sequence[str], previous: Frame | None, stored: Sequence[str], run: int
) -> Frame:
    """The main table with the run in which each row last changed.

    ``names`` and ``stored`` are the columns of this table and the previous one, as written.
    """
    this_run = nw.lit(run, nw.Int64)
    if previous is None or list(names) != list(stored):
        return main.with_columns(this_run.alias(CHANGED))
    compared = [name for name in previous.columns if name not in ("id", CHANGED)]
    before = previous.select(
        *(nw.col(name).alias(f"was_{name}") for name in compared), key=as_text("id"), was=CHANGED
    )
    joined = main.with_columns(key=as_text("id")).join(before, on="key", how="left")
    # Ids and kept columns may have any type, and another one than last time.
    types, was = main.collect_schema(), previous.collect_schema()
    equal = (
        same(nw.col(name), nw.col(f"was_{name}"))
        if types[name] == was[name] and not types[name].is_nested()
        else same(as_text(name), as_text(f"was_{name}"))
        for name in compared
    )
    unchanged = nw.when(nw.all_horizontal(*equal, ignore_nulls=False)).then(nw.col("was"))
    return joined.select(*main.columns, nw.coalesce(unchanged, this_run).alias(CHANGED))


def read_previous(main: Source, ours: Sequence[str]) -> Frame:
    """The stored main table, with the user's columns named as `Records.kept` names them."""
    theirs = [name for name in main.columns if name not in (*ours, CHANGED)]
    kept = {f"kept_{index}": name for index, name in enumerate(theirs)}
    return main.read({name: name for name in (*ours, CHANGED)} | kept)


def check_not_shrunk(tables: list[Records], previous: Frame, counts: dict[str, int]) -> None:
    """Refuse to lose over half of the last run's records, or of its reference."""
    present = tables[0].frame.select(key=as_text("id"))
    gone = count(previous.select(key=as_text("id")).join(present, on="key", how="anti"))
    losses = [(tables[0], gone, counts["rows"])]
    losses += [
        (t, counts["reference_rows"] - t.count, counts["reference_rows"]) for t in tables[1:]
    ]
    faults = [
        f"{table.source.name} lacks {lost:,} of the {had:,} rows that the last run had."
        for table, lost, had in losses
        if 2 * lost > had
    ]
    if faults:
        raise InputError(
            f"{' '.join(faults)} If the export is whole and that is meant, add --allow-shrink."
        )
