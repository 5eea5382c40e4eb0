"""A function of Arrow arrays as a pandas UDF, for use in a caller's own Spark queries."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.pandas.types import from_arrow_schema


def struct_function(compute: Callable[..., pa.RecordBatch], fields: pa.Schema) -> Any:
    """A UDF that gives ``compute`` its arguments as text, and returns a struct of ``fields``."""

    def run(*columns: pd.Series) -> pd.DataFrame:
        texts = (pa.array(column.astype("string[pyarrow]")).cast(pa.string()) for column in columns)
        return compute(*texts).select(fields.names).to_pandas()

    return pandas_udf(run, from_arrow_schema(fields))  # type: ignore[call-overload]
