"""Functions for your own Spark queries. The model travels to the executors inside them."""

from typing import Any

import pyarrow as pa

from address_er.baselines.methods import load_method
from address_er.engine import open_engine
from address_er.engine.columns import choose_pair
from address_er.engine.spark_functions import struct_function
from address_er.errors import InputError
from address_er.linkage.scores import ADDRESSES
from address_er.linkage.scoring import VERDICT, fitted
from address_er.linkage.settings import Name, Options, load_matcher, load_settings
from address_er.model.matcher import Matcher, Thresholds
from address_er.text.segment import SEGMENTS, segment_arrow

__all__ = ["match_udf", "method_udf", "register", "segment_udf"]


def register(
    spark: Any,
    model: Name | Matcher | None = None,
    *,
    level: str = "building",
    thresholds: Thresholds | None = None,
    device: str = "auto",
    name: str = "address_match",
) -> None:
    """Give Spark SQL ``address_match(a, b)``, or another ``name``, and ``address_parse(a)``."""
    spark.udf.register(name, match_udf(model, level=level, thresholds=thresholds, device=device))
    spark.udf.register("address_parse", segment_udf())


def match_udf(
    model: Name | Matcher | None = None,
    *,
    level: str = "building",
    thresholds: Thresholds | None = None,
    device: str = "auto",
) -> Any:
    """Two columns to a struct of ``probability``, ``decision`` and ``reason``."""
    options = Options(model=model, level=level, device=device)
    # Spark runs a task on each core already.
    matcher = load_matcher(options, load_settings(None, thresholds), threads=1)
    return struct_function(matcher.score_arrow, VERDICT)


def method_udf(
    name: str,
    fit_on: Any = None,
    *,
    left: str | None = None,
    right: str | None = None,
    methods: Name | None = None,
) -> Any:
    """The same for one of the baselines. One that uses tf-idf takes its weights from ``fit_on``."""
    method = load_method(name, None if methods is None else str(methods))
    if method.tf_idf:
        if fit_on is None:
            raise InputError(f"{name} weighs terms by a whole table. Give its DataFrame as fit_on.")
        with open_engine("spark", fit_on) as engine:
            pairs = engine.open(fit_on)
            sides = choose_pair(pairs.columns, pairs.name, left=left, right=right)
            method = fitted(
                engine, method, pairs.read(dict(zip(ADDRESSES, sides, strict=True)), "row")
            )
    return struct_function(method.score_arrow, VERDICT)


def segment_udf() -> Any:
    """One column to a struct of the paper's 14 fields."""
    return struct_function(_segments, pa.schema(SEGMENTS))


def _segments(addresses: pa.Array) -> pa.RecordBatch:
    return pa.RecordBatch.from_struct_array(segment_arrow(addresses))
