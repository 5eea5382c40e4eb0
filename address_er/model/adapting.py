"""Mix a user's few labels with generated pairs, so that a model learns them and forgets nothing."""

import logging
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.generate.pairs import Plan
from address_er.model.config import Training
from address_er.model.matcher import Matcher
from address_er.model.sources import Pairs

log = logging.getLogger(__name__)

SETTINGS = Training(epochs=2, batch_size=128, optimiser="muon", learning_rate=0.0005)
GENERATED_PAIRS = 60_000
GENERATED_SEED = 1_000_003  # not one that the shipped model was trained on
# The user's labels are repeated until they are this share of an epoch, up to a limit.
OWN_SHARE, MAX_REPEATS = 0.08, 12
# This many labels on one line of the policy, this one-sided, replace the line.
LABELS_TO_OVERRULE, AGREEMENT = 15, 0.9


def with_generated(pairs: Pairs, matcher: Matcher, seed: int) -> Pairs:
    """The user's training split, and generated pairs that follow the user's labels."""
    own = pa.Table.from_batches(pairs.of("train")).combine_chunks().to_batches()[0]
    rulings = _rulings(own, matcher)
    repeats = int(np.clip(OWN_SHARE * GENERATED_PAIRS // len(own), 1, MAX_REPEATS))
    plan = Plan("realistic", GENERATED_PAIRS, GENERATED_SEED + seed)
    generated = pa.Table.from_batches(_ruled(plan.block(at), rulings) for at in range(plan.blocks))
    parts = [
        generated,
        *[pa.table(own.select(["address_1", "address_2", "label", "split"]))] * repeats,
    ]
    mixed = pa.concat_tables(parts, promote_options="default")
    mixed = mixed.take(np.random.default_rng(seed).permutation(len(mixed)))

    def batches() -> Iterator[pa.RecordBatch]:
        yield from mixed.to_batches()

    return Pairs(pairs.name, pairs.version, batches)


def _rulings(own: pa.RecordBatch, matcher: Matcher) -> dict[str, bool]:
    """The reasons that the user's labels settle one way, where the model decides otherwise."""
    scores = matcher.score_arrow(own["address_1"], own["address_2"])
    label = own["label"].to_numpy(zero_copy_only=False)
    reasons, decisions = (scores[name].to_numpy(False) for name in ("reason", "decision"))
    rulings = {}
    for reason in np.unique(reasons[decisions != "unusable"]):
        labels, decided = label[reasons == reason], decisions[reasons == reason]
        same = bool(labels.mean() > 0.5)
        verdict = "match" if same else "different"
        one_sided = len(labels) >= LABELS_TO_OVERRULE and (labels == same).mean() >= AGREEMENT
        if one_sided and (decided != verdict).mean() > 0.5:
            rulings[reason] = same
            log.info("your labels make %s %s (%d labels)", reason, verdict, len(labels))
    return rulings


def _ruled(batch: pa.RecordBatch, rulings: dict[str, bool]) -> pa.RecordBatch:
    at = pc.index_in(batch["reason"], pa.array(rulings, pa.string()))
    ruled = pa.array(rulings.values(), pa.bool_()).take(at)
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    label = pc.coalesce(ruled, batch["label"].cast(pa.bool_()))
    chance = pc.coalesce(ruled.cast(pa.float32()), batch["chance_building"])
    return pa.record_batch(columns | {"label": label, "chance_building": chance})
