"""Run one command, and measure it with every process that it starts."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

# Looking at the process tree takes about 2 ms.
SECONDS_BETWEEN_LOOKS = 0.2
MIB = 2**20


class RowError(Exception):
    """A measured command failed."""


@dataclass(frozen=True)
class Measurement:
    items: int
    wall: float
    cpu: float
    peak_mib: float


def measure(command: Sequence[str | Path], items: int, *, reports: bool) -> Measurement:
    """Measure the whole command or, if it `reports`, take the times that it prints.

    Such a command prints lines of JSON with `wall_s` and `cpu_s`, which are added up, and
    perhaps `pairs` or `items`, and `peak_mib`.
    """
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        watcher = _Watcher(process.pid)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        watcher.finished.set()
        watcher.join()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RowError(errors.read()[-2000:])
        # The kernel's figures are exact, but leave out a JVM, for which nobody waits.
        cpu = max(usage.ru_utime + usage.ru_stime, sum(watcher.cpu.values()))
        whole = Measurement(items, wall, cpu, max(usage.ru_maxrss * 1024, watcher.peak) / MIB)
        return _reported(output.read(), whole) if reports else whole


def children_cpu_seconds() -> float:
    """The CPU time so far of all that this process has started."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _reported(output: str, whole: Measurement) -> Measurement:
    lines = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    if not lines or any("error" in line for line in lines):
        raise RowError(output[-2000:])
    return replace(
        whole,
        items=sum(line.get("items", line.get("pairs", 0)) for line in lines) or whole.items,
        wall=sum(line["wall_s"] for line in lines),
        cpu=sum(line["cpu_s"] for line in lines),
        peak_mib=max(line.get("peak_mib", whole.peak_mib) for line in lines),
    )


class _Watcher(threading.Thread):
    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.root = psutil.Process(pid)
        self.finished = threading.Event()
        self.cpu: dict[int, float] = {}
        self.peak = 0

    def run(self) -> None:
        while not self.finished.wait(SECONDS_BETWEEN_LOOKS):
            # A process that ends during a look costs only that look.
            with suppress(psutil.NoSuchProcess):
                tree = [self.root, *self.root.children(recursive=True)]
                self.cpu.update({process.pid: sum(process.cpu_times()[:2]) for process in tree})
                self.peak = max(self.peak, sum(process.memory_info().rss for process in tree))
