"""A quicker start for commands that never see a DataFrame."""

import atexit
import gc
import os
import sys


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def do_without_pandas(command: str) -> None:
    """Keep pyarrow from importing pandas, if this process was started for ``command`` alone."""
    if sys.argv[1:2] == [command]:
        sys.meta_path.insert(0, _NoPandas())
        # Nor is there any linear algebra, whose threads would spin while they wait for some.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Imports make many objects and little garbage, and at exit none need be looked at.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
