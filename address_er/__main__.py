"""The ``address-er`` program, which ``python -m address_er`` also runs."""

import os
import sys

from address_er.cli import main


def program() -> None:
    code = main()
    if sys.argv[1:2] == ["compare"] and not code:
        # Its answer is flushed and it has nothing open. Unloading the libraries is 7% of its time.
        os._exit(0)
    sys.exit(code)


if __name__ == "__main__":
    program()
