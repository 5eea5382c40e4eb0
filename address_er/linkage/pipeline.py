"""One run of `link` or `dedupe`, from inputs to result. A first run has nothing to reuse."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import narwhals as nw
import pyarrow as pa

from address_er.engine import open_engine
from address_er.engine.locations import member
from address_er.engine.protocol import Engine, Frame
from address_er.engine.verdicts import SETTLED, read_verdicts
from address_er.errors import AddressErError, ConflictError, InputError
from address_er.linkage import buildings, changes, keys, links
from address_er.linkage.changes import CHANGED
from address_er.linkage.destination import Destination, Finished, as_dataframe, count_decisions
from address_er.linkage.frames import as_text
from address_er.linkage.records import Records, Table, all_or_faults, location, read_records
from address_er.linkage.run import Run
from address_er.linkage.run_log import run_row
from address_er.linkage.scores import PairScores
from address_er.linkage.settings import Options, Settings, load_matcher, load_settings
from address_er.linkage.stamp import Stamp, check_apart
from address_er.linkage.store import MAIN, SIDE_TABLES, Store
from address_er.linkage.texts import read_texts
from address_er.linkage.verdicts import Verdicts, gather_verdicts

log = logging.getLogger(__name__)

_COMMANDS = {
    "link": (links.link_records, links.COLUMNS),
    "dedupe": (buildings.dedupe_records, buildings.COLUMNS),
}


@contextmanager
def run_job(command: str, tables: list[Table], options: Options) -> Iterator[Finished]:
    destination = Destination.of(options.out)
    inputs = [table.data for table in tables]
    with open_engine(options.engine, *inputs) as engine:
        job = _Job(command, engine, tables, options, destination)
        try:
            finished = job.run()
        except ConflictError:
            raise ConflictError(options.out) from None
        except Exception as error:
            # A run that wins removes the scratch tables of the others, which then fail at reading.
            if job.store and not isinstance(error, AddressErError):
                job.store.check_unchanged()
            raise
        yield finished


class _Job:
    def __init__(
        self, command: str, engine: Engine, tables: list[Table], options: Options, to: Destination
    ) -> None:
        """Check and read everything, and raise one error for all that is wrong."""
        self.command, self.engine, self.options, self.to = command, engine, options, to
        self.started = datetime.now(UTC)
        self.like = tables[0].data
        self.decide, self.ours = _COMMANDS[command]
        self.store: Store | None = None
        self.given: pa.Table | None = None
        steps: list[Callable[[], Any]] = [
            partial(self._claim, tables),
            self._load,
            self._read_given,
        ]
        steps += [partial(read_records, engine, table, options.encoding) for table in tables]
        self.tables: list[Records] = all_or_faults(steps)[-len(tables) :]
        to.check_room(self.tables[0].count)
        ours = [*self.ours, CHANGED]
        kept = changes.result_names(self.tables[0].columns.keep, ours, for_delta=bool(to.delta))
        self.columns = [*self.ours, *self.tables[0].kept, CHANGED]
        self.names = [*self.ours, *kept, CHANGED]

    def run(self) -> Finished:
        store = self.store
        stored = store.read("verdicts") if store else None
        if stored is None and store and store.has("verdicts"):
            stored = self.engine.lift(SETTLED.empty_table())
        verdicts = gather_verdicts(self.engine, self.tables, self.given, stored)
        stamp = self._stamp(verdicts)
        if store and store.last and store.main and store.is_current(stamp.state):
            log.info("Nothing has changed since run %d.", store.last.run)
            counts = {**store.last.counts, "pairs_scored": 0, "changed_rows": 0, "run": stamp.run}
            noted = replace(store.last, run=stamp.run, counts=counts)
            store.write("runs", self._run_row(noted), noted)
            return Finished(counts, self._stored_table)

        main, tables, stamp = self._work_out(stamp, verdicts)
        if store:
            tables["runs"] = self._run_row(stamp)
            store.commit(stamp, tables, main.select(self.columns), self.names)
            return Finished(stamp.counts, self._stored_table)
        ordered = main.sort("row").select(*self.columns, "row")
        self.to.write_file(self.engine, ordered, self.names)
        return Finished(
            stamp.counts, partial(as_dataframe, self.engine, ordered, self.names, self.like)
        )

    def _work_out(
        self, stamp: Stamp, verdicts: Verdicts | None
    ) -> tuple[Frame, dict[str, Frame], Stamp]:
        engine, store = self.engine, self.store
        previous = changes.read_previous(store.main, self.ours) if store and store.main else None
        if previous is not None and store and store.last and not self.options.allow_shrink:
            changes.check_not_shrunk(self.tables, previous, store.last.counts)
        frames = [table.frame for table in self.tables]
        texts = read_texts(engine, self.matcher, frames, self._cached("texts", stamp))
        scores = PairScores(engine, self.matcher, texts, self._cached("pairs", stamp))
        pairs = verdicts.pairs if verdicts else None
        run = Run(
            *(engine, self.settings, stamp.run, self.tables, texts, scores, pairs, previous),
            last_building=stamp.last_building,
        )
        outcome = self.decide(run)

        main = outcome.main.select("row", *self.columns[:-1])
        if previous is not None:  # one large join to a query, or DuckDB cannot spill
            main = engine.materialise(main)
        was = store.main.columns if store and store.main else ()
        main = changes.with_changed_in_run(main, self.names, previous, was, stamp.run)
        main = engine.materialise(main)
        counts = count_decisions(main, changed_rows=nw.col(CHANGED) == stamp.run)
        counts |= {"pairs_scored": scores.scored, **outcome.counts, "run": stamp.run}
        if self.command == "link":
            counts["reference_rows"] = self.tables[1].count
        tables = {"texts": texts, "pairs": scores.table()}
        tables |= {"verdicts": verdicts.table} if verdicts else {}
        tables |= {} if outcome.history is None else {"history": outcome.history}
        return main, tables, replace(stamp, counts=counts, last_building=outcome.last_building)

    def _claim(self, tables: list[Table]) -> None:
        inputs = [table.data for table in tables]
        self.to.check([*inputs, self.options.overrides])
        if self.to.delta:
            for name in (MAIN[self.command], *SIDE_TABLES):
                check_apart(member(self.to.delta, name), inputs)
            self.store = Store(self.engine, self.to.delta, self.command)
            self.engine.work_near(self.to.delta)

    def _load(self) -> None:
        options = self.options
        self.settings: Settings = load_settings(options.config, options.thresholds)
        self.matcher = load_matcher(options, self.settings, self.engine.threads)

    def _read_given(self) -> None:
        overrides = location(self.options.overrides)
        if isinstance(overrides, str):
            self.given = read_verdicts(overrides)
        elif overrides is not None:
            raise InputError("overrides is the path of a review file. Save the verdicts as one.")

    def _cached(self, name: str, stamp: Stamp) -> Frame | None:
        return self.store.cached(name, stamp.model) if self.store else None

    def _stamp(self, verdicts: Verdicts | None) -> Stamp:
        stamp = Stamp(self.command, model=f"{self.matcher.fingerprint}/{keys.VERSION}")
        if self.store is None:
            return stamp
        frames = [table.frame.drop("row") for table in self.tables]
        digests = map(self.engine.digest, frames + ([verdicts.table] if verdicts else []))
        types = [str(frame.collect_schema().dtypes()) for frame in frames]
        state = [stamp.model, str(self.settings), self.names, types, *digests]
        last = self.store.last
        return replace(
            stamp,
            state=hashlib.sha256(json.dumps(state).encode()).hexdigest(),
            run=self.store.run,
            base=last.token if last else None,
            last_building=last.last_building if last else 0,
        )

    def _run_row(self, stamp: Stamp) -> Frame:
        row = run_row(
            stamp, self.engine.name, self.started, self.tables, self.matcher, self.settings
        )
        return self.engine.lift(row)

    def _stored_table(self) -> Any:
        assert self.store and self.store.main
        main = changes.read_previous(self.store.main, self.ours).with_columns(key=as_text("id"))
        rows = self.tables[0].frame.select("row", key=as_text("id"))
        ordered = main.join(rows, on="key").sort("row").select(*self.columns, "row")
        return as_dataframe(self.engine, ordered, self.names, self.like, self.store.main)
