"""Options that several commands share, so that each is spelled and explained once."""

import argparse
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from address_er.errors import InputError
from address_er.model import DEVICES
from address_er.policy import LEVELS

if TYPE_CHECKING:
    from address_er.model.decisions import Thresholds


def add_out(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument(
        "--out",
        required=required,
        help="a .csv, .xlsx or .parquet file; any other name is written as Delta",
    )


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        choices=["embedded", "spark"],
        help="embedded runs in this process and needs no Java (default: %(default)s)",
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="DIR", help="a model folder (default: the shipped one)")


def add_level(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--level",
        choices=LEVELS,
        default="building",
        help="what two addresses must share to match (default: %(default)s)",
    )


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        choices=DEVICES,
        default="auto",
        help="where the network runs; auto is a GPU if there is one (default: %(default)s)",
    )


def add_thresholds(parser: ArgumentParser) -> None:
    """Add ``--thresholds``, whose value is a ``Thresholds``, or None if it is not given."""
    parser.add_argument(
        "--thresholds",
        type=_thresholds,
        metavar="LOW,HIGH",
        help="a probability up to LOW is different, from HIGH is match, and between them is "
        "review (default: 0.1,0.9)",
    )


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="a TOML file of settings to change")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="of CSV files that are not UTF-8, UTF-16 or Windows-1252, such as cp1250",
    )


def add_columns(parser: ArgumentParser, prefix: str = "") -> None:
    """Add ``--id`` and ``--address``, or with the prefix ``reference-`` the reference's pair.

    Their values stay as typed, since only the table can say whether a comma is part of a name.
    """
    table = "the reference's" if prefix else "the records'"
    parser.add_argument(
        f"--{prefix}id",
        metavar="COL",
        help=f"{table} id column (default: found by its name, or else rows are numbered)",
    )
    parser.add_argument(
        f"--{prefix}address",
        metavar="COL,...",
        help=f"{table} address columns, in order (default: found by their names)",
    )


def add_keep(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--keep", metavar="COL,...", help="other columns of the records to carry into the result"
    )


def add_overrides(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--overrides", metavar="FILE", help="a file from 'address-er review', with its verdicts"
    )


def add_result(parser: ArgumentParser) -> None:
    """Add what a command that reads a finished result needs."""
    parser.add_argument("result", metavar="OUT", help="the --out of link, dedupe or score")
    for option, default in (("--left", "address_1"), ("--right", "address_2")):
        parser.add_argument(option, metavar="COL", help=f"as given to score (default: {default})")
    add_engine(parser)
    add_encoding(parser)
    add_json(parser)


def positive(text: str) -> int:
    """An option's value as a whole number above zero. ``1,000`` and ``1_000`` are both fine."""
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(digits)


def _thresholds(text: str) -> "Thresholds":
    from address_er.model.decisions import Thresholds

    try:
        low, high = map(float, text.split(","))
        return Thresholds(match=high, different=low)
    except (ValueError, InputError):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not two probabilities with the lower first, as in 0.1,0.9"
        ) from None
