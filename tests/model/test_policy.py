"""The shipped model follows the matching policy, on examples that it was not trained on."""

from pathlib import Path

import pytest

from address_er import Matcher


def cases():
    kind = ""
    for line in Path(__file__).with_name("policy_cases.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            first, second, accepted, reason = map(str.strip, [*line.split("|"), ""][:4])
            yield pytest.param(first, second, accepted.split(), reason, id=f"{kind}: {second}")


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load()


@pytest.mark.parametrize(("first", "second", "accepted", "reason"), list(cases()))
def test_decision_and_reason(matcher, first, second, accepted, reason):
    verdict = matcher.compare(first, second)
    assert verdict.decision in accepted
    assert verdict.reason == (reason or verdict.reason)


@pytest.mark.parametrize(
    "second",
    [
        "Ferry Road, Goole, DN14 6RU",
        "118 Ferry Rd, Goole DN14 6RU",
        "Riverside Pharmacy, Ferry Road, Goole DN14 6RU",
    ],
)
def test_one_street_and_full_postcode_is_likely(matcher, second):
    assert matcher.compare("Ashgrove Surgery, Ferry Road, Goole DN14 6RU", second).probability > 0.5


@pytest.mark.parametrize(
    ("second", "decisions"),
    [
        ("Apt 4, 57 Osprey Lane, Tacoma, WA", "match match match match"),
        ("57 Osprey Ln, Tacoma WA", "review match match match"),
        ("57 Osprey Ln Apt 9, Tacoma WA", "different match match match"),
        ("63 Osprey Ln Apt 4, Tacoma WA", "different different match match"),
        ("57 Fawcett Ave Apt 4, Tacoma WA", "different different different match"),
        ("57 Osprey Ln Apt 4, Mobile AL", "different different different different"),
    ],
)
def test_each_level_asks_for_less(second, decisions):
    matchers = (Matcher.load(level=level) for level in ("unit", "building", "street", "town"))
    found = [m.compare("57 Osprey Ln Apt 4, Tacoma WA", second).decision for m in matchers]
    assert found == decisions.split()
