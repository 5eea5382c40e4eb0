"""A Delta result: several tables that change as one.

The main table is written last, and its commit decides whether a run happened. Every table carries
the stamp of the run that wrote it, so what an unfinished run left behind can be told and ignored.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import narwhals as nw

from address_er.engine.locations import member
from address_er.engine.protocol import Engine, Frame, Source, collect
from address_er.errors import ConflictError
from address_er.linkage.frames import union
from address_er.linkage.stamp import Stamp, check_free_folder, claim, stamp_of

MAIN = {"link": "matches", "dedupe": "buildings"}
# What these hold is true of its text and model whichever run wrote it.
CACHES = ("texts", "pairs")
# Runs only add to these.
LOGS = ("history", "runs")
# Nothing could rebuild these, and older versions may be vacuumed. So until a run has happened, its
# verdicts stand beside the earlier ones, and one more column has the token of each row's run.
VERDICTS, TOKEN = "verdicts", "token"
# In the order of writing. Two runs that start together collide at the first, before any harm.
SIDE_TABLES = (*CACHES, VERDICTS, *LOGS)


class Store:
    """The result as it was when this run began, and as this run has written it since."""

    def __init__(self, engine: Engine, out: str, command: str) -> None:
        self._engine = engine
        self._out = out
        self._command = command
        self.main = claim(engine, member(out, MAIN[command]), command, out)
        self.last = stamp_of(self.main) if self.main else None
        found = {name: claim(engine, member(out, name), command, out) for name in SIDE_TABLES}
        self._tables = {name: table for name, table in found.items() if table}
        if not self._tables and not self.main:
            check_free_folder(engine, out, [MAIN[command], *SIDE_TABLES])
        self.runs = self.read("runs")
        done = None if self.runs is None else collect(self.runs.select(nw.col("run").max()))[0]
        self.run: int = max(done["run"] if done else 0, self.last.run if self.last else 0) + 1

    def cached(self, name: str, model: str) -> Frame | None:
        table = self._tables.get(name)
        return table.whole() if table and stamp_of(table).model == model else None

    def has(self, name: str) -> bool:
        return name in self._tables

    def read(self, name: str) -> Frame | None:
        """What finished runs have put in a table."""
        table = self._tables.get(name)
        if table is None or self.last is None or name not in self.last.versions:
            return None
        if TOKEN in table.columns:
            return table.whole().filter(nw.col(TOKEN) == self.last.token).drop(TOKEN)
        stamp = stamp_of(table)
        if stamp.token == self.last.token:
            return table.whole()
        if name in LOGS and stamp.base == self.last.token:
            return table.whole().filter(nw.col("run") < stamp.run)
        earlier = self._engine.snapshot(table.name, self.last.versions[name])
        return earlier.whole() if earlier else None

    def is_current(self, state: str) -> bool:
        """Whether the last run had these inputs and settings, and nothing was written since."""
        if self.last is None or self.last.state != state:
            return False
        if any(TOKEN in table.columns for table in self._tables.values()):
            return False
        tokens = {name: stamp_of(table).token for name, table in self._tables.items()}
        return tokens == dict.fromkeys(self.last.versions, self.last.token)

    def commit(
        self, stamp: Stamp, tables: Mapping[str, Frame], main: Frame, names: Sequence[str]
    ) -> None:
        """Write a run's tables, of which those in LOGS hold only its own rows."""
        self.check_unchanged()
        for name in (name for name in SIDE_TABLES if name in tables):
            frame = self._beside_earlier(tables[name], stamp) if name == VERDICTS else tables[name]
            written = self.write(name, frame, stamp)
            stamp = replace(stamp, versions={**stamp.versions, name: written.version or 0})
        location = member(self._out, MAIN[self._command])
        try:
            self.main = self._engine.commit(main, names, location, str(stamp), self.main)
        except ConflictError:
            with suppress(ConflictError):
                Store(self._engine, self._out, self._command)._restore(stamp.token)
            raise
        if VERDICTS in tables:
            with suppress(ConflictError):  # whoever has written since has kept this run's rows
                self.write(VERDICTS, tables[VERDICTS], stamp)
        self._engine.sweep()

    def write(self, name: str, frame: Frame, stamp: Stamp) -> Source:
        earlier = (self.runs if name == "runs" else self.read(name)) if name in LOGS else None
        frame = frame if earlier is None else nw.concat([earlier, frame], how="diagonal")
        location, over = member(self._out, name), self._tables.get(name)
        self._tables[name] = self._engine.commit(frame, frame.columns, location, str(stamp), over)
        return self._tables[name]

    def check_unchanged(self) -> None:
        """Raise ConflictError if another run has finished since this one began."""
        now = self._engine.snapshot(member(self._out, MAIN[self._command]))
        if (now and now.version) != (self.main and self.main.version):
            raise ConflictError(self._out)

    def _beside_earlier(self, verdicts: Frame, stamp: Stamp) -> Frame:
        verdicts = verdicts.with_columns(nw.lit(stamp.token).alias(TOKEN))
        if (table := self._tables.get(VERDICTS)) and TOKEN in table.columns:
            return union([verdicts, table.whole()])
        if (earlier := self.read(VERDICTS)) is not None:
            return union([verdicts, earlier.with_columns(nw.lit(stamp.base).alias(TOKEN))])
        return verdicts

    def _restore(self, loser: str) -> None:
        """Put back the winner's tables, where a run overwrote them just before it lost."""
        for name, table in self._tables.items():
            if stamp_of(table).token == loser and self.last:
                winners = self.read(name)
                frame = table.whole().head(0) if winners is None else winners
                self._engine.commit(frame, frame.columns, table.name, str(self.last), table)
