import numpy as np
import pyarrow as pa
import pytest

from address_er import Matcher
from address_er.text import traits
from address_er.text.likeness import is_respelling
from address_er.text.ranges import find_ranges


@pytest.fixture(scope="module")
def reader():
    return Matcher.load().reader


def words(tokens):
    return " ".join(tokens.words.canonical.take(tokens.word).to_pylist())


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("12 N. Oak St.", "12 north oak street"),
        ("P.O. Box 007", "box 7"),
        ("310 W57TH ST", "310 west 57 street"),
        ("One Twenty-Third Ave", "1 23 avenue"),
        ("58B King's Rd SE154BB", "58 b kings road se15 4bb"),
        ("407½ Peñasco", "407 1 2 penasco"),
        ("Bangor,ME04401", "bangor me 4401"),
        ("Lima 45801-1234", "lima 45801"),
        ("Lima 458011234", "lima 45801"),
    ],
)
def test_text_is_read_as_canonical_words(reader, text, read):
    assert words(reader.tokenise(pa.array([text]))) == read


def test_an_address_reads_the_same_whatever_stands_beside_it(reader):
    texts = ["12 Oak St PO", "Box 4, North", None, "East 5 #", "", "LS1", "4AB 14-", "18 Elm"]
    together = reader.tokenise(pa.array(texts)).text_ids()
    alone = [reader.tokenise(pa.array([text], pa.string())).text_ids()[0] for text in texts]
    assert list(together) == alone


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("22-28 Oak", (22, 28)),
        ("3340-48 Oak", (3340, 3348)),
        ("812 816 Oak", (812, 816)),
        ("4A to 8 Oak", (4, 4)),
        ("45/47 Oak", (45, 47)),
        ("8/63 Oak", (8, 8)),
        ("807-150 Oak", (807, 807)),
    ],
)
def test_ranges(reader, text, covered):
    ranges = find_ranges(reader.tokenise(pa.array([text])))
    assert (ranges.low[0], ranges.high[0]) == covered


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("clark", "clarke", True),
        ("stephens", "stevens", True),
        ("geoffrey", "geoffery", True),
        ("mill", "hill", False),
        ("albert", "alfred", False),
    ],
)
def test_respellings(first, second, same):
    assert is_respelling(first, second) == same


@pytest.mark.parametrize(
    ("first", "second", "low", "high"),
    [
        ("Astoria, NY", "Queens, NY", -99, 2),
        ("Hollywood, CA", "Los Angeles", -99, 2),
        ("Leeds", "LS1 4AB", -99, 2),
        ("Lima, OH", "OH 45801", -99, 2),
        ("Manhattan, NY", "Brooklyn, NY", 8, 25),
        ("Portland, ME", "Portland, OR", 3500, 4500),
        ("Ottawa, ON", "Toronto", 300, 400),
    ],
)
def test_the_gazetteer_knows_how_far_apart_places_are(reader, first, second, low, high):
    tokens = reader.tokenise(pa.array([first, second]))
    mentions = reader.gazetteer.mentions(tokens)
    sides = tokens.address[mentions.token]
    entries = (mentions.entry[sides == side][[-side]] for side in (0, 1))
    assert low < reader.gazetteer.gaps_km(*entries)[0] < high


def test_the_gazetteer_knows_where_numbers_are_hyphenated(reader):
    places = ["Flushing, NY", "Honolulu", "Brooklyn, NY", "Leeds"]
    entries = reader.gazetteer.mentions(reader.tokenise(pa.array(places))).entry
    found = reader.gazetteer.traits_of(entries) & traits.HYPHENATING
    assert list(np.flatnonzero(found)) == [0, 1]


def test_a_town_that_its_state_lacks_is_not_taken_for_a_namesake(reader):
    tokens = reader.tokenise(pa.array(["Tacoma, VT", "Tacoma, WA"]))
    assert list(tokens.address[reader.gazetteer.mentions(tokens).token]) == [1]
