"""Addresses' keys on their way to the others that share them, several to a row.

An engine's cost goes by the row, and an address has about 20 keys. So they travel as bytes.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.engine.protocol import PARCELS
from address_er.linkage.keys import KIND_BITS, ORDER_BITS, STRONG, kind_of
from address_er.linkage.sketches import SKETCH, Bits
from address_er.text.arrays import Ints, ranks
from address_er.text.hashing import word_bytes

# The bits of a row's `role`. Within one table, an address has both.
ASKS, OFFERED = 1, 2
# Engines size their batches in rows, so a row must stay small.
ENTRIES_PER_PARCEL = 8

# Half of a site's hash tells it from the few others that one address meets.
_NUMBERS = {"key": np.int64, "node": np.int64, "role": np.int32, "site": np.uint32}
_ENTRY = np.dtype([*_NUMBERS.items(), ("sketch", SKETCH)])


class Entries(NamedTuple):
    """One element for each key of each address."""

    key: Ints
    role: Ints
    node: Ints
    site: Ints
    sketch: Bits  # entry, field

    @classmethod
    def of(cls, entries: NDArray[Any]) -> "Entries":
        numbers = {name: entries[name].astype(np.int64) for name in _NUMBERS}
        return cls(**numbers, sketch=entries["sketch"])


def pack(rows: pa.RecordBatch, buckets: int) -> pa.RecordBatch:
    """Rows with ``keys`` and the columns to carry, as PARCELS. A key's sharers get one bucket."""
    key, row = rows["keys"].flatten().to_numpy(), pc.list_parent_indices(rows["keys"]).to_numpy()
    role = rows["role"].to_numpy()
    # The keys for a text and a flat choose among a site's addresses, which only a link must do.
    needed = np.flatnonzero((kind_of(key) >= STRONG) | (role[row] != ASKS | OFFERED))
    bucket = ((key[needed] >> ORDER_BITS + KIND_BITS) % buckets).astype(np.min_scalar_type(buckets))
    order = bucket.argsort(kind="stable")
    carried = np.zeros(len(rows), _ENTRY)
    for name in ("node", "role", "site"):
        carried[name] = rows[name].to_numpy()
    carried["sketch"] = _viewed(rows["sketch"], SKETCH)
    entries = carried.take(row[needed[order]])
    entries["key"] = key[needed[order]]

    starts = np.flatnonzero(ranks(np.bincount(bucket)) % ENTRIES_PER_PARCEL == 0)
    cuts = (np.append(starts, len(entries)) * _ENTRY.itemsize).astype(np.int32)
    buffers = [None, pa.py_buffer(cuts), pa.py_buffer(entries.view(np.uint8))]
    parcels = pa.Array.from_buffers(pa.binary(), len(starts), buffers)
    return pa.record_batch([bucket[order[starts]].astype(np.int32), parcels], schema=PARCELS)


def unpack(parcels: pa.RecordBatch) -> NDArray[Any]:
    """A record for each entry, with the fields of Entries."""
    return _viewed(parcels["entries"], _ENTRY)


def _viewed(values: pa.Array, kind: np.dtype[Any]) -> NDArray[Any]:
    return np.frombuffer(word_bytes(values.cast(pa.binary()))[0].data, kind)
