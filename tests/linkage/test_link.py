"""One table of cases, linked once on each engine."""

import pandas as pd
import pytest

import address_er

REFERENCE = {
    "r1": "12 Oak Street, Leeds LS1 4AB",
    "r2": "14 Oak Street, Leeds LS1 4AB",
    "r3": "400 Congress Avenue, Suite 100, Austin, TX 78701",
    "r4": "400 Congress Avenue, Suite 250, Austin, TX 78701",
    "r5": "77 Walnut Street, Denver, CO 80205",
    "r6": "77 Walnut Street, Boston, MA 02108",
    "10": "9 Harbour Road, Bristol BS1 5UH",
    "9": "9 Harbour Road, Bristol BS1 5UH",
    "r9": "N/A",
}
RECORDS = {
    "007": "Flat 2, 12 Oak St, Leeds",
    "suite": "400 Congress Ave Ste 250, Austin TX",
    "rivals": "77 Walnut Street",
    "settled": "77 Walnut St, Boston MA",
    "tie": "9 Harbour Rd, Bristol",
    "neighbour": "16 Oak Street, Leeds LS1 4AB",
    "stranger": "3 Quince Lane, Perth",
    "null": None,
    "blank": "  ",
    "placeholder": "N/A",
    "long": "12 Oak Street " * 100,
}


@pytest.fixture(scope="module")
def inputs(table):
    records = table(RECORDS).assign(**{"decision": "theirs", "a.b `c`": range(len(RECORDS))})
    return records, table(REFERENCE)


@pytest.fixture(scope="module")
def matches(engine, inputs, request):
    keep = ["decision", "a.b `c`"]
    if engine == "embedded":
        return address_er.link(*inputs, keep=keep).set_index("id")
    spark = request.getfixturevalue("spark")
    frames = (spark.createDataFrame(frame) for frame in inputs)
    return address_er.link(*frames, keep=keep).toPandas().set_index("id")


def test_every_record_comes_back_with_its_id_as_it_was(matches):
    assert sorted(matches.index) == sorted(RECORDS)


@pytest.mark.parametrize(
    ("record", "reference"),
    [("007", "r1"), ("settled", "r6")],
)
def test_a_record_finds_its_building(matches, record, reference):
    row = matches.loc[record]
    assert (row.reference_id, row.reference_address) == (reference, REFERENCE[reference])
    assert row.probability > 0.5


def test_rows_of_one_building_are_no_rivals_and_the_suite_chooses(matches):
    assert matches.loc["suite", ["reference_id", "decision"]].tolist() == ["r4", "match"]


def test_two_buildings_that_fit_alike_go_to_review(matches):
    assert matches.loc["rivals", ["decision", "reason"]].tolist() == ["review", "rival_buildings"]
    assert matches.probability["rivals"] < 0.6


def test_a_tie_goes_to_the_smallest_id(matches):
    assert matches.loc["tie", ["reference_id", "decision"]].tolist() == ["9", "match"]


@pytest.mark.parametrize("record", ["neighbour", "stranger"])
def test_a_record_without_a_building_gets_no_reference(matches, record):
    assert matches.decision[record] == "different"
    assert pd.isna(matches.reference_id[record])


def test_unusable_addresses_say_why(matches):
    unusable = matches[matches.decision == "unusable"]
    reasons = {"null": "blank", "blank": "blank", "placeholder": "placeholder", "long": "too_long"}
    assert unusable.reason.to_dict() == reasons
    assert unusable.probability.isna().all()


def test_kept_columns_keep_their_names_unless_they_clash(matches):
    assert set(matches.input_decision) == {"theirs"}
    assert matches["a.b `c`"]["suite"] == 1


def test_neither_the_engine_nor_the_order_of_rows_matters(matches, inputs):
    records, reference = (frame[::-1] for frame in inputs)
    other = address_er.link(records, reference).set_index("id")
    assert list(other.index) == list(records.id)
    pd.testing.assert_frame_equal(matches.loc[other.index, other.columns], other, atol=1e-4)


def test_rows_without_ids_are_numbered_and_empty_rows_are_no_records(table):
    records = pd.DataFrame(
        {"Street": ["12 Oak St", None, "14 Oak St"], "City": ["Leeds", "", None]}
    )
    matches = address_er.link(records, table(REFERENCE))
    assert matches[["id", "address", "reference_id"]].to_numpy().tolist() == [
        [1, "12 Oak St, Leeds", "r1"],
        [2, "14 Oak St", "r2"],
    ]


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_pandas_index_is_kept_and_a_named_one_is_a_column(table, tmp_path, is_stored):
    records = pd.DataFrame({"address": ["14 Oak St", None, "12 Oak St"]}, index=[30, 20, 10])
    reference = table(REFERENCE).set_index("id").rename_axis("property_id")
    matches = address_er.link(records, reference, out=tmp_path if is_stored else None)
    assert matches.reference_id.to_dict() == {30: "r2", 10: "r1"}


@pytest.mark.parametrize("option", [{"thresholds": (0.1, 0.9)}, {"overrides": pd.DataFrame()}])
def test_a_keyword_of_the_wrong_kind_is_named(inputs, option):
    with pytest.raises(address_er.InputError, match=next(iter(option))):
        address_er.link(*inputs, **option)


def test_empty_tables_are_no_fault(table):
    assert address_er.link(table({}), table(REFERENCE)).empty
    assert list(address_er.link(table({"a": "1 Oak St"}), table({})).decision) == ["different"]


@pytest.mark.parametrize(
    ("level", "address", "decision"),
    [
        ("unit", "400 Congress Avenue, Suite 900, Austin, TX 78701", "different"),
        ("street", "90 Oak Street, Leeds LS1 4AB", "match"),
        ("town", "5 Pine Road, Denver, CO", "match"),
    ],
)
def test_other_levels_find_their_own_candidates(table, level, address, decision):
    matches = address_er.link(table({"a": address}), table(REFERENCE), level=level)
    assert list(matches.decision) == [decision]
