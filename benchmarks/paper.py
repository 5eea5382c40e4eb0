"""Reproduce the paper's Tables VI and VII. The same command resumes a run that was stopped."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from address_er.cli import options
from address_er.errors import AddressErError
from address_er.evaluate.study import NETWORKS, RATES, Study
from address_er.evaluate.study_results import results


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add, count = parser.add_argument, options.positive
    add("--out", type=Path, default=Path("out/paper"), help="default: %(default)s")
    add("--pairs", type=count, default=Study.pairs, help="default: %(default)s")
    add("--seeds", type=count, default=Study.seeds, help="of each network; default: %(default)s")
    add("--epochs", type=count, help="at most, for the paper's networks; default: 50")
    add("--vectors", default=Study.vectors, help="a file in GloVe's format; default: fetch GloVe")
    add("--networks", nargs="*", default=NETWORKS, help=f"default: {' '.join(NETWORKS)}")
    add("--rates", nargs="*", type=float, default=RATES, help="to study; default: the paper's four")
    add("--real", nargs="+", default=(), metavar="FILE", help="labelled real pairs to judge on too")
    options.add_device(parser)
    args = vars(parser.parse_args(argv))
    real = args.pop("real")
    study = Study(**args)

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("address_er").setLevel(logging.INFO)
    try:
        found = results(study, real)
    except AddressErError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    found.save()
    print(found.text())
    print(f"The tables and plots are in {study.out}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
