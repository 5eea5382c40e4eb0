"""A later run into the same Delta result."""

import re
import shutil
from decimal import Decimal
from itertools import count
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import address_er

OAK, OAK_TOO = "12 Oak Street, Leeds LS1 4AB", "12 Oak St, Leeds"
ELM, ASH = "3 Elm Road, York YO1 7HH", "8 Ash Lane, Bath BA1 1AA"
DENVER, BOSTON = "77 Walnut Street, Denver, CO 80205", "77 Walnut Street, Boston, MA 02108"
VAGUE = "77 Walnut Street"
ADDRESSES = [OAK, OAK_TOO, OAK.upper(), ELM, DENVER, BOSTON, VAGUE, "High Street", "N/A", None]
NIGHTS = st.lists(
    st.dictionaries(st.sampled_from("abcdefgh"), st.sampled_from(ADDRESSES), min_size=4),
    min_size=3,
    max_size=3,
)
FEW = settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
_folders = count()


@FEW
@given(NIGHTS)
def test_any_changes_give_the_groups_of_a_run_from_scratch(table, groups, tmp_path, nights):
    out = tmp_path / str(next(_folders))
    for rows in nights:
        later = address_er.dedupe(table(rows), out=out, allow_shrink=True)
    fresh = address_er.dedupe(table(nights[-1]))
    assert groups(later) == groups(fresh)
    same = fresh.columns.drop(["building_id", "first_run", "changed_in_run"])
    pd.testing.assert_frame_equal(later[same], fresh[same], atol=1e-4)


@FEW
@given(NIGHTS, NIGHTS)
def test_any_changes_give_the_links_of_a_run_from_scratch(table, tmp_path, records, reference):
    out = tmp_path / str(next(_folders))
    for tables in zip(records, reference, strict=True):
        later = address_er.link(*map(table, tables), out=out, allow_shrink=True)
    fresh = address_er.link(table(records[-1]), table(reference[-1]))
    same = fresh.columns.drop("changed_in_run")
    pd.testing.assert_frame_equal(later[same], fresh[same], atol=1e-4)


@pytest.fixture
def night(table, tmp_path):
    """Run dedupe, and give each record's building id."""

    def run(rows, **options):
        result = address_er.dedupe(table(rows), out=tmp_path, allow_shrink=True, **options)
        return result.set_index("id").building_id.to_dict()

    return run


@pytest.fixture
def history(stored, tmp_path):
    return lambda: stored(tmp_path / "history").fillna(0).to_numpy().tolist()


def test_only_what_is_new_is_scored(night, stored, tmp_path):
    rows = {"a": OAK, "b": OAK_TOO, "c": ELM}
    night(rows)
    night(dict(reversed(rows.items())))
    night(rows | {"d": "3 Elm Rd, York"})
    night(rows | {"d": "3 Elm Rd, York"}, level="street")
    runs = stored(tmp_path / "runs")
    assert list(runs.pairs_scored) == [1, 0, 1, 2]
    assert list(runs.changed_rows[:3]) == [3, 0, 2]


def test_a_deleted_address_leaves_every_table(night, stored, tmp_path):
    night({"a": OAK, "b": OAK_TOO, "c": OAK_TOO.upper()})
    night({"a": OAK, "b": OAK_TOO})
    for name in tmp_path.iterdir():
        assert OAK_TOO.upper() not in stored(name).to_csv()


def test_new_ids_follow_the_record_ids_and_are_never_given_again(night, history):
    assert night({"10": ELM, "9": OAK}) == {"9": 1, "10": 2}
    assert night({"9": OAK}) == {"9": 1}
    assert night({"9": OAK, "1": ASH}) == {"9": 1, "1": 3}
    assert history() == [[2, "retired", 2, 0]]


def test_a_record_that_moves_does_not_take_its_buildings_id(night):
    assert night({"a": OAK, "b": ELM}) == {"a": 1, "b": 2}
    assert night({"a": OAK_TOO, "b": ASH}) == {"a": 1, "b": 3}


