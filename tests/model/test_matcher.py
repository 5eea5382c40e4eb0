import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_er import InputError, Matcher, Thresholds
from address_er.generate.pairs import Plan
from address_er.model import folder
from address_er.model.torch_runtime import open_networks
from address_er.text.tokens import MAX_CHARACTERS

TOLERANCE = 1e-4


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load()


@pytest.fixture(scope="module")
def pairs(matcher):
    """Pairs from a seed that the shipped model was not trained on, with its scores."""
    plan = Plan("realistic", 6000, seed=77)
    table = pa.Table.from_batches(map(plan.block, range(plan.blocks))).to_pandas()
    return table.join(matcher.score(table.address_1, table.address_2), lsuffix="_true")


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in folder.locate(None).iterdir()) <= 5_000_000


def test_it_is_right_about_what_the_text_settles(pairs):
    settled = pairs[~pairs.undecidable & pairs.probability.notna()]
    assert ((settled.probability > 0.5) == settled.label).mean() > 0.985
    assert (settled.reason == settled.reason_true).mean() > 0.93


def test_probabilities_are_calibrated(pairs):
    bands = pairs.groupby(pd.cut(pairs.probability, [-1, 0.1, 0.5, 0.9, 1]), observed=True)
    means = bands[["probability", "chance_building"]].mean()
    assert np.allclose(means.probability, means.chance_building, atol=0.06)


def test_order_and_batch_do_not_matter(matcher, pairs):
    some = pairs.sample(700, random_state=0)
    swapped = matcher.score(some.address_2, some.address_1)
    assert np.allclose(swapped.probability, some.probability, atol=TOLERANCE, equal_nan=True)
    for pair in some.dropna().head(30).itertuples():
        alone = matcher.compare(pair.address_1, pair.address_2)
        assert alone.probability == pytest.approx(pair.probability, abs=TOLERANCE)
        assert (alone.decision, alone.reason) == (pair.decision, pair.reason)


def test_threads_give_the_answers_of_one(pairs):
    shared = Matcher.load(threads=2).score(pairs.address_1, pairs.address_2)
    assert np.allclose(shared.probability, pairs.probability, atol=TOLERANCE, equal_nan=True)


def test_the_scout_agrees_with_the_network(pairs):
    full = Matcher.load()
    full.runtime.cpu = full.runtime.cpu._replace(scout=None)
    scores = full.score(pairs.address_1, pairs.address_2)
    assert (scores.probability != pairs.probability).mean() > 0.3
    assert (scores.decision == pairs.decision).mean() > 0.995


def test_torch_gives_the_answers_of_onnx(pairs):
    """On a GPU if there is one, and otherwise through the same code on the CPU."""
    other = Matcher.load()
    other.runtime.cpu = other.runtime.gpu or open_networks(other.files, "cpu")
    scores = other.score(pairs.address_1, pairs.address_2)
    assert (scores.decision == pairs.decision).mean() >= 0.9999
    assert (scores.probability - pairs.probability).abs().quantile(0.999) < TOLERANCE


def test_cuda_without_a_gpu_is_refused(matcher):
    if matcher.runtime.gpu:
        pytest.skip("this machine has a GPU")
    with pytest.raises(InputError, match="--device cpu"):
        Matcher.load(device="cuda")


@pytest.mark.parametrize("street", ["Fairmount", "Harcourt", "Pemberton", "Kingsbury"])
def test_one_slip_in_a_long_street_name_still_matches(matcher, street):
    at = range(len(street) - 1)
    slips = [street[:i] + street[i + 1 :] for i in at]
    slips += [street[: i + 1] + street[i:] for i in at]
    slips += [street[:i] + street[i + 1] + street[i] + street[i + 2 :] for i in at]
    typed = [f"418 {slip} Rd, Dayton OH" for slip in slips]
    scores = matcher.score(typed, [f"418 {street} Road, Dayton, OH 45402"] * len(typed))
    assert (scores.probability > 0.5).all()


_WORDS = st.sampled_from(["12", "14-18", "Oak", "St", "N", "PO Box", "½", "#", ",", "LS1 4AB", "/"])
_TEXTS = st.lists(_WORDS | st.text(st.characters(), max_size=6), max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(_TEXTS, _TEXTS), min_size=1, max_size=12))
def test_any_text_gets_the_same_answer_either_way_round(matcher, texts):
    left, right = zip(*texts, strict=True)
    one, other = matcher.score(left, right), matcher.score(right, left)
    assert np.allclose(one.probability, other.probability, atol=TOLERANCE, equal_nan=True)
    assert list(one.probability.isna()) == list(one.decision == "unusable")


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        (None, "blank"),
        (float("nan"), "blank"),
        (pd.NA, "blank"),
        (" -- ", "blank"),
        ("TBD", "placeholder"),
        ("12 Oak St " * MAX_CHARACTERS, "too_long"),
        ("東京都港区芝公園 4-2-8", "other_script"),
    ],
)
def test_an_unusable_address_keeps_its_row(matcher, address, reason):
    scores = matcher.score([address, "12 Oak St"], [address, "12 Oak Street"])
    assert list(scores.decision) == ["unusable", "match"]
    assert scores.reason[0] == reason


@pytest.mark.parametrize("place", ["", ", Leeds LS1 4AB"])
def test_two_texts_in_another_script_do_not_match(matcher, place):
    verdict = matcher.compare(f"12 улица Ленина{place}", f"12 улица Гоголя{place}")
    assert verdict.decision != "match"


def test_numbers_and_broken_text_are_read_as_text(matcher):
    scores = matcher.score([60601, "12 Oak St \ud800"], ["12 Oak St", "12 Oak St"])
    assert scores.decision[0] != "match"
    assert scores.decision[1] == "match"


def test_a_series_keeps_its_index_and_nothing_gives_nothing(matcher):
    left = pd.Series(["12 Oak St"], index=["a"])
    assert list(matcher.score(left, left).index) == ["a"]
    assert matcher.score([], []).shape == (0, 3)


def test_sequences_of_two_lengths_are_refused(matcher):
    with pytest.raises(InputError, match="1 addresses with 2"):
        matcher.score(["a"], ["a", "b"])


def test_thresholds_move_the_decision_alone(matcher):
    pair = "58 Tavener Road, Luton", "58A Tavener Road, Luton"
    strict = Matcher.load(thresholds=Thresholds(match=0.99, different=0.95))
    assert strict.compare(*pair) == replace(matcher.compare(*pair), decision="different")
    with pytest.raises(InputError, match="different <= match"):
        Thresholds(match=0.2, different=0.8)


def test_a_worker_loads_the_model_once(matcher):
    sent = pickle.dumps(matcher)
    assert len(sent) < 1000
    assert pickle.loads(sent) is pickle.loads(sent)
