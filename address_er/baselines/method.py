"""A baseline method: a chain of representations and a similarity, applied to batches of pairs."""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.baselines.representations import TF_IDF, Fields, represent
from address_er.baselines.similarities import SIMILARITIES, Thresholds
from address_er.baselines.tf_idf import TfIdf, count_terms
from address_er.errors import AddressErError
from address_er.text.lexicon import Lexicon
from address_er.text.tokens import FAULTS, tokenise
from address_er.text.vocabulary import DATA

VERDICTS = pa.schema(
    [("probability", pa.float64()), ("decision", pa.string()), ("reason", pa.string())]
)
AGREE = "fields_agree"


@dataclass(frozen=True)
class Method:
    """Made by `load_method`, which checks that the chain makes sense."""

    name: str
    chain: tuple[str, ...]
    similarity: str
    thresholds: Thresholds
    ignore: frozenset[str]
    n: int
    weights: TfIdf | None = None

    @property
    def tf_idf(self) -> bool:
        """Whether the method must be `fitted` to a table before it scores."""
        return TF_IDF in self.chain

    def represent(self, address: str) -> Fields:
        """The fields that the similarity is shown."""
        fields = represent(address, self.chain, self.n)
        return {field: values for field, values in fields.items() if field not in self.ignore}

    def count_terms(self, left: pa.Array, right: pa.Array) -> pa.RecordBatch:
        """One batch's share of what `fitted` needs."""
        return count_terms(
            self.represent(address)
            for side in (left, right)
            for address in side.filter(_why_unusable(side).is_null()).to_pylist()
        )

    def fitted(self, counts: pa.Table) -> "Method":
        """The method with the weights of a table, given `count_terms` of all of its batches."""
        return replace(self, weights=TfIdf.from_counts(counts))

    def score_arrow(self, left: pa.Array, right: pa.Array) -> pa.RecordBatch:
        """A verdict on each pair. A baseline is a rule, so its probability is 0 or 1."""
        reasons = pc.coalesce(_why_unusable(left), _why_unusable(right))
        usable = reasons.is_null()
        judged = self._reasons(left.filter(usable).to_pylist(), right.filter(usable).to_pylist())
        reasons = pc.replace_with_mask(reasons, usable, pa.array(judged, pa.string()))
        is_match = pc.if_else(usable, pc.equal(reasons, AGREE), None)
        decisions = pc.if_else(is_match, "match", "different").fill_null("unusable")
        return pa.record_batch([is_match.cast(pa.float64()), decisions, reasons], schema=VERDICTS)

    def _reasons(self, left: list[str], right: list[str]) -> list[str]:
        if not self.tf_idf:
            return list(map(self._reason, left, right))
        if self.weights is None:
            raise AddressErError(f"Method {self.name} uses tf-idf: call fitted() before scoring.")
        cosines = self.weights.cosines(*([*map(self.represent, side)] for side in (left, right)))
        return [AGREE if c >= self.thresholds.address else _differs("Address") for c in cosines]

    def _reason(self, left: str, right: str) -> str:
        first, second = self.represent(left), self.represent(right)
        shared = [(field, first[field], second[field]) for field in sorted(first.keys() & second)]
        if not shared:
            return "no_shared_field"
        field = SIMILARITIES[self.similarity](shared, self.thresholds, min(len(left), len(right)))
        return _differs(field) if field else AGREE


def _why_unusable(addresses: pa.Array) -> pa.Array:
    """The networks' own reason, so that all methods judge the same pairs; null if usable."""
    return pa.array(FAULTS).take(tokenise(addresses, _lexicon()).fault)


@cache
def _lexicon() -> Lexicon:
    vocabulary = (DATA / "vocabulary.txt").read_text(encoding="utf-8")
    return Lexicon(vocabulary, common=np.zeros(1, np.uint64), given=np.zeros(1, np.uint64))


@cache
def _differs(field: str) -> str:
    """StreetNumber gives street_number_differs."""
    return re.sub(r"(?<=[a-z])-?(?=[A-Z])|(?<=PO)", "_", field).lower() + "_differs"
