import pandas as pd
import pytest

import address_er

ROWS = {
    "denver": "77 Walnut Street, Denver, CO 80205",
    "boston": "77 Walnut Street, Boston, MA 02108",
    "vague": "77 Walnut Street",
    "oak": "12 Oak Street, Leeds",
    "oak too": "12 Oak St, Leeds",
    "oak copy": "12 Oak St, Leeds",
    "mill": "The Old Mill, Otley",
}
REFERENCE = ("denver", "boston", "oak")


@pytest.fixture
def verdicts(tmp_path):
    def write(*said):
        rows = [
            (a, ROWS[a].replace(" ", "\N{NO-BREAK SPACE}"), b, ROWS[b], verdict)
            for a, verdict, b in said
        ]
        columns = ["id_1", "address_1", "id_2", "address_2", "verdict"]
        pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "review.csv", index=False)
        return tmp_path / "review.csv"

    return write


@pytest.fixture
def link(table, tmp_path):
    def run(changes=(), **options):
        records = {key: ROWS[key] for key in ROWS if key not in REFERENCE} | dict(changes)
        reference = table({key: ROWS[key] for key in REFERENCE})
        matches = address_er.link(table(records), reference, out=tmp_path / "out", **options)
        return matches.set_index("id")[["reference_id", "decision"]].fillna("").apply(tuple, axis=1)

    return run


def test_link_obeys_verdicts_until_an_address_changes(link, verdicts):
    said = verdicts(("mill", "match", "oak"), ("oak too", "different", "oak"))
    link(overrides=said)
    later = link({"new": "3 Elm Road"})
    assert later["mill"] == later["oak copy"] == ("oak", "match")
    assert later["oak too"] == ("", "different")
    assert link({"mill": "The New Mill, Otley"})["mill"] == ("", "different")


def test_refusing_one_rival_leaves_the_other(link, verdicts):
    assert link()["vague"] == ("boston", "review")
    assert link(overrides=verdicts(("vague", "different", "boston")))["vague"] == (
        "denver",
        "match",
    )


def test_a_new_verdict_replaces_a_stored_one(link, verdicts):
    link(overrides=verdicts(("vague", "match", "denver")))
    assert link(overrides=verdicts(("vague", "different", "denver")))["vague"] == (
        "boston",
        "match",
    )


def test_one_record_cannot_match_two_references(link, verdicts):
    link(overrides=verdicts(("vague", "match", "denver")))
    assert link(overrides=verdicts(("vague", "match", "boston")))["vague"] == ("boston", "match")
    assert link(overrides=verdicts(("vague", "match", "denver")))["vague"] == ("denver", "match")
    with pytest.raises(address_er.InputError, match=r"'vague'.*'boston' and 'denver'"):
        link(overrides=verdicts(("vague", "match", "denver"), ("vague", "match", "boston")))


def test_dedupe_keeps_must_links_and_cannot_links(table, groups, verdicts, tmp_path):
    said = verdicts(("vague", "match", "boston"), ("oak too", "different", "oak"))
    address_er.dedupe(table(ROWS), out=tmp_path / "out", overrides=said)
    later = address_er.dedupe(table(ROWS | {"new": "3 Elm Road"}), out=tmp_path / "out")
    assert {frozenset({"vague", "boston"}), frozenset({"denver"})} <= groups(later)
    assert not any({"oak", "oak too"} <= group for group in groups(later))
    settled = later.set_index("id").loc[["vague", "oak"]]
    assert "review" not in set(settled.decision)


def test_verdicts_that_contradict_each_other_are_named(table, verdicts):
    said = verdicts(
        ("vague", "match", "boston"),
        ("vague", "match", "denver"),
        ("boston", "different", "denver"),
    )
    with pytest.raises(address_er.InputError, match="'boston' and 'denver' are 'different'"):
        address_er.dedupe(table(ROWS), overrides=said)
