"""Put the written parts of addresses in order, and join them into text and roles.

`rows` is a mask or a list of positions, and `text` has a value for each row in it.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.generate.arrow import cut, from_arrow, side_by_side, to_arrow
from address_er.generate.columns import Column, Mask, Texts, column, filled, positions
from address_er.text.arrays import offsets, spans

# The longest part is a corner of two streets. The longest address has every optional part.
MOST_PIECES, MOST_PARTS = 8, 20
_GAPS = to_arrow(column(["", " ", ", "]))


class Part:
    """For each row, a list of pieces of text with their roles. No comma comes between them."""

    def __init__(self, size: int, width: int = MOST_PIECES) -> None:
        self.text: Texts = np.empty((size, width), object)
        self.role: Column = np.zeros((size, width), "U1")
        self.size: Column = np.zeros(size, np.int64)

    def append(self, rows: Column, text: Texts | str, role: Column | str) -> None:
        rows = positions(rows)
        at = self.size[rows]
        self.text[rows, at], self.role[rows, at] = text, role
        self.size[rows] += 1

    def insert(self, rows: Column, at: int, text: Texts | str, role: str) -> None:
        rows = positions(rows)
        for grid, value in ((self.text, text), (self.role, role)):
            grid[rows, at + 1 :] = grid[rows, at:-1]
            grid[rows, at] = value
        self.size[rows] += 1

    def pop_first(self, rows: Column) -> Texts:
        rows = positions(rows)
        first = self.text[:, 0].take(rows)
        for grid in (self.text, self.role):
            grid[rows, :-1] = grid[rows, 1:]
        self.size[rows] -= 1
        return first

    def last_role(self) -> Column:
        return np.asarray(self.role[np.arange(len(self.size)), self.size - 1])


class Layout:
    """For each row, a list of parts. `at` is a position in the list for every row, or its end."""

    def __init__(self, size: int) -> None:
        self.size: Column = np.zeros(size, np.int64)
        self._order = np.zeros((size, MOST_PARTS), np.int32)
        # Parts are numbered as they are added, and their pieces are kept end to end.
        self._parts = 0
        self._texts: list[Texts] = []
        self._roles: list[Column] = []
        self._lengths: list[Column] = []

    def add(self, rows: Mask, text: Texts, role: str, at: Column | int | None = None) -> None:
        """Add a part of one piece."""
        self._add(positions(rows), text, np.full(len(text), role), filled(len(text), 1), at)

    def add_part(self, part: Part) -> None:
        rows, width = part.size.nonzero()[0], part.text.shape[1]
        pieces = spans(rows * width, part.size[rows])
        self._add(rows, part.text.take(pieces), part.role.take(pieces), part.size[rows], None)

    def _add(
        self, rows: Column, text: Texts, role: Column, lengths: Column, at: Column | int | None
    ) -> None:
        self._texts.append(text)
        self._roles.append(role)
        self._lengths.append(lengths)
        ends = self.size[rows]
        self._order[rows, ends] = self._parts + np.arange(len(rows))
        self._parts += len(rows)
        self.size[rows] += 1
        if at is not None:
            self._move(rows, ends, np.broadcast_to(at, len(self.size))[rows])

    def move(self, rows: Mask, source: Column, target: Column) -> None:
        self._move(positions(rows), source[rows], target[rows])

    def _move(self, rows: Column, source: Column, target: Column) -> None:
        moves = source != target
        rows, source, target = rows[moves], source[moves], target[moves]
        rank = np.tile(np.arange(MOST_PARTS, dtype=float), (len(rows), 1))
        rank[np.arange(len(rows)), source] = target + np.sign(target - source) / 2
        self._order[rows] = self._order[rows[:, None], rank.argsort(axis=1)]

    def rotate(self, rows: Mask, count: Column) -> None:
        """Send the first `count` parts to the end."""
        at = positions(rows & (self.size > 0))[:, None]
        self._order[at[:, 0]] = self._order[at, (np.arange(MOST_PARTS) + count[at]) % self.size[at]]

    def first_roles(self) -> Column:
        """The role that each part starts with, row after row."""
        starts = offsets(np.concatenate(self._lengths))
        return np.concatenate(self._roles).take(starts[self._in_order()])

    def _in_order(self) -> Column:
        return self._order.take(spans(np.arange(len(self.size)) * MOST_PARTS, self.size))

    def joined(self, comma_before: Mask) -> tuple[pa.Array, pa.Array]:
        """Each row's text and a role for each word. The mask has a value for each part."""
        parts, lengths = self._in_order(), np.concatenate(self._lengths)
        pieces = spans(offsets(lengths)[parts], lengths[parts])
        part_starts = offsets(lengths[parts])
        row_starts = part_starts[offsets(self.size)]
        texts = to_arrow(np.concatenate(self._texts)).take(to_arrow(pieces))

        gap = np.ones(len(pieces) + 1, np.int8)
        gap[part_starts[:-1][comma_before]] = 2
        gap[row_starts] = 0
        spaced = side_by_side(_GAPS.take(to_arrow(gap[:-1])), texts)
        words = from_arrow(pc.count_substring(texts, " ")) + 1
        roles = np.concatenate(self._roles).view(np.uint32).astype(np.uint8)[pieces].repeat(words)
        text_starts = offsets(from_arrow(pc.binary_length(spaced)))[row_starts]
        return (
            cut(spaced.buffers()[2], text_starts),
            cut(pa.py_buffer(roles), offsets(words)[row_starts]),
        )
