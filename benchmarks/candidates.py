"""Fit the weights of the sketches' fields, for `address_er.linkage.sketches.FIELDS`.

    python benchmarks/candidates.py [--rows 5000000]

It is a logistic regression over generated records that share a key, of whether they are one
building. The weights are in units of the keys' own rarity. Run it after a change to keys or fields.
"""

import argparse
from unittest.mock import patch

import numpy as np
import pyarrow as pa
from sklearn.linear_model import LogisticRegression

from address_er import Matcher
from address_er.generate.records import records
from address_er.linkage import neighbours
from address_er.linkage.parcels import ASKS, OFFERED, pack
from address_er.linkage.settings import load_settings
from address_er.linkage.sketches import FIELDS, SKETCH, Field, Sketches
from address_er.linkage.texts import parse

ASKING = 50_000
BUCKETS = 100


def sharers(rows: pa.Table) -> pa.Table:
    """The last rows, each with the sites that share its keys and the keys' summed rarity."""
    node = np.arange(len(rows))
    role = np.where(node < len(rows) - ASKING, OFFERED, ASKS | OFFERED)
    rows = rows.append_column("node", [node]).append_column("role", [role])
    parcels = pa.Table.from_batches(pack(batch, BUCKETS) for batch in rows.to_batches())
    buckets = (parcels.filter(parcels["bucket"].to_numpy() == at) for at in range(BUCKETS))
    reach = load_settings(None, None).buildings_per_key
    by_rarity_alone = patch.dict(FIELDS, dict.fromkeys(FIELDS, Field(0, 0)))
    with by_rarity_alone, patch.object(neighbours, "LIGHTEST", 0):
        weighed = pa.Table.from_batches(
            neighbours.weigh_neighbours(bucket.combine_chunks().to_batches()[0], reach, True)
            for bucket in buckets
        )
    sites = weighed.drop_null().group_by(["node", "site"])
    return sites.aggregate([("weight", "sum"), ("choice", "min")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    runs = [records(1, at, at + ASKING) for at in range(0, parser.parse_args().rows, ASKING)]
    matcher = Matcher.load()
    rows = pa.Table.from_batches(parse(matcher, run) for run in runs)
    found = sharers(rows)
    first, second = found["node"].to_numpy(), found["choice_min"].to_numpy() % neighbours.NODE_LIMIT
    sketches = Sketches.of(np.frombuffer(b"".join(rows["sketch"].to_pylist()), SKETCH))
    evidence = [np.log2(found["weight_sum"].to_numpy() / neighbours.FULL_WEIGHT)]
    for both, alike in sketches.compared(first, second):
        evidence += [both, both * alike]
    building = pa.Table.from_batches(runs)["building"].to_numpy()
    fit = LogisticRegression(solver="newton-cholesky")
    fit.fit(np.transpose(evidence), building[first] == building[second])
    rarity, *weights = fit.coef_[0]
    for name, (unlike, gain) in zip(FIELDS, np.reshape(weights, (-1, 2)) / rarity, strict=True):
        print(f"{name:10} {unlike:6.2f} {unlike + gain:6.2f}")


if __name__ == "__main__":
    main()
