"""Score pairs of addresses with a trained model."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from address_er.errors import InputError
from address_er.model import decisions
from address_er.model.decisions import ALL_REASONS, UNEXPLAINED, UNUSABLE, Thresholds
from address_er.model.features import Group, Reader
from address_er.model.folder import SHIPPED, ModelFiles, load_reader
from address_er.model.runtime import Runtime
from address_er.policy import DECISIONS, LEVELS, REASONS
from address_er.text import traits
from address_er.text.arrays import Floats, Ints
from address_er.text.tokens import FAULTS, Tokens

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["DESCRIPTION", "SCORES", "Matcher", "Thresholds", "Verdict"]

SCORES = pa.schema(
    {
        "probability": pa.float64(),
        "decision": pa.string(),
        "reason": pa.string(),
        "unit_probability": pa.float64(),
    }
)
DESCRIPTION = pa.schema({"text_id": pa.int64(), "reason": pa.string(), "fullness": pa.int32()})

# Pairs read at once: enough to repay the fixed costs, and few enough to reuse memory, not map more.
CHUNK = 8_192
PAIRS_WORTH_A_THREAD = 2_048
LARGE_BLOCK_BYTES = 31 << 20
# Finer differences are rounding noise, which would otherwise break ties between equal rows.
DECIMALS = 6
MODELS_KEPT_PER_PROCESS = 4

# `map`, or a pool's.
Apply: TypeAlias = Callable[..., Iterator[Any]]

_unpickled: dict[tuple[Any, ...], "Matcher"] = {}


@dataclass(frozen=True)
class Verdict:
    probability: float | None  # None if an address is unusable
    decision: str
    reason: str


class Matcher:
    """A model with its settings. It can be shared between threads and sent to Spark's workers."""

    def __init__(
        self,
        files: ModelFiles | None,
        level: str,
        thresholds: Thresholds,
        device: str,
        threads: int | None,
    ) -> None:
        if level not in LEVELS:
            raise InputError(f"There is no level '{level}'. Choose one of: {', '.join(LEVELS)}.")
        self.level, self.thresholds, self.threads = level, thresholds, threads
        self._own_files, self._device = files, device
        self.files = files or ModelFiles.read(SHIPPED)
        if level not in self.files.card["learned"]:
            raise InputError(
                f"This model's training pairs had no labels at {level} level. "
                "Use --level building, or the shipped model."
            )
        _keep_freed_memory()
        # ONNX Runtime lets go of the interpreter while it prepares a network.
        with ThreadPoolExecutor(1) as pool:
            runtime = pool.submit(Runtime, self.files, device)
            self.reader: Reader = load_reader(self.files.contents)
            self.reader.lexicon.keywords()  # reads the vocabulary
            self.runtime = runtime.result()

    @classmethod
    def load(
        cls,
        folder: str | Path | None = None,
        *,
        level: str = "building",
        thresholds: Thresholds | None = None,
        device: str = "auto",
        threads: int | None = None,
    ) -> "Matcher":
        """The shipped model, or the one in `folder`. It uses every core unless given `threads`."""
        files = None if folder in (None, SHIPPED) else ModelFiles.read(folder)
        return cls(files, level, thresholds or Thresholds(), device, threads)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a probability, a decision or a reason could."""
        limits = self.thresholds
        return f"{self.files.digest}-{self.level}-{limits.different:g}-{limits.match:g}"

    def compare(self, first: str | None, second: str | None) -> Verdict:
        return self.verdict(*self.reader.read(as_text([first]), as_text([second])))

    def verdict(self, tokens: Tokens, groups: Iterable[Group]) -> Verdict:
        """For one pair that `reader` has read."""
        row = self._decide(tokens.fault, map(self._logits, groups)).to_pylist()[0]
        return Verdict(row["probability"], row["decision"], row["reason"])

    def score(self, left: Iterable[Any], right: Iterable[Any]) -> "pd.DataFrame":
        """`probability`, `decision` and `reason` for each pair, with the index of a Series."""
        import pandas as pd

        scores = self.score_arrow(as_text(left), as_text(right))
        frame: pd.DataFrame = scores.select(["probability", "decision", "reason"]).to_pandas()
        return frame.set_axis(left.index) if isinstance(left, pd.Series) else frame

    def score_arrow(self, left: pa.Array, right: pa.Array) -> pa.RecordBatch:
        """A row of `SCORES` for each pair of two string arrays."""
        if len(left) != len(right):
            raise InputError(f"Cannot pair {len(left)} addresses with {len(right)}. Give as many.")
        left, right = as_text(left), as_text(right)
        threads = min(self.threads or _cores(), len(left) // PAIRS_WORTH_A_THREAD)
        if threads <= 1:
            return self._score(map, left, right)
        # Reading is about half of the work, and two readers would fight over the interpreter.
        lanes = threads // 2
        with ThreadPoolExecutor(threads) as networks, ThreadPoolExecutor(lanes) as readers:
            score = partial(self._score, networks.map)
            scores = (readers.map if lanes > 1 else map)(score, *_cut(left, right, lanes))
            return pa.concat_batches(scores)

    def tokenise(self, addresses: pa.Array) -> Tokens:
        return self.reader.tokenise(as_text(addresses))

    def describe(self, addresses: pa.Array | Tokens) -> pa.RecordBatch:
        """A row of `DESCRIPTION` for each address.

        Addresses with one `text_id` read alike, and so score alike. `reason` says why an address
        is unusable. `fullness` is higher for a fuller and better formed way to write a building.
        """
        tokens = addresses if isinstance(addresses, Tokens) else self.tokenise(addresses)
        ids = pa.array(tokens.text_ids(), mask=tokens.fault != 0)
        reasons = pa.array(FAULTS, pa.string()).take(tokens.fault)
        return pa.record_batch([ids, reasons, _fullness(tokens)], schema=DESCRIPTION)

    def _score(self, apply: Apply, left: pa.Array, right: pa.Array) -> pa.RecordBatch:
        """Read each chunk while ``apply`` runs the networks on the one before."""

        def begin(left: pa.Array, right: pa.Array) -> Callable[[], pa.RecordBatch]:
            tokens, groups = self.reader.read(left, right)
            return partial(self._decide, tokens.fault, apply(self._logits, groups))

        begun = map(begin, *_cut(left, right, max(-(-len(left) // CHUNK), 1)))
        waiting, scores = next(begun), []
        for chunk in begun:
            scores.append(waiting())
            waiting = chunk
        return pa.concat_batches([*scores, waiting()])

    def _logits(self, group: Group) -> tuple[Ints, Floats]:
        return group.rows, self.runtime.logits(group.features, self.level)

    def _decide(
        self, faults: NDArray[np.int8], groups: Iterable[tuple[Ints, Floats]]
    ) -> pa.RecordBatch:
        fault = faults.reshape(2, -1).max(axis=0)
        logits = np.zeros((len(fault), len(LEVELS) + len(REASONS)), np.float32)
        for rows, theirs in groups:
            logits[rows] = theirs
        probability, decision, reason, unit = decisions.decide(logits, self.level, self.thresholds)

        if "reasons" not in self.files.card["learned"]:
            reason[:] = ALL_REASONS.index(UNEXPLAINED)
        unusable = fault != 0
        decision[unusable] = UNUSABLE
        reason[unusable] = len(ALL_REASONS) - len(FAULTS) + fault[unusable]
        columns = [
            pa.array(probability.astype(np.float64).round(DECIMALS), mask=unusable),
            pa.array(DECISIONS).take(decision),
            pa.array(ALL_REASONS).take(reason),
            pa.array(unit.astype(np.float64).round(DECIMALS), mask=unusable),
        ]
        return pa.record_batch(columns, schema=SCORES)

    def __reduce__(self) -> tuple[Any, ...]:
        settings = (self.level, self.thresholds, self._device, self.threads)
        return _once_per_process, (self.files.digest, self._own_files, *settings)


def as_text(addresses: Iterable[Any]) -> pa.Array:
    """A string array of the addresses, with null for None and NaN."""
    if isinstance(addresses, str):
        raise InputError("Expected a sequence of addresses. For one pair, use compare(a, b).")
    if isinstance(addresses, pa.ChunkedArray):
        addresses = addresses.combine_chunks()
    if isinstance(addresses, pa.Array):
        return addresses.cast(pa.string())
    values = addresses.tolist() if hasattr(addresses, "tolist") else list(addresses)
    try:
        return as_text(pa.array(values, pa.string(), from_pandas=True))
    except (pa.ArrowException, UnicodeError):  # a number, or half of a surrogate pair
        import pandas as pd

        texts = [None if pd.isna(v) else str(v).encode(errors="replace") for v in values]
        return as_text(pa.array(texts, pa.string()))


def _cut(left: pa.Array, right: pa.Array, parts: int) -> list[list[pa.Array]]:
    edges = np.linspace(0, len(left), parts + 1).astype(int).tolist()
    return [[side[start:stop] for start, stop in pairwise(edges)] for side in (left, right)]


def _once_per_process(digest: str, files: ModelFiles | None, *settings: Any) -> Matcher:
    key = (digest, *settings)
    if key not in _unpickled:
        matcher = Matcher(files, *settings)
        if matcher.files.digest != digest:
            raise InputError("This worker has another release of address-er. Install the driver's.")
        if len(_unpickled) >= MODELS_KEPT_PER_PROCESS:
            _unpickled.clear()
        _unpickled[key] = matcher
    return _unpickled[key]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _fullness(tokens: Tokens) -> pa.Array:
    """Points for each part that an address has, less some for a flat or an addressee."""
    group = traits.GROUPS
    later = tokens.position > 1
    is_postcode = tokens.has(traits.INWARD) | (tokens.has(traits.DIGITS[4]) & later)
    points = (
        (64, tokens.has(traits.NUMBER) & tokens.continues),
        (32, is_postcode),
        (16, tokens.has(group["street"]) & (tokens.position > 0)),
        (8, tokens.has(group["direction"])),
        (4, tokens.has(group["state"] | group["province"] | group["territory"]) & later),
        (-6, tokens.has(group["unit"] | group["floor"]) & ~tokens.has(group["state"])),
        (3, tokens.has(traits.COMMA)),
    )
    total = sum(worth * (tokens.count(found) > 0) for worth, found in points)
    return pa.array(4 * total + np.minimum(tokens.count(tokens.has(traits.WORD)), 12), pa.int32())


def _keep_freed_memory() -> None:
    """Until glibc has seen a large block freed, it unmaps and maps again each chunk's memory."""
    np.empty(LARGE_BLOCK_BYTES, np.uint8)
