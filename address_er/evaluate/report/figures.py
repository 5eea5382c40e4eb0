"""The numbers on the page. The engine reduces the result, so their size never grows with it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import narwhals as nw

from address_er.engine.protocol import Frame, collect, count
from address_er.evaluate.result import Result
from address_er.policy import DECISIONS

BINS = 20
MAX_GROUPS = 10
MAX_RUNS = 30
# A browser draws and searches this many at once; `address-er review` exports them all.
MAX_PAIRS = 2000

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Figures:
    rows: int
    decisions: dict[str, int]
    # For each twentieth of the range of probability, the count of each decision.
    histogram: list[Counter[str]]
    # For each decision, its reasons with their counts, the commonest first.
    reasons: dict[str, list[tuple[str, int]]]
    groups: Rows
    runs: Rows
    all_runs: int
    pairs: Rows
    all_pairs: int

    @property
    def tallest_bin(self) -> int:
        return max(counts.total() for counts in self.histogram)


def gather(result: Result) -> Figures:
    binned = result.rows.with_columns(bin=(nw.col("probability") * BINS).floor())
    cells = collect(binned.group_by("decision", "reason", "bin").agg(rows=nw.len()))
    decisions: Counter[str] = Counter()
    reasons: defaultdict[str, Counter[str]] = defaultdict(Counter)
    histogram: list[Counter[str]] = [Counter() for _ in range(BINS)]
    for cell in cells:
        decisions[cell["decision"]] += cell["rows"]
        reasons[cell["decision"]][cell["reason"] or ""] += cell["rows"]
        if cell["bin"] is not None:
            histogram[min(max(int(cell["bin"]), 0), BINS - 1)][cell["decision"]] += cell["rows"]
    pairs = result.doubtful_pairs()
    runs = result.runs
    return Figures(
        rows=decisions.total(),
        decisions={decision: decisions[decision] for decision in DECISIONS},
        histogram=histogram,
        reasons={decision: _commonest_first(reasons[decision]) for decision in DECISIONS},
        groups=_largest_groups(result),
        runs=[] if runs is None else _first(result, _latest_first(runs), MAX_RUNS)[::-1],
        all_runs=0 if runs is None else count(runs),
        pairs=_first(result, pairs, MAX_PAIRS),
        all_pairs=count(pairs),
    )


def _commonest_first(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _largest_groups(result: Result) -> Rows:
    groups = result.groups()
    if groups is None:
        return []
    shared = groups.filter(nw.col("records") > 1)
    return _first(result, shared.sort("records", "group", descending=[True, False]), MAX_GROUPS)


def _latest_first(runs: Frame) -> Frame:
    shown = runs.select("run", "finished_at", "rows", *DECISIONS, "changed_rows")
    return shown.sort("run", descending=True)


def _first(result: Result, frame: Frame, rows: int) -> Rows:
    return list(result.fetch(frame.head(rows)).read_all().to_pylist())
