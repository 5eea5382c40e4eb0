"""Figures as tables that read well in a terminal and in Markdown."""

from collections.abc import Mapping, Sequence
from typing import Any

MEASURES = ("precision", "recall", "accuracy")


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first row is its heading, with figures aligned on the right."""
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(
        f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |"
        for row in [rows[0], rule, *rows[1:]]
    )


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def overall_table(figures: Mapping[str, Mapping[str, Any]]) -> str:
    """A row for each method."""
    rows = [
        [name, *(share(own[measure]) for measure in MEASURES), f"{own['seconds']:.2f}"]
        for name, own in figures.items()
    ]
    return markdown([["method", *MEASURES, "seconds"], *rows])


def kinds_table(by_kind: Mapping[str, Mapping[str, Any]]) -> str:
    """A row for each kind of pair, for one method."""
    rows = [
        [kind, f"{own['pairs']:,}", *(share(own[measure]) for measure in MEASURES)]
        for kind, own in by_kind.items()
    ]
    return markdown([["kind", "pairs", *MEASURES], *rows])
