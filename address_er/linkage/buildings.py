"""Each record's building within one table, and the pair that best explains it."""

import narwhals as nw

from address_er.engine.protocol import Frame
from address_er.linkage.components import with_root
from address_er.linkage.frames import descending, top, union
from address_er.linkage.groups import Grouping, find_groups
from address_er.linkage.identity import give_ids
from address_er.linkage.records import ranked
from address_er.linkage.run import Outcome, Run
from address_er.linkage.splitting import CANNOT_LINK
from address_er.linkage.texts import with_every_decision, with_texts

COLUMNS = (
    *("id", "address", "building_id", "canonical_address", "probability", "decision", "reason"),
    *("doubtful_id", "doubtful_address", "doubtful_probability", "doubtful_reason", "first_run"),
)

# A node is a record's place by fullness and then by id, packed in one number below NODE_LIMIT.
FULLEST = (1 << 10) - 1
RANK_LIMIT = 1 << 34


def dedupe_records(run: Run) -> Outcome:
    engine = run.engine
    emptiness = FULLEST - nw.col("fullness").cast(nw.Int64).clip(0, FULLEST)
    node = nw.when(nw.col("fault").is_null()).then(emptiness * RANK_LIMIT + nw.col("rank"))
    records = with_texts(ranked(engine, run.tables[0].frame), run.texts).with_columns(node=node)
    records = engine.materialise(records)
    nodes = records.filter(nw.col("fault").is_null())

    grouping = find_groups(run, nodes)
    ids = give_ids(run, with_root(nodes, "node", grouping.roots, "root"))
    canonical = nodes.select(root="node", canonical_address="address").join(ids.buildings, "root")
    canonical = engine.materialise(canonical)
    buildings = with_root(records, "node", grouping.roots, "root").join(canonical, "root", "left")
    counts = {
        "buildings": ids.count,
        "capped_keys": grouping.capped_keys,
        "capped_checks": grouping.capped_checks,
    }
    return Outcome(_explained(run, buildings, nodes, grouping), counts, ids.history, ids.last)


def _explained(run: Run, buildings: Frame, nodes: Frame, grouping: Grouping) -> Frame:
    ends = run.engine.materialise(_from_both_ends(grouping))
    surest: list[nw.Expr | str] = [descending("probability"), "other"]
    best = top(ends, "node", [descending("standing"), *surest])
    best = best.select("node", "probability", "decision", "reason")
    doubts = top(ends.filter(nw.col("decision") == "review"), "node", surest).select(
        "node", "other", doubtful_probability="probability", doubtful_reason="reason"
    )
    others = nodes.select(other="node", doubtful_id="id", doubtful_address="address")
    best = run.engine.materialise(best.join(others.join(doubts, on="other"), "node", "left"))
    return with_every_decision(buildings.join(best, on="node", how="left"))


def _from_both_ends(grouping: Grouping) -> Frame:
    """Each pair as each of its records sees it, now that the groups are known."""
    pairs = with_root(grouping.pairs, "node", grouping.roots, "root")
    pairs = with_root(pairs, "other", grouping.roots, "other_root")
    swap = {"node": "other", "other": "node", "root": "other_root", "other_root": "root"}
    ends = union([pairs, pairs.select(nw.col(c).alias(swap.get(c, c)) for c in pairs.columns)])
    # One verdict settles every doubt between two buildings.
    parted = ends.filter(nw.col("strength") == CANNOT_LINK).select("root", "other_root").unique()
    ends = ends.join(parted.with_columns(parted=nw.lit(True)), ["root", "other_root"], "left")

    together, matched = nw.col("root") == nw.col("other_root"), nw.col("strength") > 0
    is_parted = nw.col("parted").fill_null(False)
    ends = ends.filter(matched | ~together, ~is_parted | (nw.col("strength") == CANNOT_LINK))
    doubted = matched | (nw.col("decision") == "review")
    standing = nw.when(together).then(3).when(doubted).then(2).when(is_parted).then(1).otherwise(0)
    return ends.select(
        "node",
        "other",
        nw.col("probability").round(6),
        standing=standing,
        decision=nw.when(matched & ~together).then(nw.lit("review")).otherwise(nw.col("decision")),
        reason=nw.when(matched & ~together)
        .then(nw.lit("rival_buildings"))
        .otherwise(nw.col("reason")),
    )
