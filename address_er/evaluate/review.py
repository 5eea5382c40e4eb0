"""Export a result's doubtful pairs for a person to settle."""

import narwhals as nw
import pyarrow as pa

from address_er.engine.files import check_file_out, check_room, is_file_out, write_file
from address_er.engine.protocol import count
from address_er.engine.verdicts import VERDICTS
from address_er.errors import InputError
from address_er.evaluate.result import Result


def export_review(result: Result, out: str) -> int:
    """Write the doubtful pairs with an empty ``verdict`` column, and return how many there are."""
    if not is_file_out(out):
        raise InputError(f"--out {out} must end in .xlsx, .csv or .parquet.")
    check_file_out(out, [result.location])
    pairs = result.doubtful_pairs().with_columns(
        # As text, so that a spreadsheet cannot round a long id.
        nw.col("id_1", "id_2").cast(nw.String),
        nw.col("probability").round(3),
    )
    total = count(pairs)
    check_room(out, total)
    reader = result.fetch(pairs)
    schema = reader.schema.append(pa.field("verdict", pa.string()))
    batches = (
        pa.record_batch([*batch, pa.nulls(len(batch), pa.string())], schema=schema)
        for batch in reader
    )
    write_file(pa.RecordBatchReader.from_batches(schema, batches), out, {"verdict": VERDICTS})
    return total
