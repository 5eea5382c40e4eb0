"""Which pairs are worth a score, whatever the model then says of them."""

from pathlib import Path

import pandas as pd
import pytest

import address_er

CASES = pd.read_csv(Path(__file__).with_name("candidates.tsv"), sep="\t", index_col="kind")


@pytest.fixture(scope="module")
def scored(table, stored, tmp_path_factory):
    out = tmp_path_factory.mktemp("candidates")
    address_er.link(*(table(CASES[side].to_dict()) for side in CASES), out=out)
    pairs = stored(out / "pairs")
    return set(zip(pairs.address_1, pairs.address_2, strict=True))


@pytest.mark.parametrize("kind", CASES.index)
def test_two_ways_to_write_a_building_meet(scored, kind):
    assert tuple(CASES.loc[kind]) in scored


def test_one_street_address_with_distant_postcodes_is_not_scored(table):
    records, reference = table({1: "9 Elm St, Salem 97301"}), table({1: "9 Elm St, Dover 19901"})
    assert list(address_er.link(records, reference).reason) == ["no_candidate"]
