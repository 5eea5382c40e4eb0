import csv
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_er.text.normalise import TERMS, data_rows, normalise, spellings
from address_er.text.segment import FIELDS, segment, segment_arrow

with Path(__file__).with_name("segments.tsv").open(encoding="utf-8") as lines:
    CASES = list(csv.reader(lines, delimiter="\t"))[1:]

WORDS = st.sampled_from([*TERMS, "12", "3RD", "LIMA", "OH", "LS1 4AB", "90210", "UK", ",", "B"])


@pytest.mark.parametrize(("address", "fields"), CASES)
def test_an_address_is_split_into_its_fields(address, fields):
    assert segment(address) == dict(field.split("=") for field in fields.split("|"))


def test_there_are_150_terms_or_more_and_no_spelling_has_two():
    rows = data_rows("normalise_terms.tsv")
    counts = Counter(s for row in rows for s in spellings(row["term"], row["other_spellings"]))
    assert len(rows) >= 150
    assert max(counts.values()) == 1


def test_case_accents_and_delimiters_are_normalised_away():
    assert normalise("12 CAFÉ RD;; o'fallon\n") == normalise("12 Cafe Road, OFallon")


def test_a_column_has_14_fields_and_keeps_its_nulls():
    column = segment_arrow(pa.array(["1 Oak St", None, ""]))
    assert [field.name for field in column.type] == list(FIELDS)
    assert len(FIELDS) == 14
    assert column.field("StreetNumber")[0].as_py() == "1"
    assert column.is_null().to_pylist() == [False, True, False]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=40) | st.lists(WORDS, max_size=9).map(" ".join))
def test_any_text_gives_known_fields_with_values(text):
    fields = segment(text)
    assert fields.keys() <= set(FIELDS)
    assert all(value and value.isascii() for value in fields.values())
