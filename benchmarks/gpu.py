"""Pairs a second in training and in scoring, on the GPU if there is one, and on the CPU.

python benchmarks/gpu.py [--pairs N]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import torch

from address_er import Matcher, generate_pairs
from address_er.model.training import train

# The CPU trains on fewer pairs, or it would take most of the run.
CPU_TRAINING_PAIRS = 40_000


def training_rate(pairs: pa.Table, device: str) -> float:
    """Of the second epoch, with its validation: the first also warms the device up."""
    with TemporaryDirectory() as scratch:
        pq.write_table(pairs, table := Path(scratch, "pairs.parquet"))
        config = "gpu" if device == "cuda" else "compact"
        card = train(table, Path(scratch, "model"), config=config, epochs=2, device=device)
    epoch = card["history"][-1]
    return float(epoch["train"]["pairs"] / epoch["seconds"])


def rate(work: Callable[[], object], pairs: int) -> float:
    work()
    started = time.perf_counter()
    work()
    return pairs / (time.perf_counter() - started)


def measure(pairs: pa.Table, device: str) -> tuple[list[float], pa.Array]:
    """The rates of one row of the table, and the decisions."""
    matcher = Matcher.load(device=device)
    left, right = (pairs[name].combine_chunks() for name in ("address_1", "address_2"))
    features = [group.features for group in matcher.reader.read(left, right)[1]]
    rates = [
        training_rate(pairs if device == "cuda" else pairs[:CPU_TRAINING_PAIRS], device),
        rate(lambda: [matcher.runtime.logits(f, "building") for f in features], len(pairs)),
        rate(lambda: matcher.score_arrow(left, right), len(pairs)),
    ]
    return rates, matcher.score_arrow(left, right)["decision"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=500_000)
    generated = generate_pairs(pairs=parser.parse_args().pairs, seed=1)
    pairs = pa.Table.from_pandas(generated)
    print("| Device | Training | Scoring, networks alone | Scoring, from text |\n|---|---|---|---|")
    decisions = []
    for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
        rates, decided = measure(pairs, device)
        decisions.append(decided)
        name = torch.cuda.get_device_name() if device == "cuda" else "CPU"
        print(f"| {name} | {' | '.join(f'{figure:,.0f}' for figure in rates)} |")
    if len(decisions) == 1:
        print("\nThere is no GPU here.")
    else:
        print(
            f"\nThe same decision for {pc.equal(*decisions).true_count / len(pairs):.4%} of pairs"
        )


if __name__ == "__main__":
    main()
