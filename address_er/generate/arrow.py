"""Columns to Arrow and back.

pyarrow's own conversions import pandas, which takes as long as making 15,000 pairs.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.generate.columns import Column, filled


def to_arrow(values: Column) -> pa.Array:
    if values.dtype == object:
        joined = "\n".join(values.tolist()).encode()
        lines = pc.split_pattern(cut(pa.py_buffer(joined), np.array([0, len(joined)])), "\n")
        return lines.values[: len(values)]
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values.copy()
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(data)])


def from_arrow(values: pa.Array) -> Column:
    """Texts, floats or signed integers, with no nulls."""
    if pa.types.is_string(values.type):
        return np.array(values.to_pylist(), object)
    kind = np.dtype(f"{'f' if pa.types.is_floating(values.type) else 'i'}{values.type.byte_width}")
    return np.frombuffer(values.buffers()[1], kind, len(values), values.offset * kind.itemsize)


def cut(letters: pa.Buffer, starts: Column) -> pa.Array:
    """The texts that lie between these offsets."""
    bounds = pa.py_buffer(starts.astype(np.int32))
    return pa.StringArray.from_buffers(len(starts) - 1, bounds, letters)


def side_by_side(left: pa.Array, right: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(left, right, to_arrow(filled(1, ""))[0])
