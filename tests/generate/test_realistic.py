import re

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_er import InputError
from address_er.generate.address import Address, Number, Street
from address_er.generate.judge import judge
from address_er.generate.pairs import Plan
from address_er.generate.records import records
from address_er.generate.towns import all_towns
from address_er.policy import REASONS
from address_er.text.splitting import chunks


def table(plan):
    return pa.Table.from_batches(map(plan.block, range(plan.blocks)))


@pytest.fixture(scope="module")
def pairs():
    return table(Plan("realistic", 12_345, seed=1)).to_pandas()


def test_there_are_exactly_as_many_pairs_as_asked_for(pairs):
    assert len(pairs) == 12_345
    with pytest.raises(InputError, match="1 or more"):
        Plan("realistic", 0)


def test_a_block_depends_on_the_seed_alone(pairs):
    again = Plan("realistic", 12_345, seed=1).block(7).to_pandas()
    assert list(again.address_1) == list(pairs.address_1[7000:8000])
    assert list(Plan("realistic", 1000, seed=2).block(0)["address_1"]) != list(again.address_1)


def test_no_building_is_in_two_splits(pairs):
    sides = (
        pairs[[f"building_{n}", "split"]].set_axis(["building", "split"], axis=1) for n in "12"
    )
    splits = pd.concat(sides).groupby("building").split.nunique()
    assert splits.max() == 1
    assert set(pairs.split) == {"train", "validation", "test"}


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
    assert [len(chunks(text)) for text in pairs.address_1] == list(pairs.roles_1.str.len())


def test_american_towns_have_their_real_zip_codes():
    towns = {town.postcode: (town.name, town.region) for town in all_towns()}
    assert towns["45801"] == ("Lima", "OH")
    assert all(re.fullmatch(r"\d{5}", t.postcode) for t in all_towns() if t.country == "US")


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 250), st.integers(0, 250))
def test_any_slice_of_the_records_can_be_made_alone(start, length):
    assert records(5, start, start + length) == records(5, 0, 500).slice(start, length)


_NUMBERS = st.builds(
    lambda low, width, suffix: Number(low, width and low + width, "" if width else suffix),
    st.integers(1, 12),
    st.sampled_from([0, 0, 1, 2, 6]),
    st.sampled_from(["", "", "A", "1/2"]),
)
_STREETS = st.builds(
    Street,
    st.sampled_from(["Mill", "Hill"]),
    st.sampled_from(["", "Road", "Lane"]),
    st.sampled_from(["", "North", "South"]),
    kind=st.just("named"),
)
_ADDRESSES = st.builds(
    Address,
    st.integers(0, 2).map(lambda row: all_towns()[row]),
    postcode=st.sampled_from(["", "45801", "45802"]),
    number=st.none() | _NUMBERS,
    street=st.none() | _STREETS,
    house=st.sampled_from(["", "Rose Cottage", "Ivy Cottage"]),
    unit=st.sampled_from(["", "1", "2"]),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(_ADDRESSES, _ADDRESSES)
def test_the_policy_does_not_care_which_comes_first(first, second):
    assert judge(first, second) == judge(second, first)
