"""Run a model's networks on features: the narrow scout first, then the network where it doubts."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import onnxruntime

from address_er.errors import InputError
from address_er.model.features import Features
from address_er.model.folder import NETWORK, SCOUT, ModelFiles
from address_er.policy import LEVELS
from address_er.text.arrays import Floats

DEVICES = ("auto", "cpu", "cuda")
# The scout settles a pair when its logit is beyond this: a probability under 1% or over 99%.
SURE = 4.6
# Tokens in one call: on a CPU, few enough for a layer's output to stay in the cache.
TOKENS_PER_CALL = {"cpu": 4096, "cuda": 1 << 20}

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}

# Features to the logits of levels and reasons, or to those of the tokens' roles.
Run: TypeAlias = Callable[[Features, str], Floats]


class Runtime:
    def __init__(self, files: ModelFiles, device: str) -> None:
        self.device = _choose(device)
        self.network = self._open(files.contents[NETWORK])
        # A GPU is idle either way, so the scout would only add a round trip.
        scouts = SCOUT in files.contents and self.device == "cpu"
        self.scout = self._open(files.contents[SCOUT]) if scouts else None

    def logits(self, features: Features, level: str) -> Floats:
        if self.scout is None:
            return self.network(features, "logits")
        logits = self.scout(features, "logits")
        needed = {level, "building"} if level == "unit" else {level}
        sureness = np.abs(logits[:, [LEVELS.index(name) for name in needed]]).min(axis=1)
        doubtful = np.flatnonzero(sureness < SURE)
        if len(doubtful):
            logits[doubtful] = self.network(features.take(doubtful), "logits")
        return logits

    def _open(self, graph: bytes) -> Run:
        options = onnxruntime.SessionOptions()
        # Matcher runs whole chunks in parallel, tokenising included.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(graph, options, [_PROVIDERS[self.device]])
        inputs = [argument.name for argument in session.get_inputs()]

        def run(features: Features, output: str) -> Floats:
            pairs, _, width = features.words.shape
            step = max(TOKENS_PER_CALL[self.device] // (2 * width), 1)
            feeds = (
                {name: getattr(features, name)[start : start + step] for name in inputs}
                for start in range(0, pairs, step)
            )
            return np.concatenate([session.run([output], feed)[0] for feed in feeds])

        return run


def _choose(device: str) -> str:
    if device not in DEVICES:
        raise InputError(f"There is no device '{device}'. Choose one of: {', '.join(DEVICES)}.")
    has_cuda = _PROVIDERS["cuda"] in onnxruntime.get_available_providers()
    if device == "cuda" and not has_cuda:
        raise InputError(
            "Scoring on CUDA needs a GPU and the onnxruntime-gpu package in place of onnxruntime. "
            "Install it, or use --device cpu."
        )
    return "cuda" if has_cuda and device != "cpu" else "cpu"
