"""Which pairs are worth a score, whatever the model then says of them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import address_er
from address_er.linkage.keys import KIND_BITS, ORDER_BITS, STRONG
from address_er.linkage.neighbours import weigh_neighbours
from address_er.linkage.parcels import ASKS, OFFERED, pack
from address_er.linkage.sketches import SKETCH, _count_bits

ENDS = ("bury", "combe", "dale", "field", "ford", "ham", "ley", "ton", "well", "worth")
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


def test_a_misspelt_address_is_found_among_strangers_that_share_every_key(table):
    names = [first + second for first in ("Ash", "Birch", "Elm", "Fox", "Oak") for second in ENDS]
    reference = [f"12 {name} Road, Leeds" for name in names]
    reference += [f"12 Harewod Road, {name}" for name in names]
    reference += ["12 Harewood Road, Leeds"]
    matches = address_er.link(
        table({1: "12 Hraewood Rd, Leeds"}), table(dict(enumerate(reference)))
    )
    assert list(matches.reference_address) == reference[-1:]


def test_an_address_that_is_unlike_in_every_field_gets_no_weight():
    sketches = [bytes([bits]) * SKETCH.itemsize for bits in (0x0F, 0xF0)]
    columns = {"keys": [[STRONG << ORDER_BITS]] * 2, "node": [0, 1], "site": [0, 1]}
    rows = pa.record_batch(columns | {"role": [OFFERED, ASKS], "sketch": sketches})
    weighed = weigh_neighbours(pack(rows, buckets=1), reach=2, earlier=False)
    assert weighed["node"].to_pylist() == [None]


@given(st.lists(st.integers(0, 2**32 - 1), min_size=1))
def test_bits_are_counted(values):
    assert list(_count_bits(np.array(values, np.uint32))) == [n.bit_count() for n in values]


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 5)] * 3), min_size=1, unique=True), st.randoms())
def test_neighbours_do_not_depend_on_the_order_of_rows(rows, random):
    def weighed():
        shared, order, node = np.array(rows).T
        keys = ((shared % 2) << KIND_BITS | STRONG) << ORDER_BITS | order
        columns = {"keys": [[key] for key in keys], "node": 6 * node + shared, "site": node // 2}
        columns |= {
            "role": 1 + node % 3,
            "sketch": [bytes([n]) * SKETCH.itemsize for n in node % 3],
        }
        found = weigh_neighbours(pack(pa.record_batch(columns), buckets=1), reach=2, earlier=False)
        return sorted(map(str, found.to_pylist()))

    expected = weighed()
    random.shuffle(rows)
    assert weighed() == expected
