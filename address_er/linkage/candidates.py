"""The few addresses worth scoring against each one: those with which it shares the rarest keys."""

from dataclasses import dataclass

import narwhals as nw

from address_er.engine.protocol import Engine, Frame, count
from address_er.linkage.frames import descending, top
from address_er.linkage.keys import (
    ANYWHERE,
    KINDS,
    SAME_NUMBER_AND_TOWN,
    SAME_STREET_AND_PLACE,
    SAME_TEXT,
    SAME_UNIT,
)
from address_er.linkage.settings import Settings

# Every `node` is below this, which leaves room to pack a preference in front of one.
NODE_LIMIT = 1 << 44
# A key's weight is this over the number of its sites. Whole numbers add up alike in any order.
FULL_WEIGHT = 1 << 20
PART_WEIGHT = FULL_WEIGHT // 2  # for a key that lacks the street or the place
# Two are enough to join a crowd of one building's addresses, and to see a rival in any other crowd.
SITES_OF_A_CROWDED_KEY = 2
# A candidate whose keys weigh less than the best one's by this factor is not worth a score.
WEAKEST_RATIO = 8


@dataclass(frozen=True)
class Candidates:
    pairs: Frame  # node, other
    crowded_keys: int


def keys_of(nodes: Frame, texts: Frame) -> Frame:
    """One row of ``node``, ``site``, ``zone`` and ``key`` for each key of each node's address."""
    listed = nodes.select("node", "address").join(texts, on="address")
    return listed.select("node", "site", "zone", key="keys").explode("key")


def find_candidates(
    engine: Engine, asking: Frame, offered: Frame, settings: Settings, *, earlier: bool = False
) -> Candidates:
    """Candidates for each node of ``asking``, at most one from each site of ``offered``.

    Both are from `keys_of`. With ``earlier`` a node is offered only smaller ones. Within one
    table this meets each pair once, and leads all of a building's addresses towards its first.
    """
    # One large step to a query: DuckDB can spill each, but runs out of memory on several at once.
    asking = engine.materialise(asking)
    if not earlier:
        offered = engine.materialise(offered.join(asking.select("key"), on="key", how="semi"))
    index = _index(engine, offered, settings.buildings_per_key)
    # Most keys belong to one address alone, which within one table could only meet itself.
    index = engine.materialise(index.filter(nw.col("is_shared")) if earlier else index)
    shared = asking.select("node", "key", "zone").join(index, on="key")
    # With postcodes far apart, only a place in common is a reason to look closer.
    is_far = (nw.col("zone") != nw.col("site_zone")).fill_null(False)
    shared = shared.filter(~is_far | ~(nw.col("key") % KINDS).is_in([SAME_UNIT, ANYWHERE]))
    if earlier:
        shared = shared.filter(nw.col("choice") % NODE_LIMIT < nw.col("node"))
    shared = engine.materialise(shared.select("node", "site", "weight", "choice"))
    sites = shared.group_by("node", "site").agg(
        weight=nw.col("weight").sum(), choice=nw.col("choice").min()
    )
    sites = engine.materialise(sites.select("node", "weight", other=nw.col("choice") % NODE_LIMIT))
    best = engine.materialise(
        top(sites, "node", [descending("weight"), "other"], settings.candidates)
    )
    best = best.filter(nw.col("weight") * WEAKEST_RATIO >= nw.col("weight").max().over("node"))
    crowded = index.filter(nw.col("is_crowded")).select("key").unique()
    return Candidates(engine.materialise(best.select("node", "other")), count(crowded))


def _index(engine: Engine, keys: Frame, most_sites: int) -> Frame:
    """For each key and site: the key's weight, and its choice among the site's addresses.

    Of the keys that two addresses share, the one that fewest of the site's addresses have makes
    the choice, after those for the very text and for the flat.
    """
    members = keys.group_by("key", "site").agg(
        first=nw.col("node").min(), texts=nw.len(), site_zone=nw.col("zone").min()
    )
    members = engine.materialise(members)
    sizes = members.group_by("key").agg(sites=nw.len())
    members = members.join(sizes, on="key").with_columns(is_crowded=nw.col("sites") > most_sites)
    kind = nw.col("key") % KINDS
    # Two of a city's many houses numbered 12 are as good as none.
    crowded = members.filter(nw.col("is_crowded"), kind != SAME_NUMBER_AND_TOWN)
    crowded = top(crowded, "key", ["first"], SITES_OF_A_CROWDED_KEY)
    members = nw.concat([members.filter(~nw.col("is_crowded")), crowded])
    rarity = nw.col("texts").clip(upper_bound=1 << 16) + KINDS
    preference = nw.when(kind < SAME_STREET_AND_PLACE).then(kind).otherwise(rarity).cast(nw.Int64)
    worth = (
        nw.when(kind.is_in([SAME_TEXT, SAME_STREET_AND_PLACE]))
        .then(FULL_WEIGHT)
        .otherwise(PART_WEIGHT)
    )
    return members.select(
        "key",
        "site",
        "site_zone",
        "is_crowded",
        is_shared=(nw.col("sites") > 1) | (nw.col("texts") > 1),
        weight=(worth / nw.col("sites")).floor().cast(nw.Int64),
        choice=preference * NODE_LIMIT + nw.col("first"),
    )