def test_in_a_split_the_larger_part_keeps_the_id(night, history):
    rows = {"a": DENVER, "b": VAGUE, "c": VAGUE}
    assert set(night(rows).values()) == {1}
    assert night(rows | {"d": BOSTON}) == {"a": 2, "b": 1, "c": 1, "d": 3}
    assert history() == [[2, "split", 1, 2]]


def test_in_a_merge_the_older_id_survives(night, history):
    night({"x": BOSTON, "z": DENVER})
    assert night({"x": BOSTON, "z": DENVER, "a": VAGUE, "b": VAGUE})["a"] == 3
    assert night({"z": DENVER, "a": VAGUE, "b": VAGUE}) == {"z": 2, "a": 2, "b": 2}
    assert history() == [[3, "merge", 3, 2], [3, "retired", 1, 0]]


def test_ids_outlive_a_change_of_file_format(tmp_path):
    rows = pd.DataFrame({"id": [9, 10], "address": [OAK, ELM]})
    rows.to_csv(tmp_path / "rows.csv", index=False)
    first = address_er.dedupe(tmp_path / "rows.csv", out=tmp_path / "out")
    second = address_er.dedupe(rows, out=tmp_path / "out")
    assert list(first.building_id) == list(second.building_id) == [1, 2]
    assert list(second.id) == [9, 10]


def test_kept_columns_of_any_type_are_stored_and_compared(tmp_path):
    rows = pd.DataFrame({"id": [1, 2], "address": [OAK, ELM]}).assign(
        seen=pd.to_datetime(["2020-01-02 03:04", None]),
        size=pd.array([1, 200], "uint8"),
        tags=[["x"], []],
        nothing=None,
        **{"Net (£)": [1.5, float("nan")]},
    )
    options = {"out": tmp_path, "keep": list(rows.columns[2:])}
    address_er.dedupe(rows, **options)
    second = address_er.dedupe(rows.assign(tags=[["x"], ["y"]]), **options)
    assert list(second.changed_in_run) == [1, 2]
    assert (second.seen[0], second["size"][1], second["Net__£_"][0]) == (rows.seen[0], 200, 1.5)


def test_a_result_is_updated_whatever_wrote_it_and_wherever_it_lies(engine, tmp_path):
    rows = pd.DataFrame({"id": [1, 2], "address": [OAK, ELM]}).assign(
        seen=pd.to_datetime(["2020-01-02 03:04", "2021-06-07 08:09"], utc=True),
        owed=[Decimal("1.50"), None],
        owner=[{"name": "a"}, None],
    )
    keep = list(rows.columns[2:])
    address_er.dedupe(rows, out=tmp_path / "first", keep=keep, engine=engine)
    # To a reader of Parquet, these names are a pattern and a partition.
    out, copy = (tmp_path / name / "address=x" for name in ("é *", "é copy"))
    for folder in (out, copy):
        shutil.copytree(tmp_path / "first", folder)
    second = address_er.dedupe(rows.assign(address=[OAK, ASH]), out=out, keep=keep)
    assert list(second.changed_in_run) == [1, 2]
    pd.testing.assert_frame_equal(second[keep], rows[keep], check_dtype=False)


def test_the_queries_on_the_scheduling_page_find_their_rows(table, stored, tmp_path_factory):
    linked = tmp_path_factory.mktemp("linked")
    address_er.link(table({1: OAK, 2: VAGUE}), table({1: OAK, 2: DENVER, 3: BOSTON}), out=linked)
    sites = tmp_path_factory.mktemp("sites")
    for rows in ({"a": OAK, "b": ELM}, {"a": OAK}):
        address_er.dedupe(table(rows), out=sites)
    page = (Path(__file__).parents[2] / "docs" / "scheduling.md").read_text("utf-8")
    with duckdb.connect() as database:
        for location in (linked / "matches", linked / "runs", sites / "history"):
            database.register(location.name, stored(location))
        queries = re.findall(r"```sql\n(.*?)```", page, re.S)
        assert [database.sql(query).fetchall()[0][0] for query in queries] == [1, 2, 2]
