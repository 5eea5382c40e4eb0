"""What every command shares: help, exit codes, progress and the summary."""

import argparse
import io
import json
import logging
import re
import subprocess
import sys
import time

import pytest

from address_er import progress
from address_er.cli import COMMANDS, console, main, options
from address_er.cli.summary import print_summary
from address_er.model.matcher import Thresholds

COUNTS = {"rows": 2000, "pairs_scored": 9, "decisions": {"match": 1500, "review": 500}}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([command, "--help"])
    assert stop.value.code == 0
    assert f"address-er {command} " in capsys.readouterr().out.split("examples:")[1]


def test_help_imports_no_heavy_library():
    script = """
import contextlib, sys
from address_er.cli import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
sys.exit(str({"duckdb", "pandas", "pyspark", "sklearn", "torch"} & set(sys.modules) or "light"))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b"light\n"


def test_a_users_mistake_exits_2_with_a_message_and_no_result(tmp_path, capsys):
    assert main(["report", str(tmp_path / "absent.csv")]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "absent.csv does not exist" in printed.err


def test_a_letter_that_the_output_cannot_encode_is_no_crash(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["compare", "12 Łąka Street, Leeds", "12 Laka St, Leeds"]) == 0
    assert b"Street" in sys.stdout.buffer.getvalue()


def test_the_summary_says_where_the_result_is_and_what_to_do_next(capsys):
    print_summary("link", "my matches.xlsx", COUNTS, as_json=False)
    printed = " ".join(capsys.readouterr().out.split())
    assert "2,000 records, written to my matches.xlsx match 1,500 75.0%" in printed
    assert "address-er review 'my matches.xlsx'" in printed
    print_summary("dedupe", "table:crm.out", COUNTS, as_json=False)
    printed = capsys.readouterr().out
    assert "written to the Delta table table:crm.out_buildings" in printed
    assert "address-er report table:crm.out --engine spark" in printed


def test_the_summary_as_json_is_one_object(capsys):
    print_summary("link", "out", COUNTS, as_json=True)
    assert json.loads(capsys.readouterr().out) == COUNTS


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "level", "bar", "lines"),
    [
        (Terminal, logging.INFO, True, False),
        (io.StringIO, logging.INFO, False, True),
        (Terminal, logging.WARNING, False, False),
    ],
)
def test_progress_suits_where_it_is_shown(stream, level, bar, lines, monkeypatch, caplog):
    monkeypatch.setattr(sys, "stderr", stream())
    shown = progress.progress("scoring", 8, "pairs", note=lambda: "loss 0.5")
    with caplog.at_level(level, "address_er"), shown as advance:
        time.sleep(0.11)  # The bar is redrawn ten times a second.
        advance(2)
    assert bool(re.search(r"\rscoring.*2/8.*loss 0.5", sys.stderr.getvalue())) == bar
    assert bool(re.search(r"scoring: 2 of 8 pairs .* left, loss 0.5", caplog.text)) == lines


@pytest.mark.parametrize(
    ("stream", "sign"),
    [(Terminal, r"\rlink 00:00"), (io.StringIO, r"\d\d:\d\d:\d\d link: still working")],
)
def test_a_silent_stage_shows_signs_of_life(stream, sign, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(console, "SECONDS_BETWEEN_LINES", 0.01)
    with console.showing_progress("link"):
        print("the result")
        logging.getLogger("address_er.stage").info("a line")
        time.sleep(0.3)
    assert re.search(sign, sys.stderr.getvalue())
    assert "a line\n" in sys.stderr.getvalue()
    assert capsys.readouterr().out == "the result\n"


@pytest.mark.parametrize("text", ["0.9", "0.9,0.1", "low,high", "0,2", "nan,1"])
def test_thresholds_are_two_rising_probabilities(text, capsys):
    parser = argparse.ArgumentParser()
    options.add_thresholds(parser)
    assert parser.parse_args(["--thresholds", "0.2,0.8"]).thresholds == Thresholds(0.8, 0.2)
    with pytest.raises(SystemExit):
        parser.parse_args(["--thresholds", text])
    assert "as in 0.1,0.9" in capsys.readouterr().err
