import json
from dataclasses import replace

import pytest

from address_er.errors import InputError
from address_er.evaluate import study as module
from address_er.evaluate.study import Study
from address_er.evaluate.study_results import results
from address_er.model.config import Config

TINY = "[network]\nhidden = 4\nobservations = false\n[training]\nepochs = 1\n"


@pytest.fixture
def study(tmp_path, monkeypatch):
    (tiny := tmp_path / "tiny.toml").write_text(TINY)
    monkeypatch.setattr(module, "NETWORK_OF_RATES", str(tiny))
    return Study(tmp_path / "out", pairs=100, seeds=2, networks=(str(tiny),), rates=(0.004, 1e6))


def test_the_defaults_are_the_papers():
    study = Study(None)
    assert (study.pairs, study.seeds, study.rates) == (20_000, 5, (1e-2, 1e-3, 1e-4, 1e-5))
    for name, characters in {"esim": "none", "esim-char": "lstm"}.items():
        network, training = vars(study.config(name, 0)).values()
        assert (network.vectors, network.word_size, network.train_vectors) == ("glove", 300, False)
        assert (network.characters, network.observations) == (characters, False)
        assert (training.optimiser, training.learning_rate) == ("adam", 1e-4)
        assert (training.batch_size, training.patience, training.epochs) == (8, 4, 50)


def test_a_smaller_study_changes_only_the_papers_networks_and_shares_no_folder(tmp_path):
    full = Study(tmp_path)
    assert replace(full, epochs=1, vectors="a.txt").config("compact", 0) == Config.load("compact")
    studies = [full, replace(full, epochs=1), replace(full, pairs=9), replace(full, vectors="a")]
    assert len({each.folder("esim", each.config("esim", 0)) for each in studies}) == 4


def test_results_say_what_ran_and_a_second_run_trains_nothing(study, tmp_path, monkeypatch):
    real = tmp_path / "real.csv"
    real.write_text("address_1,address_2,label\n1 Oak St,1 Oak St,1\n1 Oak St,1 Oak Street,1\n")
    first = results(study, [real, real])
    first.save()
    text = (study.out / "results.md").read_text()
    rows = {
        cells[1]: cells[2:-1]
        for cells in (
            [*map(str.strip, line.split("|"))] for line in text.splitlines() if "|" in line
        )
    }
    assert "Seeds: 2" in text
    assert rows["segment-tfidf"][:4] == ["0.59", "0.96", "0.65", "136.12"]
    assert (rows["plain"][-1], rows["normalized-plain"][-1]) == ("0.500", "1.000")
    assert "(" in rows[study.networks[0]][6]
    assert (rows["0.004"][0], rows["1e+06"][0]) == ("1", "diverged")
    assert len(json.loads((study.out / "results.json").read_text())[study.networks[0]]) == 2
    assert {path.name for path in study.out.glob("*.png")} == {"quality.png", "rates.png"}

    monkeypatch.setattr(module, "train", lambda *_, **__: pytest.fail("trained again"))
    assert len(study.models()[study.networks[0]]) == 2
    assert study.histories() == first.histories


def test_missing_vectors_stop_the_study(tmp_path):
    with pytest.raises(InputError, match="no word vectors file"):
        Study(tmp_path, pairs=20, vectors=str(tmp_path / "none.txt")).histories()
