"""One snapshot of a table of labelled pairs, with a clean label and a split for every row."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from zlib import crc32

import pyarrow as pa
import pyarrow.compute as pc

from address_er.engine import read_table
from address_er.engine.batches import gathered
from address_er.engine.columns import choose_pair, find_column
from address_er.engine.embedded import open_local, open_memory
from address_er.engine.locations import is_path
from address_er.engine.verdicts import as_labels
from address_er.errors import InputError
from address_er.model.labels import read_labels
from address_er.policy import LEVELS
from address_er.text.hashing import word_bytes

SPLITS = ("train", "validation", "test")
# What a generated table adds to its labels.
EXTRA_COLUMNS = ("reason", "roles_1", "roles_2", *(f"chance_{level}" for level in LEVELS))
ROWS_PER_BATCH = 65_536

_SPLIT_NAMES = {
    "train": 0,
    "training": 0,
    "validation": 1,
    "valid": 1,
    "val": 1,
    "dev": 1,
    "test": 2,
}
_SPLIT_BY_HASH = (*["train"] * 8, "validation", "test")


@dataclass(frozen=True)
class Pairs:
    """`batches` can be read again and again, and gives the same rows each time."""

    name: str
    version: int | None
    batches: Callable[[], Iterator[pa.RecordBatch]]

    def of(self, *splits: str) -> Iterator[pa.RecordBatch]:
        wanted = pc.field("split").isin(splits)
        return gathered((batch.filter(wanted) for batch in self.batches()), ROWS_PER_BATCH)

    def all_to_train_on(self) -> "Pairs":
        def unsplit(batch: pa.RecordBatch) -> pa.RecordBatch:
            return batch.drop_columns("split").append_column(
                "split", pa.repeat("train", len(batch))
            )

        return replace(self, batches=lambda: map(unsplit, self.batches()))

    def survey(self) -> tuple[str, Counter[str], list[str]]:
        """Check every row. Gives a digest, the size of each split, and what the rows teach.

        That is the levels that they are labelled at, and "reasons" if they give them.
        """
        digests = {name: hashlib.sha256() for name in ("address_1", "address_2", "label", "split")}
        sizes: Counter[str] = Counter()
        levels = {"building"}
        for batch in self.batches():
            for name, digest in digests.items():
                digest.update(word_bytes(batch[name].cast(pa.string()).fill_null(""))[0].tobytes())
            sizes.update(batch["split"].to_pylist())
            levels |= {level for level in LEVELS if f"chance_{level}" in batch.column_names}
            levels |= {"reasons"} if {*EXTRA_COLUMNS} <= {*batch.column_names} else set()
        whole = hashlib.sha256(b"".join(digest.digest() for digest in digests.values()))
        return whole.hexdigest()[:16], sizes, sorted(levels)


def open_pairs(source: str, engine: str = "embedded", encoding: str | None = None) -> Pairs:
    """Delta, Parquet or a file with `address_1`, `address_2` and `label`, or a review file."""
    if engine == "spark" and not is_path(source):
        table = open_memory(read_table(source, engine, encoding))
    else:
        table = open_local(source, encoding)
    version = table.version
    if not find_column(table.columns, "label") and find_column(table.columns, "verdict"):
        table = open_memory(as_labels(table.scan(list(table.columns)).read_all(), source))

    left, right = choose_pair(table.columns, source)
    found = {name: find_column(table.columns, name) for name in ("label", "split", *EXTRA_COLUMNS)}
    if not found["label"]:
        raise InputError(
            f"{source} has no column 'label'. It has: {', '.join(table.columns)}. "
            "Add one that holds 1 for the same building and 0 for another."
        )
    columns = {"address_1": left, "address_2": right} | {k: v for k, v in found.items() if v}
    return Pairs(source, version, lambda: map(_cleaned, table.read(columns)))


def _cleaned(batch: pa.RecordBatch) -> pa.RecordBatch:
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    left, right = (columns[name].cast(pa.string()) for name in ("address_1", "address_2"))
    split = _named(columns["split"]) if "split" in columns else _hashed(left, right)
    clean = {"address_1": left, "address_2": right, "label": read_labels(columns["label"])}
    return pa.record_batch(columns | clean | {"split": split})


def _named(split: pa.Array) -> pa.Array:
    """A blank split is the training split."""
    text = pc.utf8_lower(pc.utf8_trim_whitespace(split.cast(pa.string()).fill_null("train")))
    at = pc.index_in(text, pa.array(_SPLIT_NAMES))
    if at.null_count:
        raise InputError(f"The split column must hold {', '.join(SPLITS)}, or be left out.")
    return pa.array([SPLITS[index] for index in _SPLIT_NAMES.values()]).take(at)


def _hashed(left: pa.Array, right: pa.Array) -> pa.Array:
    """A pair keeps its split as rows are added, and a repeat of it lands in the same one."""
    pairs = zip(left.fill_null("").to_pylist(), right.fill_null("").to_pylist(), strict=True)
    hashes = (crc32("\n".join(sorted(pair)).lower().encode()) for pair in pairs)
    return pa.array([_SPLIT_BY_HASH[value % len(_SPLIT_BY_HASH)] for value in hashes], pa.string())
