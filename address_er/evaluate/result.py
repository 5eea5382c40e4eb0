"""A finished link, dedupe or score, opened in one shape for the report and the review file."""

from dataclasses import dataclass

import narwhals as nw
import pyarrow as pa

from address_er.engine.columns import choose_pair, find_column
from address_er.engine.files import DELIMITED, delimited, is_file, is_file_out
from address_er.engine.locations import absolute, member
from address_er.engine.protocol import Engine, Frame, Source, count
from address_er.errors import InputError
from address_er.linkage.frames import as_text, descending, top
from address_er.linkage.stamp import stamp_of
from address_er.linkage.store import MAIN, Store
from address_er.policy import DECISIONS

PAIR = ["id_1", "address_1", "id_2", "address_2", "probability", "reason"]

_SCORES = {name: name for name in ("probability", "decision", "reason")}
_RECORD = {"id_1": "id", "address_1": "address", **_SCORES}
# Our name for each column of a main table.
_LAYOUTS = {
    "link": {**_RECORD, "id_2": "reference_id", "address_2": "reference_address"},
    "dedupe": {
        **_RECORD,
        "id_2": "doubtful_id",
        "address_2": "doubtful_address",
        "pair_probability": "doubtful_probability",
        "pair_reason": "doubtful_reason",
        "group": "building_id",
        "group_address": "canonical_address",
    },
}
_NUMBER = r"^\d*\.?\d+([eE][+-]?\d+)?$"


@dataclass(frozen=True)
class Result:
    """``rows`` has the columns of ``PAIR``, and ``decision``. A scored pair's ids are its row."""

    location: str
    command: str
    rows: Frame
    engine: Engine
    runs: Frame | None = None

    def doubtful_pairs(self) -> Frame:
        """The pairs that a person could settle, each once, with the likeliest matches first."""
        if self.command == "dedupe":
            pairs = self._one_for_two_buildings()
        else:
            pairs = self.rows.filter(nw.col("decision") == "review").select(PAIR)
        pairs = self.engine.materialise(pairs)
        return pairs.sort("probability", "id_1", descending=[True, False])

    def groups(self) -> Frame | None:
        """Each building's ``group`` id, ``group_address`` and number of ``records``."""
        if self.command == "score":
            return None
        rows = self.rows.filter(nw.col("decision") == "match")
        if self.command == "link":
            rows = rows.select(group=nw.col("id_2"), group_address=nw.col("address_2"))
        return rows.group_by("group").agg(nw.col("group_address").min(), records=nw.len())

    def fetch(self, frame: Frame) -> pa.RecordBatchReader:
        """The rows of a frame that was made from ``rows``, with their text as it was typed."""
        reader = self.engine.stream(frame, frame.columns)
        return delimited.unguarded(reader) if self.location.lower().endswith(DELIMITED) else reader

    def _one_for_two_buildings(self) -> Frame:
        """One verdict settles every doubt between two buildings, so ask only once."""
        others = self.rows.select(id_2=nw.col("id_1"), other=as_text("group"))
        pairs = self.rows.filter(~nw.col("id_2").is_null()).join(others, on="id_2", how="left")
        # The other record may have been deleted from a spreadsheet.
        ends = as_text("group"), nw.coalesce("other", as_text("id_2"))
        pairs = pairs.with_columns(
            buildings=nw.concat_str(
                nw.min_horizontal(*ends), nw.max_horizontal(*ends), separator=" "
            ),
            probability=_probability("pair_probability"),
            reason=nw.col("pair_reason"),
        )
        return top(pairs, "buildings", [descending("probability"), "id_1"]).select(PAIR)


def open_result(
    location: str,
    engine: Engine,
    left: str | None = None,
    right: str | None = None,
    encoding: str | None = None,
) -> Result:
    """``left`` and ``right`` name the address columns of a table that ``score`` wrote."""
    table, runs = _main_table(location, engine, encoding)
    command = "score" if left or right else _command(table)
    wanted = _found(table, _LAYOUTS.get(command, _SCORES))
    if wanted is None:
        raise InputError(f"{location} is not a result. Give the --out of link, dedupe or score.")
    if command == "score":
        first, second = _scored_pair(table, left, right)
        rows = table.read({"address_1": first, "address_2": second, **wanted}, "row")
        rows = engine.number(rows, "row", "id_1").with_columns(id_2=nw.col("id_1"))
    else:
        rows = table.read(wanted)
    rows = rows.with_columns(
        nw.col("address_1", "address_2").cast(nw.String),
        probability=_probability("probability"),
        decision=as_text("decision").str.strip_chars().str.to_lowercase(),
    )
    is_known = nw.col("decision").fill_null("").is_in(DECISIONS)
    if not table.stamp and (edited := count(rows.filter(~is_known))):
        raise InputError(
            f"{location} has been edited: in {edited:,} of its rows the decision is not one of "
            f"{', '.join(DECISIONS)}. Put them back, or run {command} again."
        )
    return Result(location, command, rows, engine, runs)


def _main_table(location: str, engine: Engine, encoding: str | None) -> tuple[Source, Frame | None]:
    """The main table, and the finished runs if this is a whole Delta result."""
    if not (is_file_out(location) or is_file(location)):
        for command, name in MAIN.items():
            table = engine.snapshot(member(absolute(location), name))
            if table and table.stamp:
                store = Store(engine, absolute(location), command)
                return store.main or table, store.runs
    return engine.open(location, encoding), None


def _command(table: Source) -> str:
    if table.stamp and (command := stamp_of(table).command) in (*_LAYOUTS, "score"):
        return command
    # Columns that were kept from another result come after the table's own.
    ends = {
        command: max(map(table.columns.index, found.values()))
        for command, layout in _LAYOUTS.items()
        if (found := _found(table, layout))
    }
    return min(ends, key=ends.__getitem__, default="score")


def _scored_pair(table: Source, left: str | None, right: str | None) -> tuple[str, str]:
    try:
        return choose_pair(table.columns, table.name, left=left, right=right)
    except InputError as fault:
        raise InputError(f"{fault} A result of link or dedupe needs all of its columns.") from None


def _found(table: Source, layout: dict[str, str]) -> dict[str, str] | None:
    """The layout with its columns as the table spells them, if it has them all."""
    found = {ours: name for ours in layout if (name := find_column(table.columns, layout[ours]))}
    return found if len(found) == len(layout) else None


def _probability(column: str) -> nw.Expr:
    # A spreadsheet saves 0,97 where that is the custom.
    text = as_text(column).str.strip_chars().str.replace_all(",", ".", literal=True)
    return nw.when(text.str.contains(_NUMBER)).then(text).cast(nw.Float64)
