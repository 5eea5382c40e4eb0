"""Among the addresses that share a key, which are like each other, and how much that says."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from address_er.linkage.keys import ORDER_BITS, SAME_TEXT, SAME_UNIT, STRONG, WEAK, kind_of
from address_er.linkage.parcels import ASKS, OFFERED, Entries, unpack
from address_er.linkage.sketches import Sketches
from address_er.text.arrays import Bools, Ints, offsets, owners, spans

# Of a site's addresses, the one with the smallest `choice` is the candidate. One row has no node:
# its `weight` counts the keys with more sites than are within reach.
WEIGHED = pa.schema({name: pa.int64() for name in ("node", "site", "weight", "choice")})
# Every `node` is below this, which leaves room to pack a preference in front of one.
NODE_LIMIT = 1 << 44

# The weight of a strong key that one site has, where the sketches say nothing. Weights are whole
# numbers, which add up alike in any order.
FULL_WEIGHT = 1 << 20
WORTH = {SAME_TEXT: 1, SAME_UNIT: 1 / 4, STRONG: 1, WEAK: 1 / 4}
# A key with more sites than this says no less, so that a vague address still meets its rivals.
MOST_SITES = 64
# A lighter sharer is not worth a score.
LIGHTEST = FULL_WEIGHT // 100
# Enough that two threads seldom wait for the interpreter, and few enough to stay in the cache.
PAIRS_AT_ONCE = 1 << 18

# Likeness goes in whole steps, since machines round `exp2` differently.
STEPS_PER_DOUBLING, STEPS = 8, 256
_DOUBLINGS = (np.arange(STEPS) - STEPS // 2) / STEPS_PER_DOUBLING
_WEIGHTS = np.rint([FULL_WEIGHT * WORTH[kind] * 2**_DOUBLINGS for kind in sorted(WORTH)])


def weigh_neighbours(parcels: pa.RecordBatch, reach: int, earlier: bool) -> pa.RecordBatch:
    """A row of WEIGHED for each entry that asks and each likely site among its ``reach`` nearest.

    The parcels are a whole bucket. With ``earlier``, a node is offered only smaller ones.
    """
    key, role, node, site, sketch = _lined_up(unpack(parcels))
    by_site = _starts(key, site)
    offers = _first_offered(by_site, role, node)
    asking, offered, before = np.flatnonzero(role & ASKS), np.flatnonzero(offers), offsets(offers)

    def offers_in_run(starts: Ints) -> tuple[Ints, Ints]:
        """For each entry that asks, where the offers of its run start, and how many they are."""
        run, edges = owners(np.diff(starts)).take(asking), before.take(starts)
        return edges.take(run), np.diff(edges).take(run)

    first, sharers = offers_in_run(_starts(key >> ORDER_BITS))
    peers, counts = offers_in_run(_starts(key))[1], np.minimum(sharers, reach)
    first = np.clip(offers_in_run(by_site)[0] - reach // 2, first, first + sharers - counts)
    kind, asking_node, offered_node = kind_of(key.take(asking)), node[asking], node[offered]
    # The first step that could be heavy enough.
    least = np.array([row.searchsorted(LIGHTEST * np.arange(MOST_SITES + 1)) for row in _WEIGHTS])
    least = least[kind, np.minimum(peers, MOST_SITES)]
    sketches = Sketches.of(sketch)

    def weighed(part: Ints) -> pa.RecordBatch:
        ask = np.repeat(part, counts[part])
        offer = spans(first[part], counts[part])
        if earlier:
            ask, offer = _only(offered_node.take(offer) < asking_node.take(ask), ask, offer)
        mine, theirs = asking.take(ask), offered.take(offer)
        steps = STEPS_PER_DOUBLING * sketches.likeness(mine, theirs) + STEPS // 2
        step = steps.clip(0, STEPS - 1).astype(np.uint8)
        ask, mine, theirs, step = _only(step >= least.take(ask), ask, mine, theirs, step)
        sites = np.where(key[mine] == key[theirs], peers[ask], sharers[ask]).clip(max=MOST_SITES)
        weight = (_WEIGHTS.take(kind[ask] * STEPS + step) / sites).astype(np.int64)
        ask, theirs, step, weight = _only(weight >= LIGHTEST, ask, theirs, step, weight)
        # The very text first, then the flat, then the most alike.
        preference = (np.minimum(kind[ask], STRONG) + 1) * STEPS - step
        columns = [asking_node[ask], site[theirs], weight, preference * NODE_LIMIT + node[theirs]]
        return pa.record_batch(columns, schema=WEIGHED)

    cuts = np.flatnonzero(np.diff(offsets(counts)[:-1] // PAIRS_AT_ONCE)) + 1
    crowded = np.count_nonzero(np.diff(key[asking[sharers > reach]] >> ORDER_BITS, prepend=-1))
    report = pa.RecordBatch.from_pylist([{"weight": crowded}], WEIGHED)
    return pa.concat_batches([*map(weighed, np.split(np.arange(len(asking)), cuts)), report])


def _only(among: Bools, *columns: NDArray[Any]) -> list[NDArray[Any]]:
    kept = np.flatnonzero(among)
    return [column.take(kept) for column in columns]


def _lined_up(entries: NDArray[Any]) -> Entries:
    """In the order of key and site, which their own order cannot change, less the unshared keys."""
    key, site = entries["key"].copy(), entries["site"].astype(np.int64)
    rows = key.argsort()
    key = key.take(rows)
    alike = np.diff(key >> ORDER_BITS, prepend=-1, append=-1) == 0
    rows, key = _only(alike[:-1] | alike[1:], rows, key)
    rows = rows.take((np.cumsum(np.diff(key, prepend=-1) != 0) << 32 | site.take(rows)).argsort())
    return Entries.of(entries.take(rows))


def _first_offered(starts: Ints, role: Ints, node: Ints) -> Bools:
    """Of the entries that a site offers for one key, that of the smallest node."""
    nodes = np.where(role & OFFERED, node, NODE_LIMIT)
    smallest = np.repeat(np.minimum.reduceat(nodes, starts[:-1]), np.diff(starts))
    return np.asarray((nodes == smallest) & (nodes < NODE_LIMIT))


def _starts(*columns: Ints) -> Ints:
    """Where each run of equal rows starts, and last where the final one ends."""
    changes = np.ones(len(columns[0]) + 1, np.bool_)
    changes[1:-1] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(changes)
