"""One table of cases, grouped on each engine and then changed."""

import shutil

import pandas as pd
import pytest

import address_er

FIRST_NIGHT = {
    1: "12 Oak St, Leeds",
    2: "12 Oak Street, Leeds LS1 4AB",
    3: "Flat 2, 12 Oak St, Leeds",
    4: "14 Oak Street, Leeds LS1 4AB",
    5: "77 Walnut Street, Denver, CO 80205",
    6: "77 Walnut Street, Boston, MA 02108",
    7: "77 Walnut Street",
    8: "High Street",
    9: "High Street",
    10: "N/A",
    11: "N/A",
    12: "500 N Main St, Tulsa OK",
    13: "500 S Main St, Tulsa OK",
    14: "500 Main St, Tulsa OK",
    15: "9 Harbour Road, Bristol BS1 5UH",
}
SECOND_NIGHT = {key: value for key, value in FIRST_NIGHT.items() if key != 15} | {
    3: "8 Mill Lane, York YO1 7HH",
    16: "14 Oak St, Leeds",
}


@pytest.fixture(scope="module")
def nights(engine, table, stored, tmp_path_factory):
    """The embedded engine's two nights, and the same with the second on the engine under test."""
    folder = tmp_path_factory.mktemp("nights")
    verdicts = {"id_1": 7, "address_1": FIRST_NIGHT[7], "id_2": 5, "address_2": FIRST_NIGHT[5]}
    pd.DataFrame([verdicts]).assign(verdict="match").to_csv(folder / "review.csv", index=False)
    first = address_er.dedupe(table(FIRST_NIGHT), out=folder / "embedded")
    shutil.copytree(folder / "embedded", folder / "tested")
    for out, name in (("embedded", "embedded"), ("tested", engine)):
        options = {"out": folder / out, "engine": name, "overrides": folder / "review.csv"}
        address_er.dedupe(table(SECOND_NIGHT), **options)
    return first.set_index("id", drop=False), folder


@pytest.fixture(scope="module")
def buildings(table):
    return address_er.dedupe(table(FIRST_NIGHT)).set_index("id", drop=False).rename_axis(None)


def test_spellings_of_one_building_share_an_id_and_the_fullest_address(buildings, groups):
    assert {frozenset({1, 2, 3}), frozenset({4})} <= groups(buildings)
    assert set(buildings.canonical_address[[1, 2, 3]]) == {FIRST_NIGHT[2]}
    assert list(buildings.decision[[1, 2, 3, 4]]) == ["match", "match", "match", "different"]


@pytest.mark.parametrize("ids", [[5, 6, 7], [12, 13, 14]])
def test_a_vague_address_bridges_no_buildings(buildings, ids):
    assert buildings.building_id[ids].nunique() == 3
    assert buildings.decision[ids[-1]] == "review"
    assert buildings.doubtful_id[ids[-1]] in ids[:2]


@pytest.mark.parametrize(
    "rows",
    [
        ("9 Quay St NSW 2300", "9 Quay Street, Newcastle NSW 2300", "9 Quay St, Dubbo NSW"),
        ("500 Main St, Tulsa OK", "500 N Main St, Tulsa OK", "500 S Main St"),
        ("40 Elm Ave, PO Box 11, Provo UT", "40 Elm Avenue, Provo UT", "PO Box 11, Provo UT"),
    ],
)
def test_of_two_rivals_the_one_with_more_in_common_keeps_its_match(table, groups, rows):
    scores = address_er.Matcher.load().score(rows, rows[1:] + rows[:1])
    assert list(scores.decision) == ["match", "different", "match"]
    result = address_er.dedupe(table(dict(enumerate(rows))))
    assert groups(result) == {frozenset({0, 1}), frozenset({2})}
    assert (result.decision[2], result.doubtful_id[2]) == ("review", 0)


def test_a_word_of_an_addressee_does_not_choose_between_rivals(table):
    rows = [f"Birch Global, {FIRST_NIGHT[7]}", f"Acme Global, {FIRST_NIGHT[5]}", FIRST_NIGHT[6]]
    assert address_er.dedupe(table(dict(enumerate(rows)))).building_id.is_unique


def test_a_full_address_joins_one_by_name_and_one_by_number(table):
    rows = ["Ivy Lodge, 4 Kiln Lane, Ripon", "Ivy Lodge, Kiln Lane, Ripon", "4 Kiln Lane, Ripon"]
    assert address_er.Matcher.load().compare(*rows[1:]).probability < 0.5
    assert address_er.dedupe(table(dict(enumerate(rows)))).building_id.nunique() == 1


def test_copies_of_a_bare_street_stay_apart(buildings):
    assert buildings.building_id[8] != buildings.building_id[9]


def test_unusable_records_stay_without_a_building(buildings):
    assert set(buildings.decision[[10, 11]]) == {"unusable"}
    assert buildings.building_id[[10, 11]].isna().all()


@pytest.mark.parametrize("name", ["buildings", "history", "pairs", "verdicts"])
def test_each_engine_makes_the_same_of_a_copied_result(nights, stored, name):
    _, folder = nights
    tested, embedded = (stored(folder / out / name) for out in ("tested", "embedded"))
    assert len(embedded)
    pd.testing.assert_frame_equal(tested, embedded, atol=1e-4)


def test_only_changed_rows_are_marked(nights, stored):
    first, folder = nights
    second = stored(folder / "tested" / "buildings").set_index("id")
    assert {3, 4, 7, 16} <= set(second.index[second.changed_in_run == 2])
    assert set(second.changed_in_run[[8, 10, 12]]) == {1}
    assert list(second.building_id[[1, 16, 7]]) == list(first.building_id[[1, 4, 5]])


def test_the_embedded_engine_carries_on_from_either(nights, engine, table, stored, tmp_path):
    shutil.copytree(nights[1] / "tested", tmp_path / "moved")
    third = address_er.dedupe(table(SECOND_NIGHT | {17: FIRST_NIGHT[10]}), out=tmp_path / "moved")
    assert list(third.id[third.changed_in_run == 3]) == [17]
    runs = stored(tmp_path / "moved" / "runs")
    assert list(runs.engine) == ["embedded", engine, "embedded"]
    assert runs.pairs_scored[2] == 0
