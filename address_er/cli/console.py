"""What a command shows on standard error while it runs: the log, and a sign of life."""

import io
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from threading import Event, Thread

log = logging.getLogger("address_er")

# Joins and Spark's stages have no count to show, and may take minutes.
SECONDS_BETWEEN_TICKS = 1.0
SECONDS_BETWEEN_LINES = 60.0


@contextmanager
def showing_progress(command: str) -> Iterator[None]:
    """A bare log above a running clock on a terminal; lines with the time anywhere else."""
    level = log.level
    log.setLevel(logging.INFO)
    try:
        with (_terminal if sys.stderr.isatty() else _scheduler)(command):
            yield
    finally:
        log.setLevel(level)


@contextmanager
def _terminal(command: str) -> Iterator[None]:
    from tqdm import tqdm
    from tqdm.contrib import DummyTqdmFile

    # The result waits until the clock is gone, or the two would share a line.
    result = io.StringIO()
    try:
        with (
            redirect_stdout(result),
            tqdm(desc=command, bar_format="{desc} {elapsed}", leave=False) as clock,
            _logging_to(logging.StreamHandler(DummyTqdmFile(sys.stderr))),
            _every(SECONDS_BETWEEN_TICKS, clock.refresh),
        ):
            yield
    finally:
        print(result.getvalue(), end="")


@contextmanager
def _scheduler(command: str) -> Iterator[None]:
    started = time.monotonic()

    def still_working() -> None:
        log.info("%s: still working after %.0f min", command, (time.monotonic() - started) / 60)

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    with _logging_to(handler), _every(SECONDS_BETWEEN_LINES, still_working):
        yield


@contextmanager
def _logging_to(handler: logging.Handler) -> Iterator[None]:
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def _every(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    ended = Event()

    def repeat() -> None:
        while not ended.wait(seconds):
            action()

    thread = Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
