"""``address-er parse``: the paper's 14 fields of one address, or of each in a table."""

import json
import os
from argparse import ArgumentParser, Namespace

from address_er.cli import options
from address_er.errors import InputError

EXAMPLES = """\
address-er parse "3rd floor Howard Bldg, 123 W. Main St., Lima OH"
address-er parse customers.csv --out parsed.csv
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="ADDRESS", help="an address or, with --out, a table")
    options.add_out(parser, required=False)
    parser.add_argument(
        "--address", metavar="COL,...", help="a table's address columns (default: found by name)"
    )
    options.add_engine(parser)
    options.add_encoding(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    if args.out:
        _parse_table(args)
    else:
        _parse_one(args)


def _parse_one(args: Namespace) -> None:
    from address_er.text.segment import FIELDS, segment
    from address_er.text.tokens import MAX_CHARACTERS

    if len(args.text) > MAX_CHARACTERS:
        raise InputError(f"An address has {MAX_CHARACTERS} characters at most. That one has more.")
    if args.address or os.path.exists(args.text):  # noqa: PTH110 (Path.exists raises on long text)
        raise InputError("To parse a table, say where the result goes with --out.")
    fields = segment(args.text)
    if args.json:
        print(json.dumps({field: fields.get(field) for field in FIELDS}))
    else:
        print(*(f"{field:<15}{fields.get(field, '')}".rstrip() for field in FIELDS), sep="\n")


def _parse_table(args: Namespace) -> None:
    from address_er.linkage.scoring import map_table
    from address_er.text.segment import COLUMNS, segment_columns

    rows = map_table(
        args.text,
        args.out,
        segment_columns,
        COLUMNS,
        column=args.address,
        engine=args.engine,
        encoding=args.encoding,
    )
    print(json.dumps({"rows": rows}) if args.json else f"{rows:,} addresses, written to {args.out}")
