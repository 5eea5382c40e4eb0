"""Each distinct address read once: what the model makes of it, and its keys."""

from functools import partial

import narwhals as nw
import pyarrow as pa

from address_er.engine.protocol import Engine, Frame
from address_er.linkage.frames import union
from address_er.linkage.keys import lines_and_towns, place_marks, sites_and_keys
from address_er.linkage.roles import Roles
from address_er.linkage.sketches import sketches
from address_er.model.matcher import Matcher

# Addresses that the model reads alike share a `text_id`. An unusable one has a `fault` instead.
PARSED = pa.schema(
    [
        ("text_id", pa.int64()),
        ("fault", pa.string()),
        ("fullness", pa.int32()),
        ("site", pa.int64()),
        ("keys", pa.list_(pa.int64())),
        ("sketch", pa.binary()),
        ("line", pa.int64()),
        ("town", pa.int64()),
    ]
)
PLACES = pa.schema([("places", pa.list_(pa.int64()))])


def read_texts(
    engine: Engine, matcher: Matcher, tables: list[Frame], stored: Frame | None
) -> Frame:
    """``address`` and the columns of PARSED. Only addresses that are not ``stored`` are parsed."""
    wanted = union(table.select("address") for table in tables).drop_nulls().unique()
    parsed = partial(parse, matcher)
    if stored is None:
        return engine.materialise(engine.extend(wanted, parsed, PARSED, "reading addresses"))
    wanted = engine.materialise(wanted)
    new = wanted.join(stored, on="address", how="anti")
    # Few are gone, so the wide rows can stream past them.
    gone = engine.materialise(stored.select("address").join(wanted, on="address", how="anti"))
    known = stored.join(gone, on="address", how="anti")
    return engine.materialise(
        union([engine.extend(new, parsed, PARSED, "reading addresses"), known])
    )


def with_texts(records: Frame, texts: Frame) -> Frame:
    """The records with the columns of PARSED that are not for finding candidates or groups."""
    joined = records.join(texts.drop("keys", "sketch", "line", "town"), on="address", how="left")
    blank = nw.when(nw.col("address").is_null()).then(nw.lit("blank"))
    return joined.with_columns(fault=blank.otherwise(nw.col("fault")))


def with_every_decision(records: Frame) -> Frame:
    """Fill in the three score columns of the records that had no pair to take them from."""
    usable = nw.col("fault").is_null()
    alone = nw.when(usable).then(nw.lit("different")).otherwise(nw.lit("unusable"))
    return records.with_columns(
        probability=nw.coalesce("probability", nw.when(usable).then(nw.lit(0.0, nw.Float64))),
        decision=nw.coalesce("decision", alone),
        reason=nw.coalesce("reason", "fault", nw.lit("no_candidate")),
    )


def parse(matcher: Matcher, batch: pa.RecordBatch) -> pa.RecordBatch:
    addresses = batch["address"].cast(pa.string())
    tokens = matcher.tokenise(addresses)
    described = matcher.describe(tokens).select(["text_id", "reason", "fullness"])
    roles = Roles(tokens, matcher.reader.gazetteer)
    columns = [*described, *sites_and_keys(roles, matcher.level), sketches(roles, matcher.level)]
    return pa.record_batch([*columns, *lines_and_towns(roles)], PARSED.names)


def read_places(matcher: Matcher, batch: pa.RecordBatch) -> pa.RecordBatch:
    """Few addresses need these, so they are not stored."""
    roles = Roles(matcher.tokenise(batch["address"]), None)
    return pa.record_batch([place_marks(roles)], PLACES.names)
