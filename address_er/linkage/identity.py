"""Building ids that stay with their building from run to run, and the history of those that go."""

from dataclasses import dataclass

import narwhals as nw
import pyarrow as pa

from address_er.engine.protocol import Frame, collect, count
from address_er.linkage.frames import as_text, descending, top, union
from address_er.linkage.run import Run

HISTORY = pa.schema(
    [
        ("run", pa.int64()),
        ("event", pa.string()),
        ("old_building_id", pa.int64()),
        ("new_building_id", pa.int64()),
    ]
)


@dataclass(frozen=True)
class Ids:
    buildings: Frame  # root, building_id, first_run
    history: Frame  # this run's rows
    count: int
    last: int  # the highest id that has ever been given


def give_ids(run: Run, members: Frame) -> Ids:
    """An id for each ``root`` of ``members``. New ones count on, in order of smallest record id."""
    engine = run.engine
    groups = members.group_by("root").agg(nw.col("rank").min())
    if run.previous is None:
        buildings = _new_ids(run, groups)
        total = count(buildings)
        return Ids(buildings, engine.lift(HISTORY.empty_table()), total, run.last_building + total)

    before = run.previous.filter(~nw.col("building_id").is_null()).select(
        "first_run", key=as_text("id"), old_address="address", old="building_id"
    )
    members = engine.materialise(members.select("root", "rank", "address", key=as_text("id")))
    members = engine.materialise(members.join(before, on="key", how="left"))
    parts = engine.materialise(_parts(run, members, before))
    heirs = top(parts, "old", [descending("records"), "rank"])
    kept = top(heirs, "root", ["first_run", "rank"]).select("root", "first_run", building_id="old")
    kept = engine.materialise(kept)
    fresh = _new_ids(run, groups.join(kept, on="root", how="anti"))
    buildings = union([fresh, kept])
    is_new = (nw.col("first_run") == run.number).cast(nw.Int64)
    (totals,) = collect(buildings.select(all=nw.len(), new=is_new.sum()))
    history = _history(run, members, before, parts, buildings)
    return Ids(buildings, history, totals["all"], run.last_building + int(totals["new"] or 0))


def _new_ids(run: Run, groups: Frame) -> Frame:
    return run.engine.number(groups, "rank", "building_id").select(
        "root",
        building_id=(nw.col("building_id") + run.last_building).cast(nw.Int64),
        first_run=nw.lit(run.number, nw.Int64),
    )


def _parts(run: Run, members: Frame, before: Frame) -> Frame:
    """Which of today's groups are part of which earlier building, and with how many of its records.

    An id belongs to a place, not to a record. A record takes it along only while its address still
    names that place, and an address that an earlier record had finds it again.
    """
    unchanged = (nw.col("address") == nw.col("old_address")).fill_null(False)
    stayed = members.filter(unchanged).with_columns(records=nw.lit(1))
    changed = members.filter(~unchanged)

    known = before.group_by("old_address").agg(
        seen=nw.col("old").min(), also=nw.col("old").max(), since=nw.col("first_run").min()
    )
    known = known.filter(nw.col("seen") == nw.col("also")).rename({"old_address": "address"})
    returned = changed.join(known, on="address").with_columns(
        records=(nw.col("old") == nw.col("seen")).fill_null(False).cast(nw.Int32),
        old="seen",
        first_run="since",
    )
    edited = changed.join(known, on="address", how="anti").filter(~nw.col("old").is_null())
    edited = run.scores.afresh(edited.rename({"old_address": "address_1", "address": "address_2"}))
    edited = edited.filter(nw.col("decision") == "match").with_columns(records=nw.lit(1))

    columns = ["old", "first_run", "root", "rank", "records"]
    claims = union(frame.select(columns) for frame in (stayed, returned, edited))
    return claims.group_by("old", "first_run", "root").agg(
        nw.col("rank").min(), nw.col("records").sum()
    )


def _history(run: Run, members: Frame, before: Frame, parts: Frame, buildings: Frame) -> Frame:
    """Where the records of each earlier building went, if not all to the same id."""
    flows = parts.select("old", "root", same_place=nw.lit(1))
    if run.tables[0].columns.id is not None:
        moves = members.filter(~nw.col("old").is_null())
        flows = union([flows, moves.select("old", "root", same_place=nw.lit(0))])
    flows = flows.group_by("old", "root").agg(nw.col("same_place").max())
    flows = flows.join(buildings, on="root").filter(nw.col("old") != nw.col("building_id"))

    ended = before.select("old").unique().join(buildings.select(old="building_id"), "old", "anti")
    ended = run.engine.materialise(ended)
    flows = flows.join(ended.with_columns(ended=nw.lit(True)), on="old", how="left")
    has_ended = nw.col("ended").fill_null(False)
    is_merge = has_ended & (nw.col("first_run") != run.number)
    flows = flows.filter(is_merge | ~has_ended | (nw.col("same_place") == 1)).select(
        "old",
        new="building_id",
        event=nw.when(is_merge).then(nw.lit("merge")).otherwise(nw.lit("split")),
    )
    flows = run.engine.materialise(flows)
    retired = ended.join(flows.filter(nw.col("event") == "merge"), on="old", how="anti")
    retired = retired.with_columns(new=nw.lit(None, nw.Int64), event=nw.lit("retired"))
    return union([flows, retired]).select(
        run=nw.lit(run.number, nw.Int64),
        event="event",
        old_building_id="old",
        new_building_id="new",
    )
