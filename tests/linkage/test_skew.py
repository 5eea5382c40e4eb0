"""Crowded keys give the right answer, for a number of scores that grows only with the rows."""

from importlib.resources import files
from random import Random

import pyarrow.parquet as pq
import pytest

import address_er

TOWNS = 300


@pytest.fixture(scope="module")
def main_streets():
    """One address in each of many American towns, from the most populous down."""
    places = pq.read_table(files("address_er.text") / "data" / "places.parquet").to_pandas()
    places = places[places.region.str.fullmatch("TX|OH|CO|GA|OR|MN|KS|AZ|NC|TN")]
    places = places[places.name.str.fullmatch("[A-Za-z]{5,}")].drop_duplicates("name")
    # One town to each degree of the map, so that no two could be names for one place.
    places = places.assign(cell=list(zip(places.lat // 1, places.lon // 1, strict=True)))
    places = places.sort_values("population", ascending=False).drop_duplicates("cell")
    is_central = ((places.lat % 1 - 0.5).abs() < 0.3) & ((places.lon % 1 - 0.5).abs() < 0.3)
    towns = places[is_central][:TOWNS]
    return {
        i: f"100 Main St, {town.name}, {town.region}" for i, town in enumerate(towns.itertuples())
    }


def test_the_suites_of_a_tower_are_one_building(table, stored, tmp_path):
    rows = {i: f"Suite {i + 1}, 400 Congress Avenue, Austin, TX 78701" for i in range(2000)}
    rows |= {2000: "402 Congress Avenue, Austin, TX 78701"} | dict.fromkeys(
        range(2001, 9000), "N/A"
    )
    result = address_er.dedupe(table(rows), out=tmp_path)
    assert result.building_id.value_counts().tolist() == [2000, 1]
    assert stored(tmp_path / "runs").pairs_scored[0] < 3 * 2000


def test_each_suite_links_to_its_own_row(table):
    reference = {i: f"400 Congress Avenue, Suite {i}, Austin, TX 78701" for i in range(1, 500)}
    records = {i: f"400 Congress Ave #{i}, Austin TX" for i in reference}
    matches = address_er.link(table(records), table(reference))
    assert list(matches.reference_id) == list(matches.id)


def test_a_common_address_is_narrowed_by_its_town(table, stored, main_streets, tmp_path):
    records = {i: text.replace(" St,", " Street").upper() for i, text in main_streets.items()}
    records[TOWNS] = "100 Main St"
    matches = address_er.link(table(records), table(main_streets), out=tmp_path)
    assert list(matches.reference_id[:-1]) == list(matches.id[:-1])
    assert matches.decision.iloc[-1] == "review"
    run = stored(tmp_path / "runs").iloc[0]
    assert run.capped_keys > 0
    assert run.pairs_scored < 2 * len(records)


def test_a_common_address_is_grouped_by_its_town(table, groups, main_streets):
    copies = {TOWNS + i: text.replace(" St,", " Street") for i, text in main_streets.items()}
    result = address_er.dedupe(table(main_streets | copies | {-1: "100 Main St"}))
    assert groups(result) == {frozenset({i, TOWNS + i}) for i in main_streets} | {frozenset({-1})}


def test_adjoining_towns_are_two_places_for_an_address_that_many_towns_have(table, main_streets):
    pair = {-1: "100 Main St, Hollywood, CA", -2: "100 Main Street, Los Angeles, CA"}
    assert set(address_er.dedupe(table(pair)).decision) == {"match"}
    result = address_er.dedupe(table(pair | main_streets))
    assert result.building_id.is_unique
    assert set(result.reason[:2]) == {"place_uncertain"}


@pytest.mark.parametrize(
    ("town", "next_door"),
    [
        ("Needham, MA", "Needham Heights, MA"),
        ("Kingsville, OH", "North Kingsville, OH"),
        ("Hollywood, CA", "Los Angeles, CA"),
    ],
)
def test_a_common_address_links_only_within_its_town(table, main_streets, town, next_door):
    records = table({1: f"100 Main Street {town}"})
    beside = {-2: f"100 Main St, {next_door}"} | main_streets
    doubted = address_er.link(records, table(beside)).iloc[0]
    assert (doubted.reference_id, doubted.decision, doubted.probability) == (-2, "review", 0.5)
    found = address_er.link(records, table(beside | {TOWNS: f"100 Main St, {town}"})).iloc[0]
    assert (found.reference_id, found.decision) == (TOWNS, "match")


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_long_chain_of_overlapping_ranges_is_not_one_building(table, shuffle):
    """Each range overlaps the next, and none the one after that."""
    starts = list(range(2, 602, 2))
    if shuffle:
        Random(0).shuffle(starts)
    rows = {i: f"{n}-{n + 2} Cooper Row, Leeds" for i, n in enumerate(starts)}
    ends = address_er.dedupe(table(rows)).assign(start=starts).groupby("building_id").start
    assert (ends.max() - ends.min()).max() <= 2
