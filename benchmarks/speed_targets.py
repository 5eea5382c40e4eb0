"""The speed targets. Each is a ratio between two rows of one run."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from speed_measure import Measurement

Ratio = Callable[[Measurement, Measurement], float]


@dataclass(frozen=True)
class Target:
    ours: str
    other: str
    what: str
    ratio: Ratio
    bound: float
    at_most: bool = False

    def cells(self, ours: Measurement | None, other: Measurement | None) -> list[str]:
        wanted = f"{self.bound:g} or {'less' if self.at_most else 'more'}"
        if ours is None or other is None:
            return [self.ours, self.other, self.what, "-", wanted, "not run"]
        ratio = self.ratio(ours, other)
        is_met = ratio <= self.bound if self.at_most else ratio >= self.bound
        return [self.ours, self.other, self.what, f"{ratio:.2f}", wanted, "yes" if is_met else "no"]


def per_cpu_second(ours: Measurement, other: Measurement) -> float:
    return (ours.items / ours.cpu) / (other.items / other.cpu)


def per_second(ours: Measurement, other: Measurement) -> float:
    return (ours.items / ours.wall) / (other.items / other.wall)


def per_core(ours: Measurement, one_thread: Measurement) -> float:
    return per_second(ours, one_thread) / len(os.sched_getaffinity(0))


def wall_time(ours: Measurement, other: Measurement) -> float:
    return ours.wall / other.wall


def memory(ours: Measurement, other: Measurement) -> float:
    return ours.peak_mib / other.peak_mib


def targets(row_names: Iterable[str]) -> Iterator[Target]:
    for command in ("help/command/one", "compare/command/one"):
        yield Target(command, "start/imports/-", "wall time", wall_time, 1.5, at_most=True)
    yield Target("parse/python/real", "parse/usaddress/real", "speed", per_second, 5)
    yield Target("score/python/real", "score/boosting/real", "speed per CPU s", per_cpu_second, 2)
    yield Target("generate/python/small", "generate/faker/small", "speed", per_second, 3)
    for splink in (name for name in row_names if name.startswith("link/splink/")):
        ours, ukam = (splink.replace("/splink/", other) for other in ("/command/", "/ukam/"))
        yield Target(ours, ukam, "speed", per_second, 5)
        yield Target(ours, splink, "speed", per_second, 2)
        yield Target(ours, ukam, "peak memory", memory, 1, at_most=True)
    yield Target("link/command/large", "link/ukam/large", "speed", per_second, 5)
    yield Target(
        "score/spark-sql/huge", "score/python-one-thread/large", "speed per core", per_core, 0.7
    )
    yield Target("link/spark/huge", "link/command/huge", "wall time", wall_time, 2, at_most=True)
