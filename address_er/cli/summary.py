"""What a table job prints when it ends: the counts, where they are and what to do next."""

import json
import shlex
from collections.abc import Mapping
from typing import Any

from address_er.engine.locations import in_catalog, is_path, member


def print_summary(command: str, out: str, counts: Mapping[str, Any], *, as_json: bool) -> None:
    """Print ``counts``, which has at least ``rows``, ``pairs_scored`` and ``decisions``."""
    print(json.dumps(dict(counts), default=str) if as_json else _in_words(command, out, counts))


def _in_words(command: str, out: str, counts: Mapping[str, Any]) -> str:
    rows, decisions = counts["rows"], counts["decisions"]
    heading = f"{rows:,} {'pairs' if command == 'score' else 'records'}"
    if "buildings" in counts:
        heading += f" in {counts['buildings']:,} buildings"
    lines = [f"{heading}, written to {_main_table(command, out)}"]
    for decision, count in decisions.items():
        lines.append(f"  {decision:<10}{count:>12,}{count / max(rows, 1):>8.1%}")
    result = shlex.quote(out) + ("" if is_path(out) else " --engine spark")
    lines += ["", "To see how it went:", f"  address-er report {result}"]
    if decisions.get("review") and command != "score":
        lines += [
            "To settle the doubtful pairs:",
            f"  address-er review {result} --out review.xlsx",
        ]
    return "\n".join(lines)


def _main_table(command: str, out: str) -> str:
    from address_er.engine.files import is_file_out
    from address_er.linkage.store import MAIN

    if is_file_out(out) and not in_catalog(out):
        return out
    return f"the Delta table {member(out.rstrip('/'), MAIN[command]) if command in MAIN else out}"
