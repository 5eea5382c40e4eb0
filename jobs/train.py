"""spark-submit jobs/train.py PAIRS --out MODEL: `address-er train`, on Spark."""

import sys

from address_er.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]], engine="spark"))
