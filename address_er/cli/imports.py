"""A quicker start for commands that never see a DataFrame."""

import sys


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def do_without_pandas(command: str) -> None:
    """Keep pyarrow from importing pandas, if this process was started for ``command`` alone."""
    if sys.argv[1:2] == [command]:
        sys.meta_path.insert(0, _NoPandas())
