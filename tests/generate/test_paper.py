from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pytest
from faker import Faker

from address_er.generate import paper
from address_er.generate import paper_operations as operations
from address_er.generate.paper_operations import Address
from address_er.text.segment_places import most_populous_us_cities

BASE = Address(123, ("ABC", "CT"), ("LIMA", "OH"))


@pytest.fixture(scope="module")
def pairs():
    return paper.block(0, 0, 1000, 1000).to_pandas()


@pytest.fixture(scope="module")
def fake():
    return Faker("en_US")


def outcomes(operation, prefix, fake, draws=2000):
    fake.seed_instance(0)
    address = replace(BASE, prefix=tuple(prefix.split()))
    return {str(operation(address, fake)) for _ in range(draws)}


def test_the_split_is_80_10_10_and_each_part_is_balanced(pairs):
    assert Counter(zip(pairs.split, pairs.label, strict=True)) == {
        (split, label): size
        for split, size in [("train", 400), ("validation", 50), ("test", 50)]
        for label in (0, 1)
    }


def test_kind_names_one_of_five_match_or_four_mismatch_operations(pairs):
    kinds = pairs.groupby("label").kind.agg(set)
    assert kinds[1] == {operation.__name__ for operation in operations.MATCH_OPERATIONS}
    assert kinds[0] == {operation.__name__ for operation in operations.MISMATCH_OPERATIONS}
    assert (len(kinds[1]), len(kinds[0])) == (5, 4)


def test_rows_depend_on_the_seed_and_not_on_the_blocks():
    whole = paper.block(3, 0, 61, 61)
    assert pa.concat_batches([paper.block(3, 0, 17, 61), paper.block(3, 17, 61, 61)]) == whole
    assert paper.block(4, 0, 61, 61) != whole


def test_the_cities_are_the_thousand_largest_with_their_states():
    cities = most_populous_us_cities(operations.CITIES)
    assert cities[:2] == [("NEW YORK", "NY"), ("LOS ANGELES", "CA")]
    assert len(set(cities)) == 1000


def test_prefixes_use_every_word_of_table_ii(fake):
    first_words = {text.split()[0] for text in outcomes(operations.with_prefix, "", fake, 200)}
    assert " ".join(sorted(first_words)) == "APARTMENT APT ATTN C/O FLOOR LEVEL STE SUITE UNIT"


@pytest.mark.parametrize(
    ("operation", "prefix", "example"),
    [
        (operations.permutation, "FLOOR 3", "123 ABC CT FLOOR 3 LIMA OH"),
        (operations.permutation, "APARTMENT 15", "123 ABC CT APARTMENT 15 LIMA OH"),
        (operations.permutation, "APT 3", "123 ABC CT APT 3 LIMA OH"),
        (operations.word_deletion, "STE 17", "STE 123 ABC CT LIMA OH"),
        (operations.word_deletion, "ATTN JOE", "JOE 123 ABC CT LIMA OH"),
        (operations.word_substitution, "APT 3", "APARTMENT 3 123 ABC CT LIMA OH"),
        (operations.building_redirection, "APT 3", "APT 3 124 ABC CT LIMA OH"),
        (operations.building_redirection, "", "23 ABC CT LIMA OH"),
        (operations.city_redirection, "STE 17", "STE 17 123 ABC CT RENO NV"),
        (operations.city_redirection, "", "123 ABC CT ATLANTA GA"),
    ],
)
def test_each_worked_example_can_be_generated(operation, prefix, example, fake):
    assert example in outcomes(operation, prefix, fake, 8000)


@pytest.mark.parametrize(
    "group", ["APT APARTMENT", "SUITE STE", "ROAD RD", "STREET ST", "AVE AVENUE"]
)
def test_each_word_of_table_iii_becomes_the_other(group, fake):
    for word, other in (group.split(), group.split()[::-1]):
        address = replace(BASE, street=("ABC", word))
        assert str(operations.word_substitution(address, fake)) == f"123 ABC {other} LIMA OH"


def test_deletion_spares_the_name_the_number_and_the_street(fake):
    assert outcomes(operations.word_deletion, "ATTN JOE", fake) == {
        "JOE 123 ABC CT LIMA OH",
        "ATTN JOE 123 ABC CT OH",
        "ATTN JOE 123 ABC CT LIMA",
    }


@pytest.mark.parametrize(
    "operation",
    [operations.character_addition, operations.character_deletion, operations.street_redirection],
)
def test_street_operations_change_the_street_alone(operation, fake):
    texts = outcomes(operation, "UNIT 12", fake, 200)
    assert all(text.startswith("UNIT 12 123 ") and text.endswith(" LIMA OH") for text in texts)
    assert "UNIT 12 123 ABC CT LIMA OH" not in texts
