"""What the network is shown of a state or a country on one side of a pair."""

import pyarrow as pa
import pytest

from address_er.model.features import Reader
from address_er.model.relations import Relation
from address_er.model.start import package_lexicon, package_places


@pytest.fixture(scope="module")
def reader():
    lexicon = package_lexicon()
    return Reader(lexicon, pa.array(lexicon.keywords()), *package_places(lexicon))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Tucson", "AZ", {"SAME_REGION"}),
        ("85701", "Arizona", {"SAME_REGION"}),
        ("Tucson", "USA", {"SAME_REGION"}),
        ("Calgary", "T2P 1J9", {"SAME_REGION"}),
        ("Fremantle", "WA", {"SAME_REGION"}),
        ("Spokane", "WA", {"SAME_REGION"}),
        ("Tucson", "VT", {"FAR"}),
        ("Calgary", "V6B 5S2", {"FAR"}),
        ("CB2 1TN", "MA", {"FAR"}),
        ("D02 X285", "Ohio", {"FAR"}),
        ("UK", "Ontario", {"FAR"}),
        ("KS", "MO", {"FAR"}),
        ("England", "UK", set()),
        ("CA", "BC", set()),
        ("Ireland", "UK", set()),
        ("Tucson", "Fl 3", set()),
        ("North", "AZ", set()),
        ("Tucson", "NE", {"FAR"}),
        ("Tucson", "Quillet NE", set()),
        ("Tucson", "Quillet Ct", set()),
        ("Tucson", "MD, 4 Mews", set()),
    ],
)
def test_a_region_is_checked_against_what_places_the_other_side(reader, first, second, expected):
    texts = [f"61 Quillet, {first}", f"61 Quillet, {second}"]
    _, (group,) = reader.read(pa.array(texts), pa.array(texts[::-1]))
    one_way, other_way = group.features.relations[:, 2:, 2:]
    assert {Relation(value).name for value in one_way.ravel() if value} == expected
    assert (one_way == other_way.T).all()
