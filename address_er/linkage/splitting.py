"""Splitting one component that holds a contradiction into groups that hold none."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import pyarrow as pa

# The `strength` of a pair is its probability if it matches, or else one of these.
MUST_LINK = 3.0
SAME_TEXT = 2.0
CONFLICT = -1.0
CANNOT_LINK = -2.0

ROOTS = pa.schema([("node", pa.int64()), ("root", pa.int64())])


class Pair(NamedTuple):
    node: int
    other: int
    site: int
    other_site: int
    strength: float
    reason: str
    places: list[int]
    other_places: list[int]

    @property
    def ground(self) -> int:
        """How much the two sides of a match share besides a number and street. A box is less."""
        return -1 if self.reason == "same_box" else len(set(self.places) & set(self.other_places))


class Groups:
    """Disjoint sets of nodes. Each has marks, and refuses to join a set that has certain others."""

    def __init__(self, nodes: Iterable[int]) -> None:
        self.parent = {node: node for node in nodes}
        self.marks: dict[int, set[Hashable]] = defaultdict(set)
        self.refuses: dict[int, set[Hashable]] = defaultdict(set)

    def root(self, node: int) -> int:
        while self.parent[node] != node:
            self.parent[node] = self.parent[self.parent[node]]
            node = self.parent[node]
        return node

    def join(self, first: int, second: int) -> None:
        root, other = sorted((self.root(first), self.root(second)))
        if root == other or not self.refuses[root].isdisjoint(self.marks[other]):
            return
        self.parent[other] = root
        for sets in (self.marks, self.refuses):
            smaller, larger = sorted((sets[root], sets.pop(other, set())), key=len)
            larger |= smaller
            sets[root] = larger


def split_component(batch: pa.RecordBatch) -> pa.RecordBatch:
    """The ``root`` of each node, given the component's pairs.

    Verdicts come first. Then matches that bridge two conflicting sites are dropped, and the others
    are joined from the surest down, as long as no group gets both sides of a conflict.
    """
    columns = (batch[name].to_pylist() for name in Pair._fields)
    pairs = sorted(map(Pair, *columns), key=lambda pair: (-pair.strength, pair.other, pair.node))
    site = {p.node: p.site for p in pairs} | {p.other: p.other_site for p in pairs}
    groups = Groups(site)
    for node in site:
        groups.marks[node].add(site[node])
    for pair in pairs:
        if pair.strength == MUST_LINK:
            groups.join(pair.node, pair.other)

    conflicts = _refuse_conflicts(groups, pairs, site)
    bridges = _bridges(pairs, conflicts)
    for pair in pairs:
        is_bridge = pair.strength <= 1 and frozenset((pair.site, pair.other_site)) in bridges
        if pair.strength > 0 and not is_bridge:
            groups.join(pair.node, pair.other)
    return pa.record_batch([list(site), [groups.root(node) for node in site]], schema=ROOTS)


def _refuse_conflicts(
    groups: Groups, pairs: list[Pair], site: dict[int, int]
) -> dict[int, set[int]]:
    """Keep the two sides of each conflict apart, and give the sites that each site conflicts with.

    What the model says of two addresses holds for their whole sites, unless a verdict joins those.
    """
    linked = {site[p.node]: groups.root(p.node) for p in pairs if p.strength == MUST_LINK}
    linked |= {site[p.other]: groups.root(p.other) for p in pairs if p.strength == MUST_LINK}
    conflicts = defaultdict(set)
    for pair in pairs:
        if pair.strength > 0:
            continue
        if pair.strength == CANNOT_LINK or pair.site == pair.other_site:
            for node, other in ((pair.node, pair.other), (pair.other, pair.node)):
                groups.marks[groups.root(node)].add(("node", node))
                groups.refuses[groups.root(other)].add(("node", node))
        elif pair.site not in linked or linked[pair.site] != linked.get(pair.other_site):
            conflicts[pair.site].add(pair.other_site)
            conflicts[pair.other_site].add(pair.site)
    for root in {groups.root(node) for node in site}:
        for mark in groups.marks[root]:
            if isinstance(mark, int):
                groups.refuses[root].update(conflicts.get(mark, ()))
    return conflicts


def _bridges(pairs: list[Pair], conflicts: dict[int, set[int]]) -> set[frozenset[int]]:
    """Pairs of sites that match, but of which one also matches a site that the other is not.

    The model is as sure of a match with a town left out as of one with the town on both sides. So
    of two such matches, one stands if it has more ground.
    """
    grounds: dict[int, dict[int, int]] = defaultdict(dict)
    for pair in pairs:
        if 0 < pair.strength <= 1 and pair.site != pair.other_site:
            near, ground = grounds[pair.site], pair.ground
            ground = max(ground, near.get(pair.other_site, ground))
            near[pair.other_site] = grounds[pair.other_site][pair.site] = ground
    return {
        frozenset((site, other))
        for site, near in grounds.items()
        for other, ground in near.items()
        if any(near[rival] >= ground for rival in near.keys() & conflicts.get(other, set()))
    }
