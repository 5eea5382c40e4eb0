"""Results that earlier releases wrote. ``formats/N.zip`` is never rewritten."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable

import address_er
from address_er.engine.embedded import commit_delta, open_delta
from address_er.linkage.stamp import FORMAT_VERSION

SAMPLES = Path(__file__).with_name("formats")


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def sample(request, tmp_path):
    shutil.unpack_archive(SAMPLES / f"{request.param}.zip", tmp_path)
    return tmp_path


def test_a_stored_dedupe_keeps_its_ids_history_and_verdicts(sample, table, stored):
    before = stored(sample / "dedupe" / "buildings")
    rows = dict(zip(before.id, before.address, strict=True)) | {"z": "5 Fir Close, Derby"}
    after = address_er.dedupe(table(rows), out=sample / "dedupe")
    assert list(after.building_id) == [*before.building_id, 4]
    assert "verdict" in set(after.reason)
    assert list(stored(sample / "dedupe" / "history").event) == ["retired"]


def test_a_stored_link_is_updated(sample, table, stored):
    records, reference = table({"a": "12 Oak St, Leeds"}), table({"r2": "12 Oak Street, Leeds"})
    assert list(address_er.link(records, reference, out=sample / "link").reference_id) == ["r2"]
    assert list(stored(sample / "link" / "runs").run) == [1, 2]


def test_a_stored_score_is_updated(sample, stored):
    pairs = stored(sample / "score")[["address_1", "address_2"]]
    assert list(address_er.score(pairs, out=sample / "score").decision) == ["match"]


def test_a_newer_format_is_refused(sample, table):
    main = str(sample / "dedupe" / "buildings")
    present = open_delta(main)
    stamp = json.loads(present.stamp) | {"format_version": FORMAT_VERSION + 1}
    commit_delta(pa.table({"new": [1]}).to_reader(), main, json.dumps(stamp), present.version)
    with pytest.raises(address_er.InputError, match="Upgrade address-er"):
        address_er.dedupe(table({"a": "12 Oak St"}), out=sample / "dedupe")
    assert DeltaTable(main).version() == present.version + 1
