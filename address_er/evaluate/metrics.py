"""Precision, recall and accuracy of methods on labelled pairs, overall and by kind."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from address_er.baselines.method import Method
from address_er.progress import progress

# Labels have two values, so there is no band for review.
MATCH_PROBABILITY = 0.5
PAIRS_PER_BATCH = 20_000


class Scorer(Protocol):
    """A `Matcher` or a baseline `Method`."""

    def score_arrow(self, left: pa.Array, right: pa.Array) -> pa.RecordBatch: ...


@dataclass(frozen=True)
class LabelledPairs:
    left: pa.Array
    right: pa.Array
    labels: NDArray[np.bool_]
    kinds: pa.Array | None = None


@dataclass(frozen=True)
class Evaluation:
    """One method's probability for each pair, which is NaN where an address is unusable."""

    pairs: LabelledPairs
    probabilities: NDArray[np.float64]
    seconds: float
    cpu_seconds: float

    @property
    def matches(self) -> NDArray[np.bool_]:
        return self.probabilities >= MATCH_PROBABILITY

    def figures(self) -> dict[str, Any]:
        """What `evaluate --json` prints for the method."""
        labels, matches = self.pairs.labels, self.matches
        figures: dict[str, Any] = measure(labels, matches)
        figures |= {"seconds": self.seconds, "cpu_seconds": self.cpu_seconds}
        figures["unusable"] = int(np.isnan(self.probabilities).sum())
        if self.pairs.kinds is not None:
            kinds = self.pairs.kinds.dictionary_encode()
            codes = kinds.indices.to_numpy()
            figures["by_kind"] = {
                kind: measure(labels[codes == code], matches[codes == code])
                for kind, code in sorted((k, i) for i, k in enumerate(kinds.dictionary.to_pylist()))
            }
        return figures


def measure(labels: NDArray[np.bool_], matches: NDArray[np.bool_]) -> dict[str, Any]:
    """Precision is None where nothing was called a match, and recall where nothing is one."""

    def share(hits: NDArray[np.bool_]) -> float | None:
        return float(hits.mean()) if len(hits) else None

    return {
        "precision": share(labels[matches]),
        "recall": share(matches[labels]),
        "accuracy": share(labels == matches),
        "pairs": len(labels),
    }


def evaluate(pairs: LabelledPairs, scorers: Mapping[str, Scorer]) -> dict[str, Evaluation]:
    """Score the pairs with each method. Its time includes fitting tf-idf to these pairs."""
    batches = [
        (pairs.left.slice(start, PAIRS_PER_BATCH), pairs.right.slice(start, PAIRS_PER_BATCH))
        for start in range(0, len(pairs.labels), PAIRS_PER_BATCH)
    ]
    evaluations = {}
    with progress("evaluating", len(scorers) * len(pairs.labels), "pairs") as advance:
        for name, scorer in scorers.items():
            # One pair first, so that no method's time holds the loading of libraries and lists.
            first = pairs.left[:1], pairs.right[:1]
            _ready(scorer, [first]).score_arrow(*first)
            wall, cpu = time.perf_counter(), time.process_time()
            ready, parts = _ready(scorer, batches), []
            for left, right in batches:
                parts.append(ready.score_arrow(left, right)["probability"])
                advance(len(left))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            evaluations[name] = Evaluation(pairs, pa.chunked_array(parts).to_numpy(), wall, cpu)
    return evaluations


def _ready(scorer: Scorer, batches: list[tuple[pa.Array, pa.Array]]) -> Scorer:
    if isinstance(scorer, Method) and scorer.tf_idf:
        return scorer.fitted(pa.Table.from_batches(scorer.count_terms(*batch) for batch in batches))
    return scorer
