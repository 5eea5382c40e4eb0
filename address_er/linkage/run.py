"""What `link` and `dedupe` are each given to decide from, and what they give back."""

from collections.abc import Mapping
from dataclasses import dataclass

from address_er.engine.protocol import Engine, Frame
from address_er.linkage.records import Records
from address_er.linkage.scores import PairScores
from address_er.linkage.settings import Settings


@dataclass(frozen=True)
class Run:
    engine: Engine
    settings: Settings
    number: int
    tables: list[Records]  # the records, and for `link` the reference
    texts: Frame
    scores: PairScores
    verdicts: Frame | None  # row_1, row_2, verdict
    previous: Frame | None  # the main table as the last run left it
    last_building: int


@dataclass(frozen=True)
class Outcome:
    main: Frame  # the records, with at least the main table's columns
    counts: Mapping[str, int]
    history: Frame | None = None
    last_building: int = 0
