"""Connected components as joins, so that they need no graph library and no single machine."""

import narwhals as nw

from address_er.engine.protocol import Engine, Frame, count


def components(engine: Engine, edges: Frame) -> Frame:
    """``node`` and ``root``, the smallest node that it is joined to, for all but those smallest.

    Each edge is a ``node`` and a smaller ``other``. A round hangs every node under its smallest
    neighbour, flattens those trees, and goes on with the edges between them.
    """
    edges = edges.select("node", "other")
    roots = None
    while True:
        hung = _flattened(engine, edges.group_by("node").agg(root=nw.col("other").min()))
        if roots is not None:
            roots = engine.materialise(nw.concat([_to_root(roots, "root", hung), hung]))
        else:
            roots = hung
        edges = _to_root(_to_root(edges, "node", hung), "other", hung)
        edges = edges.filter(nw.col("node") != nw.col("other")).select(
            node=nw.max_horizontal("node", "other"), other=nw.min_horizontal("node", "other")
        )
        edges = engine.materialise(edges.unique())
        if not count(edges):
            return roots


def with_root(frame: Frame, column: str, roots: Frame, name: str) -> Frame:
    """The frame with the root of each node in ``column``, as ``name``."""
    lookup = roots.select(nw.col("node").alias(column), found_root="root")
    joined = frame.join(lookup, on=column, how="left")
    return joined.with_columns(nw.coalesce("found_root", column).alias(name)).drop("found_root")


def _to_root(frame: Frame, column: str, roots: Frame) -> Frame:
    return with_root(frame, column, roots, column)


def _flattened(engine: Engine, parents: Frame) -> Frame:
    """Each step halves the depth of every tree."""
    parents = engine.materialise(parents)
    while count(parents.join(parents.select(root="node"), on="root", how="semi")):
        parents = engine.materialise(_to_root(parents, "root", parents))
    return parents
