"""The few addresses worth scoring against each one: the most alike that share the rarest keys."""

from dataclasses import dataclass
from functools import partial

import narwhals as nw

from address_er.engine.protocol import Frame, collect
from address_er.linkage.frames import descending, top, union
from address_er.linkage.keys import ORDER_BITS
from address_er.linkage.neighbours import NODE_LIMIT, WEIGHED, weigh_neighbours
from address_er.linkage.parcels import ASKS, OFFERED, pack
from address_er.linkage.run import Run

# The keys of about this many addresses are worked on at once.
ADDRESSES_PER_BUCKET = 10_000
# A candidate that is this many times lighter than the best is not worth a score.
WEAKEST_RATIO = 32
# Most keys of a reference this many times as large as the records are asked for by none of them.
WORTH_NARROWING = 3


@dataclass(frozen=True)
class Candidates:
    pairs: Frame  # node, other
    crowded_keys: int


def find_candidates(run: Run, nodes: Frame, others: Frame | None = None) -> Candidates:
    """Candidates for each of ``nodes``, at most one from each site of ``others``.

    Both have ``node`` and ``address``. Without ``others``, a node is offered the smaller ones of
    its own table. This meets each pair once, and leads a building's addresses towards its first.
    """
    engine, settings, sizes = run.engine, run.settings, [table.count for table in run.tables]
    rows = _keyed(nodes, run.texts).with_columns(
        role=nw.lit(ASKS | OFFERED if others is None else ASKS)
    )
    if others is not None:
        offered = _keyed(others, run.texts).with_columns(role=nw.lit(OFFERED))
        if sizes[1] > WORTH_NARROWING * sizes[0]:
            asked_for = _shared(offered).join(_shared(rows), on="shared", how="semi")
            offered = offered.join(asked_for.select("node"), on="node", how="semi")
        rows = union([rows, offered])
    buckets = sum(sizes) // ADDRESSES_PER_BUCKET + 1
    weigh = partial(weigh_neighbours, reach=settings.buildings_per_key, earlier=others is None)
    weighed = engine.exchange(rows, partial(pack, buckets=buckets), weigh, WEIGHED)
    sites = weighed.group_by("node", "site").agg(nw.col("weight").sum(), nw.col("choice").min())
    sites = sites.select(
        "node", nw.col("weight").cast(nw.Int64), other=nw.col("choice") % NODE_LIMIT
    )
    # One large step to a query: DuckDB can spill each, but runs out of memory on several at once.
    sites = engine.materialise(sites)
    engine.discard(weighed)
    is_report = nw.col("node").is_null()
    best = top(
        sites.filter(~is_report), "node", [descending("weight"), "other"], settings.candidates
    )
    best = best.filter(nw.col("weight") * WEAKEST_RATIO >= nw.col("weight").max().over("node"))
    crowded = sum(row["weight"] for row in collect(sites.filter(is_report)))
    pairs = engine.materialise(best.select("node", "other"))
    engine.discard(sites)
    return Candidates(pairs, crowded)


def _keyed(nodes: Frame, texts: Frame) -> Frame:
    listed = nodes.select("node", "address").join(texts, on="address")
    return listed.select("node", "site", "sketch", "keys")


def _shared(rows: Frame) -> Frame:
    """The part of each key that its sharers have in common."""
    keys = rows.select("node", "keys").explode("keys")
    return keys.select("node", shared=nw.col("keys") - nw.col("keys") % (1 << ORDER_BITS))
