"""A run's row in ``OUT/runs``."""

import json
from dataclasses import asdict
from datetime import UTC, datetime

import pyarrow as pa

from address_er.linkage.records import Records
from address_er.linkage.settings import Settings
from address_er.linkage.stamp import Stamp
from address_er.model.matcher import Matcher
from address_er.policy import DECISIONS

_COUNTS = ("rows", "reference_rows", "pairs_scored", *DECISIONS, "buildings", "changed_rows")
RUNS = pa.schema(
    [
        ("run", pa.int64()),
        *((name, pa.string()) for name in ("command", "engine")),
        *((name, pa.timestamp("us", "UTC")) for name in ("started_at", "finished_at")),
        *((name, pa.int64()) for name in (*_COUNTS, "capped_keys", "capped_checks")),
        *((name, pa.string()) for name in ("model", "settings", "inputs")),
        ("format_version", pa.int64()),
    ]
)


def run_row(
    stamp: Stamp,
    engine: str,
    started: datetime,
    tables: list[Records],
    matcher: Matcher,
    settings: Settings,
) -> pa.Table:
    used = {**asdict(settings), "level": matcher.level, "thresholds": asdict(matcher.thresholds)}
    inputs = [
        {"table": table.source.name, "version": table.source.version, **asdict(table.columns)}
        for table in tables
    ]
    row = {
        **stamp.counts,
        **stamp.counts["decisions"],
        "command": stamp.command,
        "engine": engine,
        "started_at": started,
        "finished_at": datetime.now(UTC),
        "model": matcher.fingerprint,
        "settings": json.dumps(used),
        "inputs": json.dumps(inputs),
        "format_version": stamp.format_version,
    }
    return pa.Table.from_pylist([row], RUNS)
