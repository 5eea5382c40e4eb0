"""The options of `score`, `link` and `dedupe` that say how a job runs."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import TYPE_CHECKING

from address_er.cli import options

if TYPE_CHECKING:
    from address_er.linkage.settings import Options


def add_job_options(parser: ArgumentParser) -> None:
    options.add_engine(parser)
    options.add_model(parser)
    options.add_level(parser)
    options.add_thresholds(parser)
    options.add_device(parser)
    options.add_config(parser)
    options.add_encoding(parser)
    options.add_json(parser)


def add_linkage_options(parser: ArgumentParser) -> None:
    options.add_keep(parser)
    options.add_overrides(parser)
    parser.add_argument(
        "--allow-shrink",
        action="store_true",
        help="accept an input that has lost over half of the last run's rows",
    )
    add_job_options(parser)


def job_options(args: Namespace) -> "Options":
    from address_er.linkage.settings import Options

    return Options(
        **{key.name: getattr(args, key.name) for key in fields(Options) if key.name in args}
    )
