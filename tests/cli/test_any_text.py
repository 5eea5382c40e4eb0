"""No text crashes a command, and it never matters which address comes first."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from address_er.model.matcher import Matcher

WORDS = st.sampled_from(["12", "12A", "1/2", "Oak", "St", "N", "Flat", ",", "-", "LS1 4AB", "="])
TEXT = st.text(max_size=30) | st.lists(WORDS | st.text(max_size=4), max_size=9).map(" ".join)
SEEDED = settings(suppress_health_check=list(HealthCheck))


@settings(SEEDED, max_examples=20)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=25, max_size=25))
def test_any_two_texts_score_alike_in_either_order(pairs):
    left, right = zip(*pairs, strict=True)
    matcher = Matcher.load()
    forward, backward = matcher.score(left, right), matcher.score(right, left)
    expected = pytest.approx(list(backward["probability"]), abs=1e-4, nan_ok=True)
    assert list(forward["probability"]) == expected
    assert forward[["decision", "reason"]].equals(backward[["decision", "reason"]])


@settings(SEEDED, max_examples=3, phases=[Phase.generate])  # Shrinking whole runs takes minutes.
@given(st.lists(TEXT, min_size=80, max_size=80))
def test_any_text_goes_through_a_run_its_report_and_its_review(desk, addresses):
    desk.write("in.csv", ["id", "address"], *enumerate(addresses))
    desk.run("dedupe", "in.csv", "--out", "out.xlsx", "--thresholds", "0,1")
    found = [(row["address"] or "").strip() for row in desk.read("out.xlsx")]
    assert found == [address.strip() for address in addresses]
    desk.run("report", "out.xlsx")
    desk.run("review", "out.xlsx", "--out", "review.xlsx")
