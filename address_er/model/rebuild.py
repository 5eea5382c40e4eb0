"""Train the shipped model again, from generated pairs alone: `make model`.

It resumes if it is stopped. `--seed` and `--out` make a sibling to compare with.
"""

import argparse
import sys
from pathlib import Path

from address_er.cli import main as address_er
from address_er.model.folder import SHIPPED, locate

PAIRS = 3_000_000
EPOCHS = 2
# A file keeps its rows in order. A Delta table that several cores write does not.
TABLE = "out/shipped-pairs.parquet"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--out", default=str(locate(SHIPPED)))
    args = parser.parse_args()
    # Written afresh, in case the generator has changed. The same rows keep a checkpoint valid.
    Path(TABLE).parent.mkdir(exist_ok=True)
    generate = ["generate", "--pairs", str(PAIRS), "--out", TABLE]
    train = ["train", TABLE, "--epochs", str(EPOCHS), "--seed", args.seed, "--out", args.out]
    return address_er(generate) or address_er(train)


if __name__ == "__main__":
    sys.exit(main())
