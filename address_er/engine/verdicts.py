"""The review file: doubtful pairs go out with an empty ``verdict``, and come back settled."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from address_er.engine import files
from address_er.engine.columns import find_column, listing
from address_er.errors import InputError

VERDICTS = ("match", "different")
SETTLED = pa.schema(
    (name, pa.string()) for name in ("id_1", "address_1", "id_2", "address_2", "verdict")
)
MAX_FAULTS_LISTED = 10


def read_verdicts(path: files.Name, encoding: str | None = None) -> pa.Table:
    """The filled-in rows of a review file, each pair once, with the columns of ``SETTLED``."""
    table = _settled(files.read_result(path, encoding).read_all(), SETTLED.names, str(path))
    said = defaultdict(set)
    for row in table.to_pylist():
        if None in row.values():
            raise InputError(
                f"{path} has a verdict on a row that lacks an id or an address. "
                "Put back the cells that 'address-er review' wrote, or delete the row."
            )
        said[row["id_1"], row["id_2"], row["address_1"], row["address_2"]].add(row["verdict"])
    if torn := [f"{pair[0]!r} and {pair[1]!r}" for pair in said if len(said[pair]) > 1]:
        raise InputError(
            f"{path} says both 'match' and 'different' of {'; '.join(torn[:MAX_FAULTS_LISTED])}. "
            "Keep one verdict for each pair."
        )
    return table.group_by(SETTLED.names, use_threads=False).aggregate([])


def as_labels(table: pa.Table, name: str = "The review file") -> pa.Table:
    """A review file's filled-in rows as pairs to train on: ``address_1, address_2, label``."""
    table = _settled(table, ["address_1", "address_2", "verdict"], name)
    label = pc.equal(table["verdict"], "match").cast(pa.int8())
    return table.drop_columns("verdict").append_column("label", label)


def _settled(table: pa.Table, wanted: list[str], name: str) -> pa.Table:
    found = {column: find_column(table.column_names, column) for column in wanted}
    if missing := [repr(column) for column in wanted if found[column] is None]:
        raise InputError(
            f"{name} has no column {' or '.join(missing)}. {listing(table.column_names)} "
            "Start from a file that 'address-er review' wrote."
        )
    columns = {column: table[found[column]].cast(pa.string()) for column in wanted}
    columns["verdict"] = pc.utf8_lower(pc.utf8_trim_whitespace(columns["verdict"]))
    table = pa.table(columns).filter(pc.field("verdict") != "")
    if unknown := sorted(set(table["verdict"].unique().to_pylist()) - set(VERDICTS)):
        raise InputError(
            f"{name} has the verdict {', '.join(map(repr, unknown[:MAX_FAULTS_LISTED]))}. "
            "Write 'match' or 'different', or leave the cell empty."
        )
    return table
