"""The pairs of a user's table on which methods are judged."""

import logging

import pyarrow as pa
import pyarrow.compute as pc

from address_er.engine.columns import choose_pair, find_column, listing
from address_er.engine.verdicts import as_labels
from address_er.errors import InputError
from address_er.evaluate.metrics import LabelledPairs
from address_er.model.labels import read_labels

log = logging.getLogger(__name__)


def labelled_pairs(
    table: pa.Table, name: str, left: str | None = None, right: str | None = None
) -> LabelledPairs:
    """All of the table's pairs or, if it has a `split` column, those of its test split."""
    if not find_column(table.column_names, "label") and find_column(table.column_names, "verdict"):
        table = as_labels(table, name)
    names = table.column_names
    left, right = choose_pair(names, name, left=left, right=right)
    label, split, kind = (find_column(names, column) for column in ("label", "split", "kind"))
    if label is None:
        raise InputError(f"{name} has no column 'label': add one, 1 for a match. {listing(names)}")

    def text(column: str) -> pa.Array:
        return table[column].cast(pa.string()).combine_chunks()

    if split:
        table = table.filter(pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(text(split))), "test"))
        if not len(table):
            raise InputError(
                f"{name} has no row whose {split!r} is test. Drop that column to judge all rows."
            )
    if not len(table):
        raise InputError(f"{name} has no pairs to judge.")
    log.info("%s: judging %s %s", name, f"{len(table):,}", "test pairs" if split else "pairs")
    kinds = text(kind).fill_null("none") if kind else None
    labels = read_labels(table[label]).to_numpy(zero_copy_only=False)
    return LabelledPairs(text(left), text(right), labels, kinds)
