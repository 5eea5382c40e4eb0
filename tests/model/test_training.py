import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest
import torch
from deltalake import write_deltalake

from address_er import AddressErError, InputError, Matcher
from address_er.generate.pairs import Plan
from address_er.model import adapting, folder, loop, shards
from address_er.model.config import Config, Network, Training
from address_er.model.examples import examples
from address_er.model.labels import read_labels
from address_er.model.training import train

TINY = Config(
    Network(hidden=12, word_size=16, character_size=4, scout_hidden=8),
    Training(epochs=2, batch_size=64, optimiser="muon", learning_rate=0.008),
)
JOB = Path(__file__).parents[2] / "jobs" / "train.py"


def generated(rows, seed=3):
    plan = Plan("realistic", rows, seed)
    return pa.Table.from_batches(map(plan.block, range(plan.blocks)))


def tiny(**training):
    return replace(TINY, training=replace(TINY.training, **training))


def contents(model):
    return {file.name: file.read_bytes() for file in model.iterdir()}


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """A Delta table whose folder also holds the files of an earlier version."""
    path = tmp_path_factory.mktemp("pairs")
    write_deltalake(path, generated(500, seed=4))
    write_deltalake(path, generated(5000), mode="overwrite")
    return path


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    path = tmp_path_factory.mktemp("few") / "pairs.parquet"
    pq.write_table(generated(400), path)
    return path


@pytest.fixture(scope="module")
def model(pairs, tmp_path_factory):
    path = tmp_path_factory.mktemp("trained") / "model"
    train(pairs, path, config=TINY, device="cpu")
    return path


def test_a_model_learns_and_records_how(model):
    card = json.loads((model / folder.CARD).read_text())
    assert card["test"]["accuracy"] > 0.75
    assert card["data"]["version"] == 1
    assert sum(card["data"][split] for split in ("train", "validation", "test")) == 5000
    assert Config.from_dict(card["config"]) == TINY
    assert (model / folder.CURVES).read_bytes().startswith(b"\x89PNG")
    assert [path.name for path in model.parent.iterdir()] == ["model"]
    assert Matcher.load(model).compare("12 Oak St", "12 Oak Street").probability > 0.5


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(pairs, model, tmp_path, monkeypatch):
    epochs, run_epoch = [], loop._Trainer._train

    def killed_once(trainer, epoch):
        epochs.append(epoch)
        if epochs == [0, 1]:
            raise KeyboardInterrupt
        return run_epoch(trainer, epoch)

    monkeypatch.setattr(loop._Trainer, "_train", killed_once)
    with pytest.raises(KeyboardInterrupt):
        train(pairs, tmp_path / "model", config=TINY, device="cpu")
    assert not (tmp_path / "model").exists()
    train(pairs, tmp_path / "model", config=TINY, device="cpu")
    assert epochs == [0, 1, 1]
    resumed, unbroken = (np.load(path / folder.WEIGHTS) for path in (tmp_path / "model", model))
    assert all(np.allclose(resumed[name], unbroken[name], atol=1e-3) for name in unbroken)


def test_a_run_that_diverges_leaves_the_good_model(pairs, model):
    before = contents(model)
    wild = tiny(optimiser="adam", learning_rate=1000.0, schedule="constant")
    with pytest.raises(AddressErError, match=r"diverged.*learning_rate"):
        train(pairs, model, config=wild, device="cpu")
    assert contents(model) == before


def test_training_stops_when_validation_no_longer_improves(few, tmp_path):
    config = tiny(epochs=50, patience=1, schedule="constant", learning_rate=0.03)
    card = train(few, tmp_path / "model", config=config, device="cpu")
    assert card["best_epoch"] + 1 == len(card["history"]) < 50


def test_an_epoch_that_misses_rows_is_caught(few, tmp_path, monkeypatch):
    def all_but_one(*arguments):
        return iter(list(shards.read_batches(*arguments))[1:])

    monkeypatch.setattr(loop, "read_batches", all_but_one)
    with pytest.raises(AddressErError, match="missed or repeated"):
        train(few, tmp_path / "model", config=TINY, device="cpu")


@pytest.mark.parametrize("workers", [1, 3, 40])
def test_uneven_shards_hold_each_row_once(tmp_path, workers):
    writer = shards.ShardWriter(tmp_path / "train", batch_size=16)
    batch = generated(300).to_batches()[0]
    batch = batch.set_column(2, "label", read_labels(batch["label"]))
    for group in examples(batch, Matcher.load().reader, 0):
        writer.write(group)
    reads = (shards.read_batches(writer.folder, 16, 0, rank, workers) for rank in range(workers))
    rows = [row for shard in reads for batch in shard for row in batch.row]
    assert sorted(rows) == list(range(writer.rows))


def test_two_processes_read_each_row_once(few, tmp_path):
    card = train(few, tmp_path / "model", config=TINY, device="cpu", workers=2)
    assert [epoch["train"]["pairs"] for epoch in card["history"]] == [card["data"]["usable"]] * 2


