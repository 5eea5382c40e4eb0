"""``address-er review``."""

import argparse
import json
import shlex

from address_er.cli import options

EXAMPLES = """\
address-er review matches.xlsx --out review.xlsx
address-er link customers.csv properties.csv --out matches.xlsx --overrides review.xlsx
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="FILE.xlsx", help="or .csv")
    options.add_result(parser)


def run(args: argparse.Namespace) -> None:
    from address_er.engine import open_engine
    from address_er.evaluate.result import open_result
    from address_er.evaluate.review import export_review

    with open_engine(args.engine) as engine:
        result = open_result(args.result, engine, args.left, args.right, args.encoding)
        pairs = export_review(result, args.out)
    if args.json:
        print(json.dumps({"rows": pairs, "out": args.out}))
        return
    print(f"{pairs:,} doubtful {'pair' if pairs == 1 else 'pairs'}, written to {args.out}")
    if pairs:
        print("Fill in the verdict column with 'match' or 'different', then:")
        out = shlex.quote(args.out)
        if result.command == "score":
            print(f"  address-er train {out} --from shipped --out MODEL")
        else:
            print(f"  run the same {result.command} again with --overrides {out}")
