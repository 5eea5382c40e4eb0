import json

import pandas as pd
import pyarrow as pa
import pytest

import address_er
from address_er.baselines.methods import load_method
from address_er.cli import main

PAIRS = pd.DataFrame(
    {
        "address_1": ["12 Oak St, Leeds", "12 Oak St, Leeds", None, "12 Oak St, Leeds"],
        "address_2": [
            "12 Oak Street, Leeds",
            "14 Oak St, Leeds",
            "1 Elm Rd",
            "12 Oak Street, Leeds",
        ],
        "Decision": ["007", "b", "c", "d"],
        "first name": [1, 2, 3, 4],
    }
)
DECISIONS = ["match", "different", "unusable", "match"]


def test_every_row_and_column_comes_back_in_order():
    scored = address_er.score(PAIRS)
    assert list(scored.decision) == DECISIONS
    theirs = scored.iloc[:, :4].rename(columns={"input_Decision": "Decision"})
    pd.testing.assert_frame_equal(theirs, PAIRS)


def test_a_later_run_scores_only_new_pairs(engine, tmp_path, stored, capsys):
    def run(pairs, *options):
        pairs.to_parquet(tmp_path / "pairs.parquet")
        paths = [str(tmp_path / "pairs.parquet"), "--out", str(tmp_path / "scored")]
        assert main(["score", *paths, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["pairs_scored"]

    assert run(PAIRS) == 4
    assert run(PAIRS.replace("14 Oak St, Leeds", "16 Oak St, Leeds"), "--engine", engine) == 1
    scored = stored(tmp_path / "scored").sort_values("first_name")
    assert list(scored.decision) == DECISIONS
    assert run(PAIRS[2:]) == 0
    assert run(PAIRS[2:], "--level", "street") == 2


def test_tf_idf_is_fitted_to_the_whole_table(engine):
    pairs = address_er.generate_pairs(profile="paper", pairs=200)[["address_1", "address_2"]]
    sides = [pa.array(pairs[side]) for side in pairs]
    method = load_method("tfidf")
    expected = method.fitted(pa.table(method.count_terms(*sides))).score_arrow(*sides)
    scored = address_er.score(pairs, method="tfidf", engine=engine)
    assert list(scored.decision) == expected["decision"].to_pylist()
    assert scored.decision.nunique() == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "guess"}, "no method 'guess'"),
        ({"method": "plain", "level": "unit"}, "is a rule"),
        ({"left": "a", "right": "b"}, "no column 'a'.*no column 'b'.*'address_1'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(address_er.InputError, match=message):
        address_er.score(PAIRS, **options)


def test_one_seed_gives_exactly_the_same_pairs_on_each_engine(engine, tmp_path, stored):
    out = tmp_path / "pairs"
    assert main(["generate", "--out", str(out), "--pairs", "1003", "--engine", engine]) == 0
    expected = address_er.generate_pairs(pairs=1003)
    columns = ["address_1", "address_2", "label", "kind", "split"]
    rows = [sorted(map(tuple, frame[columns].to_numpy())) for frame in (stored(out), expected)]
    assert rows[0] == rows[1]
    assert len(expected) == 1003
