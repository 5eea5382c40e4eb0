"""``address-er compare``: the verdict for one pair, with the words that decided it."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from address_er.cli import options
from address_er.cli.imports import do_without_pandas

if TYPE_CHECKING:
    from address_er.model.explanation import Part

EXAMPLES = """\
address-er compare "12 Oak St, Leeds" "Flat 2, 12 Oak Street, Leeds LS1 4AB"
address-er compare "Flat 1, 12 Oak St" "Flat 2, 12 Oak St" --level unit --json
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="an address, in quotes")
    parser.add_argument("second", metavar="B", help="another")
    options.add_model(parser)
    options.add_level(parser)
    options.add_thresholds(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    do_without_pandas("compare")
    from address_er.model.explanation import explain
    from address_er.model.matcher import Matcher

    matcher = Matcher.load(args.model, level=args.level, thresholds=args.thresholds, device="cpu")
    first, second = (text.encode(errors="replace").decode() for text in (args.first, args.second))
    verdict, parts = explain(matcher, first, second)
    if args.json:
        print(json.dumps(asdict(verdict) | {"parts": [asdict(part) for part in parts]}))
        return
    chance = "" if verdict.probability is None else f", probability {verdict.probability:.3f}"
    print(f"{verdict.decision}: {verdict.reason}{chance}")
    if parts:
        print("", *map(_printable, _aligned(parts)), "", "* decided it", sep="\n")


def _printable(line: str) -> str:
    """An address cannot send escape sequences to the terminal."""
    return "".join(filter(str.isprintable, line))


def _aligned(parts: list["Part"]) -> list[str]:
    width = max(len(part.first) for part in parts)
    lines = (
        f"{'*' if part.decisive else ' '} {part.role:<13}{part.first:<{width}} | {part.second}"
        for part in parts
    )
    return [line.rstrip() for line in lines]
