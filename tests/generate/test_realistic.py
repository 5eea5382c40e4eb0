import re
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_er import InputError
from address_er.generate.pairs import Plan
from address_er.generate.records import RUN, records
from address_er.generate.towns import atlas
from address_er.policy import REASONS
from address_er.text.splitting import chunks


def table(plan):
    return pa.Table.from_batches(map(plan.block, range(plan.blocks)))


@pytest.fixture(scope="module")
def pairs():
    return table(Plan("realistic", 32_345, seed=1)).to_pandas()


def test_there_are_exactly_as_many_pairs_as_asked_for(pairs):
    assert len(pairs) == 32_345
    with pytest.raises(InputError, match="1 or more"):
        Plan("realistic", 0)


def test_a_block_depends_on_the_seed_alone(pairs):
    again = Plan("realistic", 32_345, seed=1).block(1).to_pandas()
    assert list(again.address_1) == list(pairs.address_1[-len(again) :])
    assert Plan("realistic", 100, seed=2).block(0) != Plan("realistic", 100, seed=1).block(0)


@pytest.mark.parametrize("rows", [1, 2, 3, 10])
def test_a_few_pairs_can_be_made_although_most_branches_get_no_row(rows):
    assert [len(table(Plan("realistic", rows, seed))) for seed in range(5)] == [rows] * 5


def test_making_pairs_imports_neither_pandas_nor_faker():
    code = (
        "import sys; from address_er.generate.pairs import Plan; Plan('realistic', 500).block(0);"
        "print({'pandas', 'faker'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_no_side_is_blank(pairs):
    assert pairs.address_1.str.strip().all()
    assert pairs.address_2.str.strip().all()


def test_a_short_form_takes_one_dot(pairs):
    assert pairs.address_1.str.contains(r"\bE\. ").any()
    assert not pairs.address_1.str.contains("..", regex=False).any()


def test_no_building_is_in_two_splits(pairs):
    sides = (
        pairs[[f"building_{n}", "split"]].set_axis(["building", "split"], axis=1) for n in "12"
    )
    splits = pd.concat(sides).groupby("building").split.nunique()
    assert splits.max() == 1


def test_the_splits_are_about_90_5_5_and_each_has_every_country(pairs):
    shares = pairs.split.value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({"train": 0.9, "validation": 0.05, "test": 0.05}, abs=0.01)
    assert set(pairs.groupby("split").country.nunique()) == {6}


def test_every_country_and_line_of_the_policy_appears(pairs):
    assert set(pairs.country) == {"US", "GB", "CA", "AU", "NZ", "IE"}
    assert set(pairs.reason) == set(REASONS)
    assert set(pairs.label) == {0, 1}
    assert 0.45 < pairs.label.mean() < 0.6


def test_noise_says_nothing_of_the_label(pairs):
    for noise in (r"^[^a-z]*$", r"(?i)\b(?:apt|ste|flat)\b", r"\.", r"(?i)attn|c/o"):
        noisy = pairs.address_1.str.contains(noise)
        assert pairs.label[noisy].mean() == pytest.approx(pairs.label.mean(), abs=0.08)


def test_each_word_has_a_role(pairs):
    for texts, roles in ((pairs.address_1, pairs.roles_1), (pairs.address_2, pairs.roles_2)):
        assert [len(chunks(text)) for text in texts] == list(roles.str.len())


def test_american_towns_have_their_real_zip_codes():
    towns = atlas()
    (lima,) = (towns.postcode == "45801").nonzero()[0]
    assert (towns.name[lima], towns.region[lima]) == ("Lima", "OH")
    assert all(re.fullmatch(r"\d{5}", code) for code in towns.postcode[towns.country == "US"])


@pytest.fixture(scope="module")
def two_runs():
    return records(5, 0, 2 * RUN)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(RUN - 150, RUN + 100), st.integers(0, 250))
def test_any_slice_of_the_records_can_be_made_alone(two_runs, start, length):
    assert records(5, start, start + length) == two_runs.slice(start, length)
