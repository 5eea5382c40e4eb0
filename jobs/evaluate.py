"""``address-er evaluate`` for spark-submit: the same arguments, with Spark as the engine."""

import sys

from address_er.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]], engine="spark"))
