"""Run a model's networks in torch, which is how they reach a GPU."""

import json
from functools import partial
from threading import Lock

import torch
from torch import nn

from address_er.model import folder
from address_er.model.config import Config
from address_er.model.features import Features
from address_er.model.network import OUTPUT_NAMES, networks
from address_er.model.runtime import Networks
from address_er.model.tensors import on_device
from address_er.text.arrays import Floats

# About 1 GB of a GPU's memory, so that a node's Spark workers can share one.
TOKENS_PER_CALL = 1 << 17

# cuDNN's precision is a setting of the whole process.
_one_at_a_time = Lock()


def open_networks(files: folder.ModelFiles, device: str) -> Networks:
    words = json.loads(files.contents[folder.WORDS])
    model = networks(Config.from_dict(files.card["config"]).network, len(words))
    weights = folder.load_arrays(files.contents[folder.WEIGHTS])
    model.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return Networks(*(partial(_run, net, device) for net in model.to(device).eval().values()))


def _run(network: nn.Module, device: str, features: Features, output: str) -> Floats:
    results = []
    # TF32, cuDNN's default, would move a probability by more than the 0.0001 that is allowed.
    exact = torch.backends.cudnn.flags(enabled=True, allow_tf32=False)
    with _one_at_a_time, exact, torch.inference_mode():
        for call in features.in_calls(TOKENS_PER_CALL):
            outputs = network(**on_device(call._asdict(), torch.device(device)))
            results.append(outputs[OUTPUT_NAMES.index(output)])
        return torch.cat(results).cpu().numpy()
