"""Labelled pairs as training examples: features, and a target for each network output."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from address_er.model.features import Reader
from address_er.policy import LEVELS, REASONS, ROLES
from address_er.text.arrays import Floats, Ints
from address_er.text.hashing import word_bytes
from address_er.text.tokens import Tokens

NO_TARGET = -1

_ROLE_IDS = np.array(["".join(ROLES).find(chr(byte)) for byte in range(256)], np.int8)


class Examples(NamedTuple):
    """Pairs of one width. What the table did not label is `NO_TARGET`."""

    words: NDArray[np.int32]
    letters: NDArray[np.uint8]
    traits: NDArray[np.uint8]
    relations: NDArray[np.uint8]
    chances: Floats  # pair, level
    reason: NDArray[np.int8]
    roles: NDArray[np.int8]  # pair, side, token
    row: Ints  # numbered within the split, to check that an epoch reads each once

    def take(self, pairs: Ints | slice) -> "Examples":
        taken: list[Any] = [array[pairs] for array in self]
        return Examples(*taken)


def examples(pairs: pa.RecordBatch, reader: Reader, first_row: int) -> Iterator[Examples]:
    """The usable pairs, by width. `pairs` has `address_1`, `address_2` and a boolean `label`."""
    tokens, groups = reader.read(pairs["address_1"], pairs["address_2"])
    chances = np.full((len(pairs), len(LEVELS)), NO_TARGET, np.float32)
    label = pairs["label"].to_numpy(zero_copy_only=False)
    for index, level in enumerate(LEVELS):
        if f"chance_{level}" in pairs.column_names:
            chances[:, index] = pairs[f"chance_{level}"].cast(pa.float32()).fill_null(NO_TARGET)
    # Where a label was changed after it was generated, the label counts.
    building = chances[:, LEVELS.index("building")]
    overruled = (building == NO_TARGET) | ((building > 0.5) != label)
    building[overruled] = label[overruled]

    reason = np.full(len(pairs), NO_TARGET, np.int8)
    if {"reason", "chance_building"} <= set(pairs.column_names):
        known = pc.index_in(pairs["reason"].cast(pa.string()), pa.array(REASONS))
        reason[:] = known.fill_null(NO_TARGET)
    roles = np.append(_roles(pairs, tokens), np.int8(NO_TARGET))
    for group in groups:
        row = np.arange(first_row, first_row + len(group.rows))
        first_row += len(row)
        yield Examples(
            *group.features, chances[group.rows], reason[group.rows], roles[group.tokens], row
        )


def _roles(pairs: pa.RecordBatch, tokens: Tokens) -> NDArray[np.int8]:
    roles = np.full(len(tokens.word), NO_TARGET, np.int8)
    if {"roles_1", "roles_2"} <= set(pairs.column_names):
        sides = [pairs[name].cast(pa.string()).fill_null("") for name in ("roles_1", "roles_2")]
        letters, starts = word_bytes(pa.concat_arrays(sides))
        at = starts[tokens.address] + tokens.chunk
        given = at < starts[tokens.address + 1]
        roles[given] = _ROLE_IDS[letters[at[given]]]
    return roles
