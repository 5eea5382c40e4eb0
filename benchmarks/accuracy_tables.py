"""How well `link` and `dedupe` do on labelled tables, at default settings.

    python benchmarks/accuracy_tables.py DATA

DATA holds tables/NAME/{messy,reference,truth}.csv and dedupe/NAME.csv.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import address_er

THRESHOLD = 0.5


class Quality(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, given: int, wanted: int) -> "Quality":
        return cls(
            right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1)
        )


def link_quality(folder: Path, **options: Any) -> Quality:
    """A link is given at a probability of 0.5 or more, and right if ``truth.csv`` lists it."""
    matches = address_er.link(folder / "messy.csv", folder / "reference.csv", **options)
    given = matches[(matches.probability >= THRESHOLD) & matches.reference_id.notna()]
    truth = pd.read_csv(folder / "truth.csv", dtype=str).drop_duplicates()
    right = given.merge(
        truth, left_on=["id", "reference_id"], right_on=["messy_id", "reference_id"]
    )
    return Quality.of(len(right), len(given), truth.messy_id.nunique())


def dedupe_quality(path: Path, **options: Any) -> Quality:
    """Over all pairs of records: those that share a ``building_id``, and those that should."""
    found = address_er.dedupe(path, id="id", address="address", keep="building", **options)

    def pairs_sharing(*columns: str) -> int:
        sizes = found.groupby(list(columns)).size()
        return int((sizes * (sizes - 1) // 2).sum())

    both = pairs_sharing("building_id", "building")
    return Quality.of(both, pairs_sharing("building_id"), pairs_sharing("building"))


def table_quality(data: Path, **options: Any) -> dict[str, Quality]:
    """Every set under ``data``, named as in ``link uk_gp``. The options are those of `link`."""
    folders = sorted(path.parent for path in data.glob("tables/*/truth.csv"))
    links = {f"link {folder.name}": link_quality(folder, **options) for folder in folders}
    files = sorted(data.glob("dedupe/*.csv"))
    return links | {f"dedupe {path.stem}": dedupe_quality(path, **options) for path in files}


def print_tables(data: Path, model: str | None) -> None:
    print("| Set | Precision | Recall | F1 |\n|---|---|---|---|")
    for name, quality in table_quality(data, model=model).items():
        print(f"| {name} | {' | '.join(f'{figure:.4f}' for figure in quality)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()
    print_tables(args.data, args.model)


if __name__ == "__main__":
    main()
