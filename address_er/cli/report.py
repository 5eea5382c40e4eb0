"""``address-er report``."""

import argparse
import json

from address_er.cli import options

EXAMPLES = """\
address-er report matches.xlsx
address-er report results/customers --out last-night.html
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE.html", help="default: beside the result")
    options.add_result(parser)


def run(args: argparse.Namespace) -> None:
    from address_er.engine import open_engine
    from address_er.evaluate.report import write_report
    from address_er.evaluate.result import open_result

    with open_engine(args.engine) as engine:
        result = open_result(args.result, engine, args.left, args.right, args.encoding)
        path = write_report(result, args.out)
    print(json.dumps({"out": str(path)}) if args.json else f"Open {path} in a browser.")
