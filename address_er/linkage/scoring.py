"""One run of `score`, or of any job that adds columns to each row of a table."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import narwhals as nw
import pyarrow as pa

from address_er.engine.columns import choose_columns, choose_pair
from address_er.engine.protocol import Engine, Frame, Source, count
from address_er.errors import InputError
from address_er.linkage.changes import result_names
from address_er.linkage.destination import Finished, count_decisions
from address_er.linkage.frames import union
from address_er.linkage.records import address_of, all_or_faults, location
from address_er.linkage.scores import ADDRESSES, Scorer, score_batch
from address_er.linkage.settings import Name, Options, load_matcher, load_settings
from address_er.linkage.single import SingleTable, single_table
from address_er.linkage.stamp import stamp_of
from address_er.model.matcher import SCORES, Matcher

if TYPE_CHECKING:
    from address_er.baselines.method import Method

VERDICT = pa.schema(SCORES.field(name) for name in ("probability", "decision", "reason"))
# Pairs whose terms are counted in one call.
COUNTED_AT_ONCE = 16_384


@contextmanager
def run_score(
    pairs: object,
    left: str | None,
    right: str | None,
    method: str | None,
    methods: Name | None,
    options: Options,
) -> Iterator[Finished]:
    with single_table("score", pairs, options) as result:
        engine = result.engine

        def open_pairs() -> tuple[Source, tuple[str, str]]:
            source = engine.open(location(pairs), options.encoding)
            return source, choose_pair(source.columns, source.name, left=left, right=right)

        load = partial(_load_scorer, method, methods, options, engine.threads)
        _, scorer, (source, sides) = all_or_faults([result.claim, load, open_pairs])
        cells, names = _carried(source, VERDICT, result)
        at = [source.columns.index(side) for side in sides]
        frame = _with_addresses(source.read(cells, "row"), [list(cells)[index] for index in at])
        if result.to.file:
            result.to.check_room(count(frame))
        if not isinstance(scorer, Matcher) and scorer.tf_idf:
            scorer = fitted(engine, scorer, frame)

        model = json.dumps([_fingerprint(scorer), *(names[index] for index in at)])
        known = _earlier_scores(result.earlier, model, [names[index] for index in at])
        scored, fresh = _scored(engine, scorer, frame, known)
        counts = count_decisions(scored) | {"pairs_scored": fresh}
        yield result.deliver(
            scored.sort("row").select(*cells, *VERDICT.names, "row"), names, counts, model
        )


def map_table(
    table: object,
    out: Name,
    compute: Callable[[pa.Array], pa.RecordBatch],
    added: pa.Schema,
    *,
    column: str | Sequence[str] | None = None,
    engine: str | None = None,
    encoding: str | None = None,
) -> int:
    """Write the table with the columns that ``compute`` makes of its addresses; count its rows."""
    with single_table("parse", table, Options(out, engine)) as result:
        open_table = partial(result.engine.open, location(table), encoding)
        _, source = all_or_faults([result.claim, open_table])
        chosen = choose_columns(source.columns, source.name, id="", address=column)
        cells, names = _carried(source, added, result)
        frame = source.read(cells, "row")
        parts = [cell for name in chosen.address for cell in cells if cells[cell] == name]
        frame = frame.with_columns(address=address_of(frame, parts))
        # By position, since a name such as Address differs from ours only in case.
        plain = pa.schema((f"added_{index}", field.type) for index, field in enumerate(added))
        extend = partial(_added, compute, plain.names)
        frame = result.engine.materialise(result.engine.extend(frame, extend, plain, "parsing"))
        rows = count(frame)
        result.deliver(frame.sort("row").select(*cells, *plain.names), names, {"rows": rows})
        return rows


def fitted(engine: Engine, method: Method, pairs: Frame) -> Method:
    """A tf-idf method with the weights of a whole table of ``row`` and both addresses."""
    from address_er.baselines.tf_idf import TERM_COUNTS

    blocks = pairs.select(*ADDRESSES, block=(nw.col("row") // COUNTED_AT_ONCE).cast(nw.Int64))
    counts = engine.map_groups(blocks, "block", partial(_count_terms, method), TERM_COUNTS)
    totals = counts.group_by("term").agg(nw.col("documents").sum())
    totals = totals.select("term", nw.col("documents").cast(nw.Int64))
    return method.fitted(engine.stream(totals, TERM_COUNTS.names).read_all())


def _load_scorer(
    method: str | None, methods: Name | None, options: Options, threads: int | None
) -> Matcher | Method:
    settings = load_settings(options.config, options.thresholds)
    if method is None:
        if methods is not None:
            raise InputError("--methods only declares methods. Choose one with --method.")
        return load_matcher(options, settings, threads)
    if options.model is not None or options.level != "building" or settings.thresholds:
        raise InputError("A --method is a rule, with no model, level or thresholds. Drop those.")
    from address_er.baselines.methods import load_method

    return load_method(method, None if methods is None else str(methods))


def _fingerprint(scorer: Matcher | Method) -> str:
    if isinstance(scorer, Matcher):
        return scorer.fingerprint
    described = json.dumps(asdict(scorer), sort_keys=True, default=sorted)
    return hashlib.sha256(described.encode()).hexdigest()


def _carried(
    source: Source, added: pa.Schema, result: SingleTable
) -> tuple[dict[str, str], list[str]]:
    """Plain names for all of the user's columns, and the names of the result's."""
    cells = {f"cell_{index}": name for index, name in enumerate(source.columns)}
    theirs = result_names(source.columns, added.names, for_delta=bool(result.to.delta))
    return cells, [*theirs, *added.names]


def _with_addresses(frame: Frame, sides: Sequence[str]) -> Frame:
    """A null scores as a blank does, and unlike a null, a blank can be joined on."""
    texts = (address_of(frame, [side]).fill_null("") for side in sides)
    return frame.with_columns(**dict(zip(ADDRESSES, texts, strict=True)))


def _earlier_scores(earlier: Source | None, model: str, sides: Sequence[str]) -> Frame | None:
    if earlier is None or stamp_of(earlier).model != model:
        return None
    columns = {"left": sides[0], "right": sides[1]} | {name: name for name in VERDICT.names}
    scores = _with_addresses(earlier.read(columns), ["left", "right"])
    return scores.select(*ADDRESSES, *VERDICT.names).unique(ADDRESSES)


def _scored(engine: Engine, scorer: Scorer, pairs: Frame, known: Frame | None) -> tuple[Frame, int]:
    """The pairs with their scores, and how many of those were not ``known``."""
    new = pairs if known is None else pairs.join(known, on=ADDRESSES, how="anti")
    new = engine.extend(new, partial(score_batch, scorer), VERDICT, "scoring", dropped=ADDRESSES)
    new = engine.materialise(new)
    if known is None:
        return new, count(new)
    return engine.materialise(union([new, pairs.join(known, on=ADDRESSES)])), count(new)


def _count_terms(method: Method, batch: pa.RecordBatch) -> pa.RecordBatch:
    return method.count_terms(*(batch[side].cast(pa.string()) for side in ADDRESSES))


def _added(
    compute: Callable[[pa.Array], pa.RecordBatch], names: list[str], batch: pa.RecordBatch
) -> pa.RecordBatch:
    return pa.record_batch(compute(batch["address"].cast(pa.string())).columns, names)
