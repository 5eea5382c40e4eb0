"""The report, as a real browser shows it."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from address_er.evaluate.report import figures
from address_er.evaluate.report.differences import marked

HEADER = ["id", "address", "reference_id", "reference_address", "probability", "decision", "reason"]
MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> {{ 7 * 7 }}"
LINKS = [
    ["1", "12 Oak St", "a", "12 Oak Street", "0.99", "match", "same_number_and_street"],
    ["2", "12 OAK ST", "a", "12 Oak Street", "1", "match", "same_number_and_street"],
    ["3", "73 Café Rd", "b", "73A Café Road", "0.52", "review", "letter_differs"],
    ["4", MARKUP, "c", "4 Elm Ave", "0.3", "review", "too_vague"],
    ["5", "9 Hill Rd", "", "", "0", "different", "no_candidate"],
    ["6", "N/A", "", "", "", "unusable", "placeholder"],
]


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium or Chrome, on the PATH or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def show(browser, desk):
    """Opens a result's report, which must load nothing else and raise no error."""
    page = browser.new_page(offline=True)
    loaded, errors = [], []
    page.on("request", lambda request: loaded.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_report(*arguments):
        page.goto(Path(desk.run("report", *arguments)["out"]).resolve().as_uri())
        return page

    yield open_report
    page.close()
    assert (len(loaded), errors) == (1, [])


def rows(page, section):
    return [
        " ".join(row.split())
        for row in page.locator(f"{section} tbody tr:visible").all_inner_texts()
    ]


def test_a_one_file_result_is_drawn_and_can_be_searched(desk, show):
    page = show(desk.write("links.csv", HEADER, *LINKS))
    assert page.locator(".tile b").all_inner_texts() == ["2", "2", "1", "1"]
    bins = page.locator(".bin span").all_text_contents()
    assert {at: bin for at, bin in enumerate(bins) if bin} == {0: "1", 6: "1", 10: "1", 19: "2"}
    assert rows(page, "#reasons .match") == ["same_number_and_street 2"]
    assert rows(page, "#groups") == ["12 Oak Street a 2"]
    assert page.locator("#runs").count() == 0

    assert len(rows(page, "#pairs")) == 2
    page.get_by_role("searchbox").fill("LETTER cafe")
    assert rows(page, "#pairs") == ["73 Café Rd 3 73A Café Road b 0.52 letter_differs"]
    assert page.locator("#pairs td mark:visible").all_inner_texts() == ["73", "73A"]


def test_markup_in_an_address_stays_text(desk, show):
    page = show(desk.write("links.csv", HEADER, *LINKS))
    assert MARKUP in rows(page, "#pairs")[1]
    assert page.locator("img").count() == 0


def test_a_sample_of_the_pairs_says_that_it_is_one(desk, show, monkeypatch):
    monkeypatch.setattr(figures, "MAX_PAIRS", 1)
    page = show(desk.write("links.csv", HEADER, *LINKS))
    assert "sample: the 1 likeliest matches of 2" in page.inner_text("#pairs")
    assert len(rows(page, "#pairs")) == 1


def test_a_delta_result_shows_its_runs(desk, show):
    twice = [["1", "12 Oak St, Leeds"], ["2", "12 Oak Street, Leeds"]]
    desk.run("dedupe", desk.write("in.csv", ["id", "address"], *twice), "--out", "out")
    desk.run("dedupe", desk.write("in.csv", ["id", "address"], *twice, ["3", ""]), "--out", "out")
    page = show("out")
    counts = [row.split()[3:] for row in rows(page, "#runs")]
    assert counts == [["2", "0", "0", "0", "2"], ["2", "0", "0", "1", "1"]]
    assert rows(page, "#groups")[0].endswith(" 2")


def test_scored_pairs_are_drawn_under_their_own_column_names(desk, show):
    desk.write("pairs.csv", ["old", "new"], ["73 Elm Rd, York", "73A Elm Rd, York"])
    names = ("--left", "old", "--right", "new")
    desk.run("score", "pairs.csv", "--out", "scored.xlsx", *names)
    assert rows(show("scored.xlsx", *names), "#pairs")[0].startswith("73 Elm Rd, York row 1 73A")


def test_an_empty_result_has_a_report(desk, show):
    assert show(desk.write("links.csv", HEADER)).locator(".tile b").all_inner_texts() == ["0"] * 4


def test_only_an_earlier_report_is_overwritten(desk):
    desk.write("links.csv", HEADER, *LINKS)
    assert desk.run("report", "links.csv") == desk.run("report", "links.csv")
    Path("mine.html").write_text("<p>mine")
    assert "not an earlier report" in desk.refusal("report", "links.csv", "--out", "mine.html")
    assert "ends in .html" in desk.refusal("report", "links.csv", "--out", "links.csv")


def test_a_table_that_is_no_result_is_refused(desk):
    assert "is not a result" in desk.refusal("report", "customers.csv")
    desk.write("edited.csv", HEADER, *LINKS, ["Total", "6", "", "", "", "", ""])
    assert "in 1 of its rows the decision" in desk.refusal("report", "edited.csv")


@pytest.mark.parametrize(
    ("address", "other", "differing"),
    [
        ("12 N. Oak Rd", "12 north OAK Road, York", []),
        ("12 Mill Road", "12 Hill Road", ["Mill"]),
        ("2, 2 Oak St", "2 Oak St", ["2"]),
        ("東京 1", "大阪 1", ["東京"]),
    ],
)
def test_the_marked_words_are_those_that_the_other_lacks(address, other, differing):
    pieces = marked(address, other)
    assert "".join(piece for piece, _ in pieces) == address
    assert [piece for piece, differs in pieces if differs] == differing
