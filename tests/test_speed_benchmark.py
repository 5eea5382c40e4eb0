"""The benchmark's own logic. Nothing here is timed."""

import importlib
import sys
from pathlib import Path

import pytest


@pytest.fixture
def speed(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    # The benchmark drops this variable, and monkeypatch puts it back.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return importlib.import_module("speed")


def cells(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]


def test_chosen_rows_are_measured_and_other_targets_are_marked_as_not_run(speed, capsys):
    assert speed.main(["generate/python/small", "generate/faker/small", "--scale", "0.01"]) == 0
    rows = cells(capsys.readouterr().out)
    targets = {row[0]: row[-1] for row in rows if row and "/" in row[1]}
    assert targets.pop("generate/python/small") in {"yes", "no"}
    assert set(targets.values()) == {"not run"}
    assert ["generate/python/small", "200"] in [row[:2] for row in rows]


def test_a_target_is_a_ratio_of_rates_or_a_limit(speed):
    ours, other = speed.Measurement(300, 1.0, 2.0, 50), speed.Measurement(100, 2.0, 1.0, 100)
    verdicts = {
        (target.other, target.what): target.cells(ours, other)[3::2]
        for target in speed.targets(["link/splink/a"])
    }
    assert verdicts["link/ukam/a", "speed"] == ["6.00", "yes"]
    assert verdicts["link/ukam/a", "peak memory"] == ["0.50", "yes"]
    assert verdicts["score/boosting/real", "speed per CPU s"] == ["1.50", "no"]


def test_a_command_that_fails_gives_no_figure(speed):
    with pytest.raises(speed.RowError, match="no such table"):
        speed.measure([sys.executable, "-c", "exit('no such table')"], 1, reports=False)
