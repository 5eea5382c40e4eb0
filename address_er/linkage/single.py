"""A result that is one table, as those of `score`, `parse` and `generate` are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from address_er.engine import open_engine
from address_er.engine.locations import in_catalog
from address_er.engine.protocol import Engine, Frame, Source
from address_er.linkage.destination import Destination, Finished, as_dataframe, without_row
from address_er.linkage.settings import Options
from address_er.linkage.stamp import Stamp, claim


class SingleTable:
    def __init__(self, engine: Engine, to: Destination, command: str, like: object) -> None:
        self.engine, self.to = engine, to
        self.earlier: Source | None = None
        self._command, self._like = command, like

    def claim(self) -> None:
        """Refuse a destination that is not ours to replace, and open the result that it holds."""
        self.to.check([self._like])
        if out := self.to.delta:
            self.earlier = claim(self.engine, out, self._command, out)
            # Nothing else may lie inside a Delta table, so a scratch folder goes beside it.
            self.engine.work_near(out if in_catalog(out) else f"{out}.scratch")

    def deliver(
        self, frame: Frame, names: Sequence[str], counts: dict[str, Any], model: str = ""
    ) -> Finished:
        written = None
        if self.to.delta:
            stamp = Stamp(self._command, model=model, counts=counts)
            written = self.engine.commit(
                without_row(frame), names, self.to.delta, str(stamp), self.earlier
            )
            self.engine.sweep()
        self.to.write_file(self.engine, frame, names)
        return Finished(
            counts, partial(as_dataframe, self.engine, frame, names, self._like, written)
        )


@contextmanager
def single_table(command: str, source: object, options: Options) -> Iterator[SingleTable]:
    to = Destination.of(options.out)
    with open_engine(options.engine, source) as engine:
        yield SingleTable(engine, to, command, source)
