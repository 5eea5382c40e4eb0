"""Relational steps that several stages share."""

from collections.abc import Iterable, Sequence

import narwhals as nw

from address_er.engine.protocol import Frame


def top(frame: Frame, per: str, order: Sequence[nw.Expr | str], rows: int = 1) -> Frame:
    """The first rows of each group. The order must leave no tie, or engines would differ."""
    keys = {
        f"order_{i}": nw.col(key) if isinstance(key, str) else key for i, key in enumerate(order)
    }
    ranked = frame.with_columns(**keys)
    if rows == 1:  # a row number is quicker than a running count
        return ranked.unique(per, keep="first", order_by=list(keys)).select(frame.columns)
    place = nw.col(per).cum_count().over(per, order_by=list(keys))
    ranked = ranked.with_columns(place_in_group=place)
    return ranked.filter(nw.col("place_in_group") <= rows).select(frame.columns)


def union(frames: Iterable[Frame]) -> Frame:
    """The rows of frames that have the first one's columns, in any order."""
    first, *others = frames
    return nw.concat([first, *(frame.select(first.columns) for frame in others)])


def descending(column: str) -> nw.Expr:
    return 0 - nw.col(column)


def as_text(column: str) -> nw.Expr:
    return nw.col(column).cast(nw.String)


def same(first: nw.Expr, second: nw.Expr) -> nw.Expr:
    """Equality under which a null equals a null."""
    return (first == second).fill_null(False) | (first.is_null() & second.is_null())
