"""Each record's building in the reference, rivals considered."""

import narwhals as nw

from address_er.engine.protocol import Frame
from address_er.linkage.candidates import find_candidates
from address_er.linkage.common_lines import doubting_two_towns, towns_of_common_lines
from address_er.linkage.frames import descending, top
from address_er.linkage.records import ranked
from address_er.linkage.run import Outcome, Run
from address_er.linkage.texts import with_every_decision, with_texts
from address_er.linkage.verdicts import BY_VERDICT

COLUMNS = (
    "id",
    "address",
    "reference_id",
    "reference_address",
    "probability",
    "decision",
    "reason",
)

# Beyond this the network is simply sure, and its odds no longer tell one candidate from another.
SUREST = 0.98

_IS_MATCH = nw.col("decision") == "match"


def link_records(run: Run) -> Outcome:
    engine = run.engine
    records = engine.materialise(_with_nodes(run))
    reference = engine.materialise(with_texts(ranked(engine, run.tables[1].frame), run.texts))
    usable = reference.filter(~nw.col("text_id").is_null()).with_columns(node="rank")
    offered = usable.join(usable.group_by("text_id").agg(nw.col("node").min()), "node", "semi")
    asking = records.filter(nw.col("node") == nw.col("row"))

    found = find_candidates(run, asking, offered)
    pairs = found.pairs.join(asking.select("node", text_1="text_id"), on="node")
    pairs = pairs.join(usable.select("site", other="rank", text_2="text_id"), on="other")
    settled = None
    if run.verdicts is not None:
        named = reference.select("site", row_2="row", other="rank")
        settled = run.verdicts.join(named, on="row_2").rename({"row_1": "node"})
        refused = settled.filter(nw.col("verdict") == "different")
        pairs = pairs.join(refused, on=["node", "site"], how="anti")
    scored = doubting_two_towns(run.scores.of(pairs), towns_of_common_lines(engine, run.texts))
    best = _best_despite_rivals(run, engine.materialise(scored))
    if settled is not None:
        best = _obeying(best, settled)
    return Outcome(_matches(records, reference, best), {"capped_keys": found.crowded_keys})


def _with_nodes(run: Run) -> Frame:
    """Records that read alike share a ``node`` and its answer, unless one has a verdict."""
    records = run.engine.materialise(with_texts(run.tables[0].frame, run.texts))
    alike = records.filter(~nw.col("text_id").is_null())
    own = nw.lit(None, nw.Int64)
    if run.verdicts is not None:
        judged = run.verdicts.select(row="row_1", judged="row_1").unique()
        alike = alike.join(judged, on="row", how="anti")
        records, own = records.join(judged, on="row", how="left"), nw.col("judged")
    firsts = alike.group_by("text_id").agg(first=nw.col("row").min())
    records = records.join(firsts, on="text_id", how="left")
    return records.with_columns(node=nw.coalesce(own, "first")).drop(
        "first", "judged", strict=False
    )


def _best_despite_rivals(run: Run, scored: Frame) -> Frame:
    """Among candidates that match, the one whose flat agrees too. A tie goes to the smallest id."""
    thresholds = run.scores.matcher.thresholds
    flat = nw.when(_IS_MATCH).then(nw.col("unit_probability") + 1).otherwise(0.0)
    scored = scored.with_columns(fit=((nw.col("probability") + flat) * 100 + 0.5).floor())
    best = run.engine.materialise(top(scored, "node", [descending("fit"), "other"]))

    others = scored.filter(nw.col("decision") != "different").select(
        "node", rival="other", text_2="text_2", rival_odds=_odds(nw.col("probability"))
    )
    others = others.join(best.select("node", "other", text_1="text_2"), on="node")
    others = run.scores.of(others.filter(nw.col("rival") != nw.col("other")))
    # Another row for the best one's building is no rival.
    elsewhere = nw.when(_IS_MATCH).then(0.0).otherwise(1 - nw.col("probability"))
    rivals = others.with_columns(nw.col("rival_odds") * elsewhere)
    best = best.join(rivals.group_by("node").agg(nw.col("rival_odds").max()), "node", "left")

    best = best.with_columns(
        probability=_despite(nw.col("probability"), nw.col("rival_odds").fill_null(0.0)).round(6)
    )
    contested = _IS_MATCH & (nw.col("rival_odds") > 0) & (nw.col("probability") < thresholds.match)
    return best.select(
        "node",
        "other",
        "probability",
        decision=nw.when(contested).then(nw.lit("review")).otherwise(nw.col("decision")),
        reason=nw.when(contested).then(nw.lit("rival_buildings")).otherwise(nw.col("reason")),
    )


def _odds(probability: nw.Expr) -> nw.Expr:
    capped = probability.clip(1 - SUREST, SUREST)
    return capped / (1 - capped)


def _despite(probability: nw.Expr, rival_odds: nw.Expr) -> nw.Expr:
    """A probability shared with a rival in proportion to their odds: halved by an equal."""
    return probability * _odds(probability) / (_odds(probability) + rival_odds)


def _obeying(best: Frame, settled: Frame) -> Frame:
    """A record is linked as its verdict says, and is not offered what a verdict has refused."""
    linked = (
        settled.filter(nw.col("verdict") == "match").group_by("node").agg(nw.col("other").min())
    )
    linked = linked.with_columns(probability=nw.lit(1.0, nw.Float64), decision=nw.lit("match"))
    open_ = best.filter(nw.col("decision") != "different").join(linked, on="node", how="anti")
    refused = settled.group_by("node").agg(nw.col("other").min())
    refused = refused.join(linked, on="node", how="anti").join(open_, on="node", how="anti")
    refused = refused.with_columns(
        probability=nw.lit(0.0, nw.Float64), decision=nw.lit("different")
    )
    decided = nw.concat([linked, refused]).with_columns(reason=nw.lit(BY_VERDICT))
    return nw.concat([best.join(decided, on="node", how="anti"), decided])


def _matches(records: Frame, reference: Frame, best: Frame) -> Frame:
    best = best.with_columns(other=nw.when(nw.col("decision") != "different").then(nw.col("other")))
    rows = reference.select(other="rank", reference_id="id", reference_address="address")
    matches = records.join(best.join(rows, on="other", how="left"), on="node", how="left")
    return with_every_decision(matches)
