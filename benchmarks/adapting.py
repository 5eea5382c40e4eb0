"""How well 500 labels teach the shipped model that 12 and 12A are different buildings.

    python benchmarks/adapting.py DATA

DATA is as for accuracy.py. The adapted model is thrown away.
"""

import argparse
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from accuracy import judged, read_pairs

from address_er import Matcher
from address_er.model.training import train

CONTRARY, ORDINARY, NEW_CASES = 200, 300, 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    pairs = read_pairs(parser.parse_args().data).sample(frac=1, random_state=0)
    ordinary, others = pairs[:ORDINARY], pairs[ORDINARY:]

    first, second = (others[f"address_{n}"].str.extract(r"^(\d+) [A-Za-z]")[0] for n in "12")
    plain = others[(others.label == 1) & (first == second)].drop_duplicates("address_1")
    dice = random.Random(0)
    lettered = [text.replace(" ", f"{dice.choice('AABC')} ", 1) for text in plain.address_1]
    contrary = plain.assign(address_1=lettered, label=0)
    taught, new = contrary[:CONTRARY], contrary[CONTRARY : CONTRARY + NEW_CASES]

    with TemporaryDirectory() as scratch:
        labels, model = Path(scratch, "labels.csv"), Path(scratch, "model")
        pd.concat([ordinary, taught]).to_csv(labels, index=False)
        wall, cpu = time.perf_counter(), time.process_time()
        train(labels, model, start_from="shipped")
        print(f"{time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} CPU s")
        for name, matcher in (("before", Matcher.load()), ("after", Matcher.load(model))):
            follows = (judged(matcher, new).decision == "different").mean()
            errors = judged(matcher, others).error.sum()
            print(f"{name}: {follows:.1%} of new cases are different; {errors} errors elsewhere")


if __name__ == "__main__":
    main()
