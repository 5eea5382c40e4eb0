"""Progress of long work: a bar on a terminal, plain lines in a log.

Both follow this package's log level, so a program that imports the package sees neither unless it
asks for INFO.
"""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeAlias

log = logging.getLogger(__name__)

# Often enough to tell a slow job from a stuck one, and seldom enough to keep a night's log short.
SECONDS_BETWEEN_LINES = 15.0
# A note may be dear: reading a loss makes the CPU wait for the GPU.
SECONDS_BETWEEN_NOTES = 1.0

Advance: TypeAlias = Callable[[int], object]
Note: TypeAlias = Callable[[], str]


@contextmanager
def progress(
    label: str, total: int | None = None, unit: str = "rows", note: Note | None = None
) -> Iterator[Advance]:
    """Give a function to call with the number of ``unit`` done since it was last called.

    ``note`` gives a few words to show beside the count. It is called only when they are shown.
    """
    if not log.isEnabledFor(logging.INFO):
        yield lambda count: None
    elif sys.stderr.isatty():
        with _bar(label, total, unit, note) as advance:
            yield advance
    else:
        lines = _Lines(label, total, unit, note)
        yield lines.advance
        lines.write()


@contextmanager
def _bar(label: str, total: int | None, unit: str, note: Note | None) -> Iterator[Advance]:
    from tqdm import tqdm

    noted = -SECONDS_BETWEEN_NOTES

    def advance(count: int) -> None:
        nonlocal noted
        if note and time.monotonic() - noted >= SECONDS_BETWEEN_NOTES:
            noted = time.monotonic()
            bar.set_postfix_str(note(), refresh=False)
        bar.update(count)

    with tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total >= 1000,
        leave=False,
    ) as bar:
        yield advance


class _Lines:
    def __init__(self, label: str, total: int | None, unit: str, note: Note | None) -> None:
        self.label, self.total, self.note = label, total, note
        self.of = unit if total is None else f"of {total:,} {unit}"
        self.done = 0
        self.started = self.written = time.monotonic()

    def advance(self, count: int) -> None:
        self.done += count
        if time.monotonic() - self.written >= SECONDS_BETWEEN_LINES:
            self.write()

    def write(self) -> None:
        self.written = time.monotonic()
        seconds = self.written - self.started
        parts = [f"{self.done:,} {self.of} in {seconds:.1f} s"]
        if self.total and 0 < self.done < self.total:
            parts.append(f"{timedelta(seconds=round(seconds * (self.total / self.done - 1)))} left")
        if self.note and self.done:
            parts.append(self.note())
        log.info("%s: %s", self.label, ", ".join(parts))
