"""Runs that fail, are killed, or meet another."""

import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
from deltalake import DeltaTable

import address_er
from address_er.engine.duck import EmbeddedEngine

OLD = {"a": "12 Oak Street, Leeds", "b": "12 Oak St, Leeds", "c": "3 Elm Road, York"}
NEW = {"a": OLD["a"], "b": OLD["b"], "d": "8 Ash Lane, Bath"}
OTHER = OLD | {"e": "5 Fir Close, Derby"}
WRITES = ["texts", "pairs", "verdicts", "history", "runs", "buildings"]

KILLED_WHILE_WRITING = """
import os, signal, sys
from address_er.cli import main
from address_er.engine import duck

def commit_delta(reader, location, *rest, commit=duck.commit_delta):
    if location.endswith("buildings"):
        os.kill(os.getpid(), signal.SIGKILL)
    commit(reader, location, *rest)

duck.commit_delta = commit_delta
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def results(table, tmp_path_factory):
    """An old result, what an unbroken run makes of it, and that run's verdicts."""
    folder = tmp_path_factory.mktemp("results")
    verdict = {"id_1": "a", "address_1": OLD["a"], "id_2": "b", "address_2": OLD["b"]}
    for said in ("match", "different"):
        pd.DataFrame([verdict]).assign(verdict=said).to_csv(folder / f"{said}.csv", index=False)
    address_er.dedupe(table(OLD), out=folder / "old", overrides=folder / "match.csv")
    shutil.copytree(folder / "old", folder / "new")
    address_er.dedupe(table(NEW), out=folder / "new")
    return folder


@pytest.fixture
def out(results, tmp_path):
    return shutil.copytree(results / "old", tmp_path / "out")


@pytest.fixture
def before_writing(monkeypatch):
    """Have something happen once, just before a table is written."""

    def arrange(name, happen, times_before=0):
        commit, earlier = EmbeddedEngine.commit, iter(range(times_before))

        def interrupted(self, frame, names, location, *rest):
            if location.endswith(name) and next(earlier, None) is None:
                monkeypatch.undo()
                happen()
            return commit(self, frame, names, location, *rest)

        monkeypatch.setattr(EmbeddedEngine, "commit", interrupted)

    return arrange


def fill_the_disk():
    raise OSError("No space left on device")


def vacuum(out):
    for folder in out.glob("[a-z]*"):
        DeltaTable(folder).vacuum(0, dry_run=False, enforce_retention_duration=False)


@pytest.mark.parametrize("name", WRITES)
def test_whichever_write_fails_the_run_did_not_happen(
    results, out, table, stored, before_writing, name
):
    for _ in range(2):
        before_writing(name, fill_the_disk)
        with pytest.raises(OSError, match="No space"):
            address_er.dedupe(table(OTHER), out=out, overrides=results / "different.csv")
        vacuum(out)
    pd.testing.assert_frame_equal(stored(out / "buildings"), stored(results / "old" / "buildings"))

    address_er.dedupe(table(NEW), out=out)
    for same in ("buildings", "history", "verdicts", "pairs"):
        pd.testing.assert_frame_equal(stored(out / same), stored(results / "new" / same))
    assert list(stored(out / "runs").run) == [1, 2]


def test_a_run_that_fails_after_its_main_table_has_happened(
    results, out, table, stored, before_writing
):
    before_writing("verdicts", fill_the_disk, times_before=1)
    with pytest.raises(OSError, match="No space"):
        address_er.dedupe(table(OLD), out=out, overrides=results / "different.csv")
    vacuum(out)
    assert address_er.dedupe(table(OLD), out=out).building_id.is_unique
    verdicts = pd.read_csv(results / "different.csv")
    pd.testing.assert_frame_equal(stored(out / "verdicts"), verdicts)


def test_a_killed_first_run_blocks_nothing(table, stored, tmp_path):
    table(OTHER).to_csv(tmp_path / "rows.csv", index=False)
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, "dedupe", "rows.csv", "--out", "out"]
    assert subprocess.run(command, cwd=tmp_path).returncode == -signal.SIGKILL
    assert list(address_er.dedupe(table(OLD), out=tmp_path / "out").building_id) == [1, 1, 2]
    assert list(stored(tmp_path / "out" / "runs").rows) == [3]


@pytest.mark.parametrize("name", WRITES)
def test_of_two_runs_at_once_one_loses_and_nothing_is_mixed(
    results, out, table, stored, before_writing, name
):
    before_writing(name, lambda: address_er.dedupe(table(NEW), out=out))
    with pytest.raises(address_er.ConflictError, match="Another run") as lost:
        address_er.dedupe(table(OTHER), out=out, overrides=results / "different.csv")
    assert lost.value.exit_code == 3
    for same in ("buildings", "history", "verdicts", "pairs"):
        pd.testing.assert_frame_equal(stored(out / same), stored(results / "new" / same))
    assert list(stored(out / "runs").rows) == [3, 3]
