"""Scores of pairs of texts, each worked out once and reused within a run and between runs."""

from functools import partial
from typing import Protocol

import narwhals as nw
import pyarrow as pa

from address_er.engine.protocol import Engine, Frame, count
from address_er.linkage.frames import union
from address_er.model.matcher import SCORES, Matcher

TEXTS = ["text_1", "text_2"]
ADDRESSES = ["address_1", "address_2"]


class Scorer(Protocol):
    """A matcher or one of the baselines."""

    def score_arrow(self, left: pa.Array, right: pa.Array) -> pa.RecordBatch: ...


def score_batch(scorer: Scorer, batch: pa.RecordBatch) -> pa.RecordBatch:
    return scorer.score_arrow(*(batch[side].cast(pa.string()) for side in ADDRESSES))


class PairScores:
    """Gives scores to the stages of one run, and keeps the ones that they used."""

    def __init__(
        self, engine: Engine, matcher: Matcher, texts: Frame, stored: Frame | None
    ) -> None:
        self.matcher = matcher
        self.scored = 0
        self._engine = engine
        self._stored = None if stored is None else stored.select(*TEXTS, *SCORES.names)
        self._used: list[Frame] = []
        spellings = texts.group_by("text_id").agg(nw.col("address").min())
        self._spellings = engine.materialise(spellings)

    def of(self, pairs: Frame) -> Frame:
        """The pairs, which have ``text_1`` and ``text_2``, with the columns of SCORES."""
        pairs = self._engine.materialise(pairs)
        wanted = pairs.select(TEXTS).unique()
        if self._used:
            wanted = wanted.join(union(self._used), on=TEXTS, how="anti")
        if self._stored is not None:
            reused = self._stored.join(wanted, on=TEXTS, how="semi")
            self._used.append(self._engine.materialise(reused))
            wanted = wanted.join(self._used[-1], on=TEXTS, how="anti")
        self._used.append(self.afresh(self._spelled(wanted)).select(*TEXTS, *SCORES.names))
        return pairs.join(union(self._used), on=TEXTS)

    def afresh(self, pairs: Frame) -> Frame:
        """The pairs with scores in place of their ADDRESSES. These scores are not kept."""
        compute = partial(score_batch, self.matcher)
        scored = self._engine.extend(pairs, compute, SCORES, "scoring", dropped=ADDRESSES)
        scored = self._engine.materialise(scored)
        self.scored += count(scored)
        return scored

    def table(self) -> Frame:
        """Every pair that this run asked about."""
        return self._spelled(union(self._used)).select(*ADDRESSES, *SCORES.names, *TEXTS)

    def _spelled(self, pairs: Frame) -> Frame:
        for text, address in zip(TEXTS, ADDRESSES, strict=True):
            spellings = self._spellings.rename({"text_id": text, "address": address})
            pairs = pairs.join(spellings, on=text)
        return pairs
