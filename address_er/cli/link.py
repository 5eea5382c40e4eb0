"""``address-er link``."""

from argparse import ArgumentParser, Namespace

from address_er.cli import options
from address_er.cli.imports import do_without_pandas
from address_er.cli.summary import print_summary
from address_er.cli.table_options import add_linkage_options, job_options

EXAMPLES = """\
address-er link customers.csv properties.csv --out matches.xlsx
address-er link customers.csv properties.csv --out linked --address street,town,zip --keep name
address-er link table:crm.customers table:gis.properties --out table:crm.linked --engine spark
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("records", metavar="RECORDS", help="the table whose buildings are wanted")
    parser.add_argument("reference", metavar="REFERENCE", help="the table to find them in")
    options.add_out(parser)
    options.add_columns(parser)
    options.add_columns(parser, "reference-")
    add_linkage_options(parser)


def run(args: Namespace) -> None:
    if args.engine == "embedded":
        do_without_pandas("link")
    from address_er.linkage.pipeline import run_job
    from address_er.linkage.records import Table

    tables = [
        Table(args.records, args.id, args.address, args.keep),
        Table(args.reference, args.reference_id, args.reference_address, prefix="reference-"),
    ]
    with run_job("link", tables, job_options(args)) as finished:
        print_summary("link", args.out, finished.counts, as_json=args.json)
