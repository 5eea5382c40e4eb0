"""Time every feature through each of its interfaces, and print the Markdown tables of the docs."""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from speed_measure import Measurement, RowError, measure
from speed_rows import Command, Input, Out, Peers, Row, Sizes, rows
from speed_targets import targets

# This module imports no large library: a child's peak memory starts from its parent's.
from address_er.evaluate.tables import markdown


def main(argv: Sequence[str] | None = None) -> int:
    args = _arguments(argv)
    sizes = Sizes(*(max(int(size * args.scale), 100) for size in vars(Sizes()).values()))
    peers = Peers(args.peers, args.peers_python) if args.peers else None
    every = list(rows(sizes, args.data, peers))
    chosen = _choose(every, args.rows, quick=args.quick)
    if args.list:
        print(*(row.name for row in chosen), sep="\n")
        return 0
    # An installed package does not compile its source at each start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    measured: dict[str, Measurement] = {}
    with TemporaryDirectory() as scratch:
        inputs = args.inputs or Path(scratch)
        inputs.mkdir(parents=True, exist_ok=True)
        for row in chosen:
            try:
                measured[row.name] = _run(row, inputs)
                print(*_cells(row.name, measured[row.name]), sep="  ", file=sys.stderr)
            except (RowError, subprocess.CalledProcessError) as error:
                print(f"{row.name} failed: {error}", file=sys.stderr)
    print(_tables(measured, sizes, [row.name for row in every]))
    failed = [row.name for row in chosen if row.name not in measured]
    if failed:
        print(f"\nThese rows failed: {', '.join(failed)}")
    return 1 if failed else 0


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", help="patterns of the rows to run, such as 'link/*/small'")
    add("--list", action="store_true", help="name the chosen rows, and run nothing")
    add("--quick", action="store_true", help="only the rows that a target compares")
    add("--scale", type=float, default=1.0, help="multiply the sizes of generated inputs")
    add("--inputs", type=Path, help="keep generated inputs in this folder, and reuse them")
    add("--data", type=Path, help="a folder of real addresses: pairs/, tables/ and dedupe/")
    add("--peers", type=Path, help="the folder with score_pairs.py and link_tables.py")
    add("--peers-python", type=Path, help="the Python that has the peers installed")
    args = parser.parse_args(argv)
    if bool(args.peers) != bool(args.peers_python):
        parser.error("--peers and --peers-python go together")
    for path in filter(None, (args.data, args.peers, args.peers_python)):
        if not path.exists():
            parser.error(f"{path} does not exist")
    return args


def _choose(every: list[Row], patterns: list[str], *, quick: bool) -> list[Row]:
    if quick:
        names = {row.name for row in every}
        pairs = [{target.ours, target.other} for target in targets(names)]
        wanted = {name for pair in pairs if pair <= names for name in pair}
        every = [row for row in every if row.name in wanted]
    chosen = [row for row in every if any(fnmatch(row.name, p) for p in patterns or ["*"])]
    return chosen or sys.exit("No row has such a name. --list names them all.")


def _run(row: Row, inputs: Path) -> Measurement:
    with TemporaryDirectory() as scratch:

        def resolved(command: Command) -> list[str | Path]:
            outs = [Path(scratch, part.name) if isinstance(part, Out) else part for part in command]
            return [part.make(inputs) if isinstance(part, Input) else part for part in outs]

        if row.before:
            subprocess.run(resolved(row.before), check=True, capture_output=True)
        command = resolved(row.command)
        runs = [measure(command, row.items, reports=row.reports) for _ in range(row.repeats)]
    return sorted(runs, key=lambda run: run.wall)[len(runs) // 2]


def _cells(name: str, run: Measurement) -> list[str]:
    rate = f"{run.items / run.cpu:,.0f}" if run.items > 1 else "-"
    return [
        name,
        f"{run.items:,}",
        f"{run.wall:.2f}",
        f"{run.cpu:.2f}",
        rate,
        f"{run.peak_mib:,.0f}",
    ]


def _tables(measured: dict[str, Measurement], sizes: Sizes, names: list[str]) -> str:
    machine = (
        f"Cores: {len(os.sched_getaffinity(0))} ({platform.machine()}). Memory: "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB. Python {platform.python_version()}. "
        f"Sizes: {', '.join(f'{name} {size:,}' for name, size in vars(sizes).items())}."
    )
    ratios = [
        target.cells(measured.get(target.ours), measured.get(target.other))
        for target in targets(names)
    ]
    heading = ["Row", "Items", "Wall s", "CPU s", "Items per CPU s", "Peak MiB"]
    against = [["Row", "Against", "In", "Ratio", "Target", "Met"], *ratios]
    figures = [heading, *(_cells(*row) for row in measured.items())]
    return "\n\n".join([machine, markdown(against), markdown(figures)])


if __name__ == "__main__":
    sys.exit(main())
