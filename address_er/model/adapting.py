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
# Of fewer labels than this, those held out would measure nothing, and be missed.
FEWEST_TO_HOLD_OUT = 25
# This many labels on one line of the policy, this one-sided, replace the line.
LABELS_TO_OVERRULE, AGREEMENT = 15, 0.9
# Halfway from the chance of two units that differ to that of a unit on one side.
UNITS_DIFFER_BELOW = 0.2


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
    """The lines of the policy that the user's labels settle one way, and the model another."""
    scores = matcher.score_arrow(own["address_1"], own["address_2"])
    label = own["label"].to_numpy(zero_copy_only=False)
    decisions = scores["decision"].to_numpy(zero_copy_only=False)
    # The scout's guess at the units stands unless they are what is asked.
    if "unit" in matcher.files.card["learned"]:
        matcher = Matcher(matcher.files, "unit", matcher.thresholds, "cpu", matcher.threads)
    units = matcher.score_arrow(own["address_1"], own["address_2"])["unit_probability"]
    rulings = {}
    for lines in _lines(scores["reason"], units):
        names = lines.to_numpy(zero_copy_only=False)
        for line in set(names[decisions != "unusable"]) - {None}:
            labels, decided = label[names == line], decisions[names == line]
            same = bool(labels.mean() > 0.5)
            verdict = "match" if same else "different"
            one_sided = len(labels) >= LABELS_TO_OVERRULE and (labels == same).mean() >= AGREEMENT
            if one_sided and (decided != verdict).mean() > 0.5:
                rulings[line] = same
                log.info("your labels make %s %s (%d labels)", line, verdict, len(labels))
    return rulings


def _lines(reason: pa.Array, units_agree: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The line of the policy that each pair is on, and a narrower one where its units differ."""
    narrower = pc.binary_join_element_wise(reason, "another unit", " with ")
    return reason, pc.if_else(pc.less(units_agree, UNITS_DIFFER_BELOW), narrower, None)


def _ruled(batch: pa.RecordBatch, rulings: dict[str, bool]) -> pa.RecordBatch:
    known, verdicts = pa.array(rulings, pa.string()), pa.array(rulings.values(), pa.bool_())
    lines = _lines(batch["reason"], batch["chance_unit"])
    ruled = pc.coalesce(*(verdicts.take(pc.index_in(line, known)) for line in reversed(lines)))
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    label = pc.coalesce(ruled, batch["label"].cast(pa.bool_()))
    chance = pc.coalesce(ruled.cast(pa.float32()), batch["chance_building"])
    return pa.record_batch(columns | {"label": label, "chance_building": chance})
