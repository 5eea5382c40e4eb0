"""A model folder that a release wrote gives the same answers in every later one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from address_er import InputError, Matcher
from address_er.model import folder
from address_er.model.torch_runtime import open_networks

STORED = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_a_stored_model_scores_as_it_did(runtime):
    then = pd.read_csv(STORED.with_name("format_1_scores.csv"))
    matcher = Matcher.load(STORED, device="cpu")
    if runtime == "torch":
        matcher.runtime.cpu = open_networks(matcher.files, "cpu")
    now = matcher.score(then.address_1, then.address_2)
    assert np.allclose(now.probability, then.probability, atol=1e-4, equal_nan=True)
    assert list(now.reason) == list(then.reason)


def test_a_newer_format_is_refused(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    (tmp_path / folder.CARD).write_text(json.dumps({"format": folder.FORMAT + 1}))
    with pytest.raises(InputError, match="Upgrade address-er"):
        Matcher.load(tmp_path)


def test_a_missing_file_is_named(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    (tmp_path / folder.SCOUT).unlink()
    with pytest.raises(InputError, match=folder.SCOUT):
        Matcher.load(tmp_path)


def test_a_card_that_was_edited_is_refused(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    card = json.loads((tmp_path / folder.CARD).read_text())
    del card["learned"]
    (tmp_path / folder.CARD).write_text(json.dumps(card))
    with pytest.raises(InputError, match="not a whole model folder"):
        Matcher.load(tmp_path)
