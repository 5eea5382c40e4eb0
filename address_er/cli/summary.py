"""What a table job prints when it ends: the counts, where they are and what to do next."""

import json
import shlex
from collections.abc import Mapping
from typing import Any

DECISIONS = ("match", "review", "different", "unusable")


def print_summary(command: str, out: str, counts: Mapping[str, Any], *, as_json: bool) -> None:
    """Print ``counts``, which has at least ``rows``, ``pairs_scored`` and ``decisions``."""
    print(json.dumps(dict(counts), default=str) if as_json else _in_words(command, out, counts))


def _in_words(command: str, out: str, counts: Mapping[str, Any]) -> str:
    rows, decisions = counts["rows"], counts["decisions"]
    heading = f"{rows:,} {'pairs' if command == 'score' else 'records'}"
    if "buildings" in counts:
        heading += f" in {counts['buildings']:,} buildings"
    lines = [f"{heading}, written to {out}"]
    for decision in DECISIONS:
        count = decisions.get(decision, 0)
        lines.append(f"  {decision:<10}{count:>12,}{count / max(rows, 1):>8.1%}")
    result = shlex.quote(out)
    lines += ["", "To see how it went:", f"  address-er report {result}"]
    if decisions.get("review") and command != "score":
        lines += [
            "To settle the doubtful pairs:",
            f"  address-er review {result} --out review.xlsx",
        ]
    return "\n".join(lines)
