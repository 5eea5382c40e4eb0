"""What only a GPU can show. These are skipped on a machine without one."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch

from address_er import Matcher
from address_er.generate.pairs import Plan
from address_er.model import loop
from address_er.model.training import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="this machine has no GPU")


@pytest.fixture(scope="module")
def pairs():
    plan = Plan("realistic", 20_000, seed=3)
    return pa.Table.from_batches(map(plan.block, range(plan.blocks)))


@pytest.fixture(scope="module")
def table(pairs, tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "pairs.parquet"
    pq.write_table(pairs, path)
    return path


def probabilities(pairs, device, model=None):
    scores = Matcher.load(model, device=device).score(pairs["address_1"], pairs["address_2"])
    return scores.probability.fillna(0).to_numpy()


@pytest.mark.parametrize("device", ["cuda", "auto"])
def test_the_gpu_scores_as_the_cpu_does(pairs, device):
    assert np.abs(probabilities(pairs, device) - probabilities(pairs, "cpu")).max() <= 1e-4


def test_a_score_does_not_depend_on_its_batch(pairs):
    assert np.abs(probabilities(pairs, "cuda")[:7] - probabilities(pairs[:7], "cuda")).max() <= 1e-4


@pytest.mark.parametrize("workers", [None, 1])
def test_a_model_trained_on_the_gpu_scores_on_the_cpu(table, tmp_path, workers):
    card = train(table, tmp_path / "model", epochs=2, device="cuda", workers=workers)
    assert card["test"]["accuracy"] > 0.85


def test_the_papers_network_trains_and_scores(pairs, table, tmp_path):
    (tmp_path / "paper.toml").write_text(
        '[network]\ncharacters = "lstm"\nobservations = false\ndropout = 0.2\n'
    )
    train(table, tmp_path / "model", config=tmp_path / "paper.toml", epochs=1, device="cuda")
    gpu, cpu = (probabilities(pairs[:2000], name, tmp_path / "model") for name in ("cuda", "cpu"))
    assert np.abs(gpu - cpu).max() <= 1e-4


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_a_run_that_stopped_on_the_gpu_resumes(table, tmp_path, monkeypatch, device):
    one_epoch = loop._Trainer._train

    def stopping(trainer, epoch):
        if epoch:
            raise KeyboardInterrupt
        return one_epoch(trainer, epoch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop._Trainer, "_train", stopping)
        train(table, tmp_path / "model", epochs=2, device="cuda")
    first = loop.load_checkpoint(tmp_path / "model.training")["history"]
    card = train(table, tmp_path / "model", epochs=2, device=device)
    assert card["history"][:1] == first
    assert card["test"]["accuracy"] > 0.85
