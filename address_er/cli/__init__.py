"""The ``address-er`` command.

Each command is a module of this package with ``add_arguments(parser)``, ``run(args)`` and the
``EXAMPLES`` that end its help. Only the chosen one is imported, so that the program starts quickly.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from address_er.cli.console import showing_progress
from address_er.errors import AddressErError

COMMANDS = {
    "compare": "say whether two addresses name the same building, and why",
    "parse": "split an address into its fields",
    "score": "score a table of address pairs",
    "link": "find each record's building in a reference table",
    "dedupe": "group a table's records by building",
    "report": "draw a result as one HTML page",
    "review": "export a result's doubtful pairs as a spreadsheet to fill in",
    "generate": "make labelled pairs to train on",
    "train": "train a model on labelled pairs",
    "evaluate": "measure a model on labelled pairs",
}

EXAMPLES = """\
address-er compare "12 Oak St, Leeds" "Flat 2, 12 Oak Street, Leeds LS1 4AB"
address-er link customers.csv properties.csv --out matches.xlsx
address-er report matches.xlsx
address-er link --help
"""

# What a shell reports for a program stopped by Ctrl-C, and by a reader that went away.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None, engine: str = "embedded") -> int:
    """Run one command and return its exit code. ``engine`` is the default of ``--engine``."""
    args = _parse(sys.argv[1:] if argv is None else argv, engine)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, standard output takes only one code page's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with showing_progress(args.command):
            args.run(args)
        sys.stdout.flush()
    except AddressErError as error:
        print(f"address-er {args.command}: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again at exit, which would fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return 0


def _parse(argv: Sequence[str], engine: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="address-er",
        description="Decide whether English-language addresses name the same building.",
        epilog=_examples(EXAMPLES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    chosen = {name: COMMANDS[name] for name in argv[:1] if name in COMMANDS}
    for name, summary in (chosen or COMMANDS).items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # An abbreviation in a scheduled job would break when a later option shares it.
            allow_abbrev=False,
        )
        if chosen:
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.epilog = _examples(module.EXAMPLES)
            command.set_defaults(run=module.run, engine=engine)
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"address-er {version('address-er')}")
        parser.exit()
    if args.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return args


def _examples(lines: str) -> str:
    return "examples:\n" + "".join(f"  {line}\n" for line in lines.splitlines())