def test_spark_submit_trains_on_two_executors(few, tmp_path, quick_spark):
    programs = Path(sys.executable).parent
    environment = os.environ | {
        "PATH": os.pathsep.join([str(programs), os.environ["PATH"]]),
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "JAVA_TOOL_OPTIONS": quick_spark["spark.driver.extraJavaOptions"],
    }
    command = [programs / "spark-submit", "--master", "local-cluster[2,1,1024]", JOB, few]
    command += ["--out", "model", "--workers", "2", "--epochs", "1", "--device", "cpu"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    assert "distributed training with 2 executor processes" in done.stdout + done.stderr
    card = Matcher.load(tmp_path / "model").files.card
    assert card["history"][0]["train"]["pairs"] == card["data"]["usable"]


def test_bare_labels_teach_no_levels_and_no_reasons(tmp_path):
    generated(400).select(["address_1", "address_2", "label"]).to_pandas().to_csv(
        tmp_path / "l.csv"
    )
    train(tmp_path / "l.csv", tmp_path / "model", config=tiny(epochs=1), device="cpu")
    assert Matcher.load(tmp_path / "model").compare("1 Oak St", "1 Oak St").reason == "model_score"
    with pytest.raises(InputError, match="no labels at unit level"):
        Matcher.load(tmp_path / "model", level="unit")


def test_a_users_labels_overrule_one_line_of_the_policy(tmp_path, monkeypatch):
    monkeypatch.setattr(adapting, "GENERATED_PAIRS", 12_000)
    table = generated(12_000, seed=9).to_pandas()
    lettered = table[table.reason == "letter_differs"].assign(label="different")
    others = table[~table.undecidable].replace({"label": {0: "no", 1: "yes"}})
    labels = [lettered[:100], others[:200]]
    columns = ["address_1", "address_2", "label"]
    pq.write_table(pa.concat_tables(pa.table(x[columns]) for x in labels), tmp_path / "l.parquet")

    card = train(tmp_path / "l.parquet", tmp_path / "model", start_from="shipped", device="cpu")
    assert card["test"]["accuracy"] > card["test_before"]["accuracy"]
    matcher, new, rest = Matcher.load(tmp_path / "model"), lettered[100:], others[200:2200]
    assert (matcher.score(new.address_1, new.address_2).probability < 0.5).mean() > 0.9
    same = matcher.score(rest.address_1, rest.address_2).probability > 0.5
    assert (same == (rest.label == "yes")).mean() > 0.975


def test_a_handful_of_labels_are_all_trained_on(tmp_path, monkeypatch):
    monkeypatch.setattr(adapting, "GENERATED_PAIRS", 300)
    (tmp_path / "l.csv").write_text("address_1,address_2,label,split\n1 Oak St,1A Oak St,no,test\n")
    card = train(tmp_path / "l.csv", tmp_path / "model", start_from="shipped", epochs=1)
    assert (card["data"]["train"], card["test"]) == (1, None)


def test_labels_are_read_however_they_are_written():
    labels = pa.array(["1", "0", "TRUE", "false", " Yes", "no", "match", "Different"])
    assert read_labels(labels).to_pylist() == [True, False] * 4
    with pytest.raises(InputError, match="'maybe', a long text") as refusal:
        read_labels(pa.array(["1", "maybe", "12 Oak Street, Leeds"]))
    assert "Oak" not in str(refusal.value)


def test_an_out_that_is_not_a_model_is_refused(few, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a model folder"):
        train(few, tmp_path)
    with pytest.raises(InputError, match="holds the pairs"):
        train(few, few.parent)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_cuda_without_a_gpu_is_refused(few, tmp_path):
    with pytest.raises(InputError, match="no CUDA GPU"):
        train(few, tmp_path / "model", device="cuda")


@pytest.mark.parametrize("name", ["compact", "esim", "esim-char", "gpu"])
def test_the_built_in_settings_load(name):
    assert Config.load(name).training.epochs > 1


def test_a_misspelt_setting_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text("[training]\nlearning_rte = 0.1\n")
    with pytest.raises(InputError, match="learning_rte"):
        Config.load(tmp_path / "mine.toml")


def test_labels_that_part_flats_relabel_only_the_pairs_with_two_flats():
    flats = range(1, 21)
    own = {
        "address_1": [f"Flat {n}, 12 Oak St" for n in flats] + [f"{n} Elm St" for n in flats] * 2,
        "address_2": [f"Flat {n + 1}, 12 Oak St" for n in flats] + [f"{n} Elm" for n in flats] * 2,
        "label": [False] * 20 + [True] * 40,
    }
    rulings = adapting._rulings(pa.record_batch(own), Matcher.load())
    ruled = adapting._ruled(Plan("realistic", 1000).block(0), rulings).to_pandas()
    same = ruled[ruled.reason == "same_number_and_street"]
    assert list(same.label) == list(same.chance_unit > 0)
    assert not same.label.all()
