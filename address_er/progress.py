"""Progress of long work: a bar on a terminal, plain lines in a log.

Both follow this package's log level, so a program that imports the package sees neither unless it
asks for INFO.
"""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

# Often enough to tell a slow job from a stuck one, and seldom enough to keep a night's log short.
SECONDS_BETWEEN_LINES = 15.0
# Work that ends sooner than this needs no bar.
SECONDS_BEFORE_BAR = 0.5


@contextmanager
def progress(
    label: str, total: int | None = None, unit: str = "rows"
) -> Iterator[Callable[[int], object]]:
    """Give a function to call with the number of ``unit`` done since it was last called."""
    if not log.isEnabledFor(logging.INFO):
        yield lambda count: None
    elif sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(
            desc=label,
            total=total,
            unit=f" {unit}",
            unit_scale=total is None or total >= 1000,
            delay=SECONDS_BEFORE_BAR,
            leave=False,
        ) as bar:
            yield bar.update
    else:
        lines = _Lines(label, total, unit)
        yield lines.advance
        lines.write()


class _Lines:
    def __init__(self, label: str, total: int | None, unit: str) -> None:
        self.label = label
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
        log.info("%s: %s %s in %.1f s", self.label, f"{self.done:,}", self.of, seconds)
