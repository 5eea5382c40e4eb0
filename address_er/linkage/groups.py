"""A table's records grouped by building: linked to each other, joined up, and split if need be."""

from dataclasses import dataclass
from functools import partial

import narwhals as nw

from address_er.engine.protocol import Engine, Frame, count
from address_er.linkage.candidates import find_candidates
from address_er.linkage.common_lines import doubting_two_towns, towns_of_common_lines
from address_er.linkage.components import components, with_root
from address_er.linkage.frames import union
from address_er.linkage.run import Run
from address_er.linkage.splitting import (
    CANNOT_LINK,
    CONFLICT,
    MUST_LINK,
    ROOTS,
    SAME_TEXT,
    split_component,
)
from address_er.linkage.texts import PLACES, read_places
from address_er.linkage.verdicts import BY_VERDICT

# A component's first sites are all scored against each other. Past them, which only a component
# with very many spellings gets, a site is scored against the first two and its matches' matches.
SITES_CHECKED_IN_FULL = 8
SITES_CHECKED_BY_THE_REST = 2
# The parts of such a component are checked again once it is split, each from its own first sites.
MOST_ROUNDS_OF_CHECKS = 4
# Two addresses that are less alike than this must not end up in one building by way of a third.
CONFLICT_BELOW = 0.5

ENDS = ["node", "other"]
_MATCHES = nw.col("strength") > 0


@dataclass(frozen=True)
class Grouping:
    roots: Frame  # node, root: the first node of its group. A node that is not listed is its own.
    pairs: Frame  # node, other, probability, decision, reason, strength
    capped_keys: int
    capped_checks: int


def find_groups(run: Run, nodes: Frame) -> Grouping:
    """Group ``nodes``: usable records, with ``node`` smaller for the fuller address."""
    engine = run.engine
    firsts = engine.materialise(nodes.group_by("text_id").agg(other=nw.col("node").min()))
    distinct = nodes.join(firsts.select(node="other"), on="node", how="semi")
    found = find_candidates(run, distinct)
    # Copies are scored too, as a text against itself: two of "High Street" are not one building.
    copies = nodes.join(firsts, on="text_id").filter(nw.col("node") != nw.col("other"))
    score = partial(_scored, run, nodes, towns_of_common_lines(engine, run.texts))
    pairs = score(union([found.pairs, copies]))
    if run.verdicts is not None:
        settled = _settled(nodes, run.verdicts)
        pairs = union([pairs.join(settled, on=ENDS, how="anti"), settled])
    pairs = engine.materialise(pairs)

    roots = components(engine, pairs.filter(_MATCHES))
    unchecked, capped, every = nodes, [], [pairs]
    for _ in range(MOST_ROUNDS_OF_CHECKS):
        members = with_root(unchecked.select("node", "site"), "node", roots, "root")
        checks, past_full = _checks(engine, members, pairs.filter(_MATCHES).select(ENDS))
        every.append(engine.materialise(score(checks.join(pairs, on=ENDS, how="anti"))))
        pairs = union([pairs, every[-1]])
        before, roots = roots, _split(run, nodes, roots, pairs)
        capped.append(count(past_full))
        if roots is before or not capped[-1]:
            break
        unchecked = engine.materialise(members.join(past_full, on="root", how="semi").drop("root"))
        pairs = engine.materialise(pairs.join(unchecked, on="node", how="semi"))
    return Grouping(roots, union(every), found.crowded_keys, capped[0])


def _scored(run: Run, nodes: Frame, towns: Frame, pairs: Frame) -> Frame:
    pairs = pairs.join(nodes.select("node", text_1="text_id"), on="node")
    pairs = run.scores.of(pairs.join(nodes.select(other="node", text_2="text_id"), on="other"))
    pairs = doubting_two_towns(pairs, towns)
    matched = nw.when(nw.col("text_1") == nw.col("text_2")).then(SAME_TEXT)
    # A building's name alone and its number alone do not contradict each other.
    unlikely = (nw.col("probability") < CONFLICT_BELOW) & (nw.col("reason") != "too_vague")
    conflicts = (nw.col("decision") == "different") | unlikely | nw.col("two_towns")
    strength = (
        nw.when(nw.col("decision") == "match")
        .then(matched.otherwise(nw.col("probability").round(4).clip(lower_bound=0.0001)))
        .otherwise(nw.when(conflicts).then(CONFLICT).otherwise(0.0))
    )
    return pairs.select(*ENDS, "probability", "decision", "reason", strength=strength)


def _settled(nodes: Frame, verdicts: Frame) -> Frame:
    pairs = verdicts.join(nodes.select(row_1="row", first="node"), on="row_1")
    pairs = pairs.join(nodes.select(row_2="row", second="node"), on="row_2")
    is_match = nw.col("verdict") == "match"
    return pairs.filter(nw.col("first") != nw.col("second")).select(
        node=nw.max_horizontal("first", "second"),
        other=nw.min_horizontal("first", "second"),
        probability=is_match.cast(nw.Int32).cast(nw.Float64),
        decision="verdict",
        reason=nw.lit(BY_VERDICT),
        strength=nw.when(is_match).then(MUST_LINK).otherwise(CANNOT_LINK).cast(nw.Float64),
    )


def _checks(engine: Engine, members: Frame, matches: Frame) -> tuple[Frame, Frame]:
    """Pairs that would show a contradiction in a component, and the sites that got only some."""
    sites = members.group_by("root", "site").agg(nw.col("node").min())
    place = nw.col("node").cum_count().over("root", order_by="node")
    sites = engine.materialise(sites.select("root", "node", place=place))
    early = sites.filter(nw.col("place") < SITES_CHECKED_IN_FULL)
    pairs = sites.join(early.select("root", other="node", other_place="place"), on="root")
    in_full = nw.col("place") <= SITES_CHECKED_IN_FULL
    pairs = pairs.filter(
        nw.col("other_place") < nw.col("place"),
        in_full | (nw.col("other_place") <= SITES_CHECKED_BY_THE_REST),
    )
    past_full = sites.filter(~in_full)
    onward = matches.join(past_full, on="node", how="semi").select("node", via="other")
    onward = onward.join(matches.select("other", via="node"), on="via")
    return union([pairs.select(ENDS), onward]).unique(), past_full


def _split(run: Run, nodes: Frame, roots: Frame, pairs: Frame) -> Frame:
    """The roots after each component that holds a conflict has been split."""
    engine = run.engine
    pairs = with_root(pairs.filter(nw.col("strength") != 0), "node", roots, "component")
    pairs = with_root(pairs, "other", roots, "other_component")
    within = pairs.filter(nw.col("component") == nw.col("other_component"))
    torn = engine.materialise(within.filter(~_MATCHES).select("component").unique())
    if not count(torn):
        return roots
    within = within.join(torn, on="component").select("component", *ENDS, "strength", "reason")
    within = engine.materialise(within)
    ends = union(within.select(node=end) for end in ENDS)
    members = nodes.select("node", "site", "address").join(ends, on="node", how="semi")
    members = engine.extend(members, partial(read_places, run.scores.matcher), PLACES, "splitting")
    members = engine.materialise(members)
    within = within.join(members.select("node", "site", "places"), on="node")
    others = members.select(other="node", other_site="site", other_places="places")
    within = within.join(others, on="other")
    whole = roots.join(torn.select(root="component"), on="root", how="anti")
    split = engine.map_groups(within, "component", split_component, ROOTS)
    return engine.materialise(union([whole, split]))
