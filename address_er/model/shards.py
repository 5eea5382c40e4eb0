"""Examples prepared once as Parquet, and read back through Petastorm in every epoch."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from address_er.model.examples import Examples
from address_er.model.features import LETTERS_PER_WORD, RELATION_BYTES, TRAIT_BYTES
from address_er.model.petastorm_adapter import make_batch_reader
from address_er.policy import LEVELS

# A row group is what Petastorm shuffles and shards by, and all of its pairs have one width.
ROWS_PER_GROUP = 2048
# Batches are drawn at random from this many row groups, so that widths alternate.
GROUPS_MIXED = 48


class ShardWriter:
    """Writes one split to a folder, a file for each row group."""

    def __init__(self, folder: Path, batch_size: int) -> None:
        folder.mkdir(parents=True)
        self.folder, self.rows, self.groups = folder, 0, 0
        self.group_size = max(ROWS_PER_GROUP // batch_size, 1) * batch_size

    def write(self, examples: Examples) -> None:
        for start in range(0, len(examples.row), self.group_size):
            group = examples.take(slice(start, start + self.group_size))
            table = pa.table({name: _column(array) for name, array in group._asdict().items()})
            pq.write_table(table, self.folder / f"{self.groups:06}.parquet", use_dictionary=False)
            self.groups += 1
        self.rows += len(examples.row)


def read_batches(
    folder: Path, batch_size: int, seed: int, rank: int = 0, workers: int = 1
) -> Iterator[Examples]:
    """One epoch of this worker's shard, in an order that depends on the seed alone."""
    random = np.random.default_rng([seed, rank])
    files = sorted(folder.glob("*.parquet"))
    urls = [
        f"file://{files[at].absolute()}"
        for at in np.random.default_rng(seed).permutation(len(files))
    ]
    if rank >= len(urls):
        return
    # Petastorm refuses more shards than row groups.
    shard = {"cur_shard": rank, "shard_count": min(workers, len(urls))}
    waiting: list[Examples] = []
    # One thread reads ahead of the training loop, and keeps the order.
    with make_batch_reader(
        urls, workers_count=1, results_queue_size=8, shuffle_row_groups=False, **shard
    ) as reader:
        for count, columns in enumerate(reader, start=1):
            group = _examples(columns)
            group = group.take(random.permutation(len(group.row)))
            starts = range(0, len(group.row), batch_size)
            waiting += [group.take(slice(start, start + batch_size)) for start in starts]
            for _ in starts if count > GROUPS_MIXED else ():
                yield waiting.pop(random.integers(len(waiting)))
    while waiting:
        yield waiting.pop(random.integers(len(waiting)))


def _column(array: Any) -> pa.Array:
    """Petastorm takes lists of equal length, but not Arrow's fixed-size ones."""
    if array.ndim == 1:
        return pa.array(array)
    starts = np.arange(len(array) + 1, dtype=np.int32) * array[0].size
    return pa.ListArray.from_arrays(starts, array.reshape(-1))


def _examples(columns: Any) -> Examples:
    width = columns.words.shape[1] // 2
    return Examples(
        words=columns.words.reshape(-1, 2, width),
        letters=columns.letters.reshape(-1, 2, width, LETTERS_PER_WORD),
        traits=columns.traits.reshape(-1, 2, width, TRAIT_BYTES + RELATION_BYTES),
        relations=columns.relations.reshape(-1, width, width),
        chances=columns.chances.reshape(-1, len(LEVELS)),
        reason=columns.reason,
        roles=columns.roles.reshape(-1, 2, width),
        row=columns.row,
    )
