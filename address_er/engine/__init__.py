"""Where tables are read, computed and written: Spark, or DuckDB in this process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from address_er.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

    from address_er.engine.protocol import Engine


@contextmanager
def open_engine(name: str | None, *inputs: object) -> Iterator[Engine]:
    """An engine for one job, whose scratch tables go when the block ends.

    A Spark DataFrame among ``inputs`` brings its own session.
    """
    session = next((getattr(i, "sparkSession") for i in inputs if is_spark_frame(i)), None)  # noqa: B009
    if name not in (None, "embedded", "spark"):
        raise InputError(f"There is no engine {name!r}. Choose embedded or spark.")
    if name == "embedded" and session:
        raise InputError("A Spark DataFrame needs the spark engine. Leave out engine=.")
    if name == "spark" or session:
        from address_er.engine.spark_session import spark_engine

        with spark_engine(session) as engine:
            yield engine
    else:
        from address_er.engine.duck import embedded_engine

        with embedded_engine() as engine:
            yield engine


def is_spark_frame(table: object) -> bool:
    """Whether this is a DataFrame of Spark or Spark Connect, told without importing either."""
    return type(table).__module__.startswith("pyspark.sql")


def read_table(source: str, engine: str = "embedded", encoding: str | None = None) -> pa.Table:
    """All of a table that fits in memory, from anywhere that the engine can read."""
    with open_engine(engine) as opened:
        table = opened.open(source, encoding)
        names = {f"column_{index}": name for index, name in enumerate(table.columns)}
        frame = table.read(names, "row").sort("row").drop("row")
        return opened.stream(frame, table.columns).read_all()
