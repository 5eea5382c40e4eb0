"""JSON Lines files: one object to a line. A file that is one array of objects is read too."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from address_er.engine.files import text
from address_er.engine.files.rows import ROWS_PER_BATCH
from address_er.errors import InputError

_ARROW_TYPES = {
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
}


def read(path: Path, encoding: str | None) -> pa.RecordBatchReader:
    """A key whose values differ in type is text, and so is one whose text looks like a date."""
    encoding = text.encoding_of(path, encoding)
    kinds: dict[str, set[type]] = {}
    for record in _records(path, encoding):
        for key, value in record.items():
            seen = kinds.setdefault(key, set())
            if value is not None:
                seen.add(str if isinstance(value, int) and abs(value) >= 2**63 else type(value))
    if not kinds:
        raise InputError(f"{path} is empty. It needs one JSON object on each line.")
    schema = pa.schema(
        (key, _ARROW_TYPES.get(frozenset(seen), pa.string())) for key, seen in kinds.items()
    )
    records = _records(path, encoding)
    batches = iter(lambda: list(islice(records, ROWS_PER_BATCH)), [])
    return pa.RecordBatchReader.from_batches(schema, (_batch(each, schema) for each in batches))


def _records(path: Path, encoding: str) -> Iterator[dict[str, Any]]:
    lines = text.lines(path, encoding)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        is_array = number == 1 and line.lstrip().startswith("[")
        try:
            values = json.loads(line + "".join(lines)) if is_array else [json.loads(line)]
        except json.JSONDecodeError as error:
            where = f"line {error.lineno if is_array else number}"
            raise InputError(f"{path}, {where} is not a whole JSON object: {error.msg}.") from None
        for value in values:
            if not isinstance(value, dict):
                raise InputError(f"{path}, line {number}: each record must be a JSON object.")
            record = dict(_flattened(value, ""))
            if any(cell not in (None, "") for cell in record.values()):
                yield record


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _batch(records: list[dict[str, Any]], schema: pa.Schema) -> pa.RecordBatch:
    columns = []
    for field in schema:
        values = [record.get(field.name) for record in records]
        columns.append(list(map(_as_text, values)) if field.type == pa.string() else values)
    return pa.record_batch(columns, schema=schema)


def _as_text(value: Any) -> bytes | None:
    if value is None:
        return None
    written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair, which Arrow cannot hold.
    return written.encode(errors="replace")
