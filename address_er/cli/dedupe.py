"""``address-er dedupe``."""

from argparse import ArgumentParser, Namespace

from address_er.cli import options
from address_er.cli.imports import do_without_pandas
from address_er.cli.summary import print_summary
from address_er.cli.table_options import add_linkage_options, job_options

EXAMPLES = """\
address-er dedupe customers.csv --out buildings.xlsx
address-er dedupe customers.parquet --out buildings --id customer_no --address street,town,zip
address-er dedupe table:crm.customers --out table:crm.sites --engine spark
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("records", metavar="RECORDS", help="the table to group by building")
    options.add_out(parser)
    options.add_columns(parser)
    add_linkage_options(parser)


def run(args: Namespace) -> None:
    if args.engine == "embedded":
        do_without_pandas("dedupe")
    from address_er.linkage.pipeline import run_job
    from address_er.linkage.records import Table

    table = Table(args.records, args.id, args.address, args.keep)
    with run_job("dedupe", [table], job_options(args)) as finished:
        print_summary("dedupe", args.out, finished.counts, as_json=args.json)
