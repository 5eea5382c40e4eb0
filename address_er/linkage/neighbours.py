"""Among the addresses that share a key, which are like each other, and how much that says."""

import numpy as np
import pyarrow as pa

from address_er.linkage.keys import ORDER_BITS, SAME_TEXT, SAME_UNIT, STRONG, WEAK, kind_of
from address_er.linkage.parcels import ASKS, OFFERED, Entries, unpack
from address_er.linkage.sketches import Sketches
from address_er.text.arrays import Bools, Ints, offsets, spans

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
# Few enough for their arrays to stay in the cache.
PAIRS_AT_ONCE = 1 << 15

# Likeness goes in whole steps, since machines round `exp2` differently.
STEPS_PER_DOUBLING, STEPS = 8, 256
_DOUBLINGS = (np.arange(STEPS) - STEPS // 2) / STEPS_PER_DOUBLING
_WEIGHTS = np.rint([FULL_WEIGHT * WORTH[kind] * 2**_DOUBLINGS for kind in sorted(WORTH)])


def weigh_neighbours(parcels: pa.RecordBatch, reach: int, earlier: bool) -> pa.RecordBatch:
    """A row of WEIGHED for each entry that asks and each likely site among its ``reach`` nearest.

    The parcels are a whole bucket. With ``earlier``, a node is offered only smaller ones.
    """
    key, role, node, site, sketch = _lined_up(unpack(parcels))
    offers = _first_offered(key, role, node, site)
    asking, offered, before = np.flatnonzero(role & ASKS), np.flatnonzero(offers), offsets(offers)
    first, stop = before[_runs(key >> ORDER_BITS)[:, asking]]
    sharers, peers = stop - first, np.diff(before[_runs(key)[:, asking]], axis=0)[0]
    counts = np.minimum(sharers, reach)
    first = np.clip(before[_runs(key, site)[0, asking]] - reach // 2, first, stop - counts)
    sketches, offered_node = Sketches.of(sketch), node[offered]

    def weighed(part: Ints) -> pa.RecordBatch:
        ask, offer = np.repeat(part, counts[part]), spans(first[part], counts[part])
        if earlier:
            kept = np.flatnonzero(offered_node[offer] < np.repeat(node[asking[part]], counts[part]))
            ask, offer = ask[kept], offer[kept]
        mine, theirs = asking[ask], offered[offer]
        kind = kind_of(key[mine])
        sites = np.minimum(np.where(key[mine] == key[theirs], peers[ask], sharers[ask]), MOST_SITES)
        steps = STEPS_PER_DOUBLING * sketches.likeness(mine, theirs) + STEPS // 2
        step = steps.clip(0, STEPS - 1).astype(np.int64)
        weight = (_WEIGHTS.take(kind * STEPS + step) / sites).astype(np.int64)
        kept = np.flatnonzero(weight >= LIGHTEST)
        mine, theirs = mine[kept], theirs[kept]
        # The very text first, then the flat, then the most alike.
        preference = (np.minimum(kind[kept], STRONG) + 1) * STEPS - step[kept]
        columns = [node[mine], site[theirs], weight[kept], preference * NODE_LIMIT + node[theirs]]
        return pa.record_batch(columns, schema=WEIGHED)

    cuts = np.flatnonzero(np.diff(offsets(counts)[:-1] // PAIRS_AT_ONCE)) + 1
    crowded = len(np.unique(key[asking[sharers > reach]] >> ORDER_BITS))
    report = pa.RecordBatch.from_pylist([{"weight": crowded}], WEIGHED)
    return pa.concat_batches([*map(weighed, np.split(np.arange(len(asking)), cuts)), report])


def _lined_up(entries: Entries) -> Entries:
    """In the order of key and site, which their own order cannot change, less the unshared keys."""
    rows = entries.key.argsort()
    key = entries.key[rows]
    shared = np.flatnonzero(np.diff(_runs(key >> ORDER_BITS), axis=0)[0] > 1)
    rows, key = rows[shared], key[shared]
    # Half of a site's hash tells it from the few others that one address meets.
    entries = entries._replace(site=entries.site & (1 << 32) - 1)
    rows = rows[(np.cumsum(np.diff(key, prepend=-1) != 0) << 32 | entries.site[rows]).argsort()]
    return Entries(*(column[rows] for column in entries))


def _first_offered(key: Ints, role: Ints, node: Ints, site: Ints) -> Bools:
    """Of the entries that a site offers for one key, that of the smallest node."""
    starts = _starts(key, site)
    nodes = np.where(role & OFFERED, node, NODE_LIMIT)
    smallest = np.repeat(np.minimum.reduceat(nodes, starts[:-1]), np.diff(starts))
    return np.asarray((nodes == smallest) & (nodes < NODE_LIMIT))


def _starts(*columns: Ints) -> Ints:
    """Where each run of equal rows starts, and last where the final one ends."""
    changes = np.ones(len(columns[0]) + 1, np.bool_)
    changes[1:-1] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(changes)


def _runs(*columns: Ints) -> Ints:
    """For each row, where its run of equal rows starts, and where it ends."""
    starts = _starts(*columns)
    return np.repeat([starts[:-1], starts[1:]], np.diff(starts), axis=1)
