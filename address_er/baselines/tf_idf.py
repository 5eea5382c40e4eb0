"""Tf-idf vectors and their cosine, with weights that are counted once over a whole table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from address_er.baselines.representations import Fields

TERM_COUNTS = pa.schema([("term", pa.string()), ("documents", pa.int64())])
# A term that every address has, so that its count is the number of addresses.
EVERY_DOCUMENT = ""


def count_terms(addresses: Iterable[Fields]) -> pa.RecordBatch:
    """In how many of these addresses each term occurs. The counts of several batches add up."""
    counts = Counter(term for fields in addresses for term in {EVERY_DOCUMENT, *_terms(fields)})
    return pa.record_batch([list(counts), list(counts.values())], schema=TERM_COUNTS)


@dataclass(frozen=True)
class TfIdf:
    """Inverse document frequencies, smoothed as scikit-learn's are."""

    documents: dict[str, int]

    @classmethod
    def from_counts(cls, counts: pa.Table) -> "TfIdf":
        summed = counts.group_by("term").aggregate([("documents", "sum")]).to_pydict()
        return cls(dict(zip(summed["term"], summed["documents_sum"], strict=True)))

    def cosines(self, left: Sequence[Fields], right: Sequence[Fields]) -> NDArray[np.float64]:
        """For each pair, the cosine of two vectors that span all of an address's fields."""
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.preprocessing import normalize

        if not any(left):
            return np.zeros(len(left))
        counter = CountVectorizer(analyzer=_terms)
        counts = counter.fit_transform([*left, *right])
        seen = np.array([self.documents.get(term, 0) for term in counter.get_feature_names_out()])
        weights = np.log((1 + self.documents.get(EVERY_DOCUMENT, 0)) / (1 + seen)) + 1
        vectors = normalize(counts.multiply(weights).tocsr())
        return np.asarray(vectors[: len(left)].multiply(vectors[len(left) :]).sum(axis=1)).ravel()


def _terms(fields: Fields) -> list[str]:
    return [f"{field}:{value}" for field, values in fields.items() for value in values]
