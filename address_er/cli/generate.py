"""``address-er generate``."""

import json
import shlex
from argparse import ArgumentParser, Namespace

from address_er.cli import options

EXAMPLES = """\
address-er generate --out pairs --pairs 60,000
address-er generate --out paper.csv --profile paper --seed 1
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_out(parser, required=False)
    add("--profile", choices=["realistic", "paper"], help="how to make them (default: realistic)")
    add("--pairs", type=options.positive, metavar="N", help="how many (default: the profile's own)")
    add("--seed", type=int, metavar="S", help="one seed always gives the same pairs (default: 0)")
    options.add_engine(parser)
    options.add_config(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    from address_er.linkage.generating import DEFAULTS, run_generate
    from address_er.linkage.settings import Options, read_config

    out = read_config(DEFAULTS, args.config)["out"] if args.out is None else args.out
    job = Options(out, args.engine, config=args.config)
    with run_generate(args.profile, args.pairs, args.seed, job) as finished:
        counts = finished.counts
    if args.json:
        print(json.dumps({**counts, "out": out}))
    else:
        print(f"{counts['rows']:,} pairs, written to {out}\n")
        print(f"To train on them:\n  address-er train {shlex.quote(out)} --out MODEL")
