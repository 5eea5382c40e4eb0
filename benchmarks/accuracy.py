"""How well a model does on real addresses, at default settings.

    python benchmarks/accuracy.py DATA [--model DIR] [--cases FILE]

DATA holds pairs/NAME.csv (address_1, address_2, label), and the tables of accuracy_tables.py.
"""

import argparse
import random
import re
from pathlib import Path

import pandas as pd
from accuracy_tables import THRESHOLD, print_tables

from address_er import Matcher

# A word of seven letters or more, after the house number or before the street's type.
_STREET = re.compile(
    r"^\d+ (?:[nsew]\.? )?(?P<first>[a-z]{7,})\b"
    r"|\b(?P<last>[a-z]{7,}) (?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|blvd|way)\b",
    re.IGNORECASE,
)


def read_pairs(data: Path) -> pd.DataFrame:
    files = sorted(data.glob("pairs/*.csv"))
    sets = [pd.read_csv(path, keep_default_na=False).assign(set=path.stem) for path in files]
    return pd.concat(sets, ignore_index=True)


def judged(matcher: Matcher, pairs: pd.DataFrame) -> pd.DataFrame:
    scores = matcher.score(pairs.address_1, pairs.address_2)
    return pairs.join(scores).assign(error=(scores.probability >= THRESHOLD) != pairs.label)


def with_a_slip(address: str, dice: random.Random) -> str | None:
    """One letter of the street's name dropped, doubled or swapped with the next."""
    if not (street := _STREET.search(address)):
        return None
    start, end = street.span(street.lastgroup or 0)
    at = dice.randrange(start, end - 1)
    one, two = address[at], address[at + 1]
    return address[:at] + dice.choice((two, one + one + two, two + one)) + address[at + 2 :]


def print_pairs(matcher: Matcher, pairs: pd.DataFrame) -> None:
    scored = judged(matcher, pairs)
    print(
        "| Set | Pairs | Errors | Precision of `match` | Sent to `review` |\n|---|---|---|---|---|"
    )
    for name, rows in [*scored.groupby("set"), ("all", scored)]:
        precision = rows.label[rows.decision == "match"].mean()
        review = (rows.decision == "review").mean()
        print(f"| {name} | {len(rows):,} | {rows.error.sum()} | {precision:.2%} | {review:.2%} |")
    odd = scored.groupby("set").cumcount() % 2 == 1
    print(
        f"\nErrors in even rows {scored.error[~odd].sum()}, in odd rows {scored.error[odd].sum()}"
    )
    print("Errors by reason:", scored.reason[scored.error].value_counts().to_dict())

    dice, matches = random.Random(0), pairs[pairs.label == 1]
    slips = [with_a_slip(address, dice) for address in matches.address_1]
    slipped = judged(matcher, matches.assign(address_1=slips).dropna())
    print(f"Matches found after a slip: {1 - slipped.error.mean():.2%} of {len(slipped):,}")

    matcher.runtime.cpu = matcher.runtime.cpu._replace(scout=None)
    unaided = judged(matcher, pairs)
    settled = (unaided.probability != scored.probability).mean()
    agreement = (unaided.decision == scored.decision).mean()
    print(f"The scout settles {settled:.1%}. Without it, {agreement:.3%} of decisions are the same")


def print_cases(matcher: Matcher, path: Path) -> None:
    cases = pd.read_csv(path, keep_default_na=False)
    decisions = matcher.score(cases.address_1, cases.address_2).decision
    accepted = sum(
        d in accept.split("|") for d, accept in zip(decisions, cases.accept, strict=True)
    )
    print(f"Cases with an accepted decision: {accepted} of {len(cases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--cases", type=Path, help="address_1, address_2, accept (match|review)")
    args = parser.parse_args()
    print_pairs(Matcher.load(args.model, device="cpu"), read_pairs(args.data))
    if args.cases:
        print_cases(Matcher.load(args.model), args.cases)
    print()
    print_tables(args.data, args.model)


if __name__ == "__main__":
    main()
