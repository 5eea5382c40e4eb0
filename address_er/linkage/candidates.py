"""The few addresses worth scoring against each one: the most alike that share the rarest keys."""

from dataclasses import dataclass
from functools import partial

import narwhals as nw

from address_er.engine.protocol import Frame, collect
from address_er.linkage.frames import descending, top, union
from address_er.linkage.keys import KIND_BITS, ORDER_BITS, STRONG
from address_er.linkage.neighbours import NODE_LIMIT, WEIGHED, weigh_neighbours
from address_er.linkage.run import Run
from address_er.linkage.sketches import FIELDS

# The keys of about this many addresses are worked on at once.
ADDRESSES_PER_BUCKET = 10_000
# A candidate that is this many times lighter than the best is not worth a score.
WEAKEST_RATIO = 32
# Most keys of a reference this many times as large as the records are asked for by none of them.
WORTH_NARROWING = 3

_SHARED = nw.col("key") - nw.col("key") % (1 << ORDER_BITS)


@dataclass(frozen=True)
class Candidates:
    pairs: Frame  # node, other
    crowded_keys: int


def find_candidates(run: Run, nodes: Frame, others: Frame | None = None) -> Candidates:
    """Candidates for each of ``nodes``, at most one from each site of ``others``.

    Both have ``node`` and ``address``. Without ``others``, a node is offered the smaller ones of
    its own table. This meets each pair once, and leads a building's addresses towards its first.
    """
    engine, texts, settings = run.engine, run.texts, run.settings
    sizes = [table.count for table in run.tables]
    keys = _keys(nodes, texts).with_columns(asks=nw.lit(True))
    if others is None:
        # The keys for a text and a flat only choose among a site's addresses, which a link needs.
        keys = keys.filter(nw.col("key") % (1 << KIND_BITS + ORDER_BITS) >= STRONG << ORDER_BITS)
    else:
        offered = _keys(others, texts).with_columns(asks=nw.lit(False))
        if sizes[1] > WORTH_NARROWING * sizes[0]:
            offered = offered.join(keys.select("shared"), on="shared", how="semi")
        keys = union([offered, keys.with_columns(site=nw.lit(None, nw.Int64))])
    buckets = 2 * (sum(sizes) // ADDRESSES_PER_BUCKET // 2) + 1  # odd, as `shared` is even
    keys = keys.with_columns(bucket=(nw.col("shared") % buckets).cast(nw.Int32)).drop("shared")
    weigh = partial(weigh_neighbours, reach=settings.buildings_per_key, earlier=others is None)
    weighed = engine.map_groups(keys, "bucket", weigh, WEIGHED)
    sites = weighed.group_by("node", "site").agg(nw.col("weight").sum(), nw.col("choice").min())
    # One large step to a query: DuckDB can spill each, but runs out of memory on several at once.
    sites = engine.materialise(sites.select("node", "weight", other=nw.col("choice") % NODE_LIMIT))
    is_report = nw.col("node").is_null()
    best = top(
        sites.filter(~is_report), "node", [descending("weight"), "other"], settings.candidates
    )
    best = best.filter(nw.col("weight") * WEAKEST_RATIO >= nw.col("weight").max().over("node"))
    crowded = sum(row["weight"] for row in collect(sites.filter(is_report)))
    return Candidates(engine.materialise(best.select("node", "other")), crowded)


def _keys(nodes: Frame, texts: Frame) -> Frame:
    listed = nodes.select("node", "address").join(texts, on="address")
    keys = listed.select("node", "site", *FIELDS, key="keys").explode("key")
    return keys.with_columns(shared=_SHARED)
