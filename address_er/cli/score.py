"""``address-er score``."""

from argparse import ArgumentParser, Namespace

from address_er.cli import options
from address_er.cli.summary import print_summary
from address_er.cli.table_options import add_job_options, job_options

EXAMPLES = """\
address-er score pairs.csv --out scored.csv
address-er score orders --left billing --right shipping --out scored --engine spark
address-er score pairs.csv --out scored.csv --method segment-levenshtein
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", metavar="PAIRS", help="a table with two addresses in each row")
    options.add_out(parser)
    add("--left", metavar="COL", help="the first address (default: address_1)")
    add("--right", metavar="COL", help="the second address (default: address_2)")
    add("--method", metavar="NAME", help="one of the paper's baselines, in place of the model")
    add("--methods", metavar="FILE", help="a TOML file that declares more methods")
    add_job_options(parser)


def run(args: Namespace) -> None:
    from address_er.linkage.scoring import run_score

    sides, options = (args.left, args.right), job_options(args)
    with run_score(args.pairs, *sides, args.method, args.methods, options) as finished:
        print_summary("score", args.out, finished.counts, as_json=args.json)
