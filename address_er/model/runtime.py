"""Run a model's networks on features: the scout first, then the network where the scout doubts."""

import shutil
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np
import onnxruntime

from address_er.errors import InputError
from address_er.model import DEVICES
from address_er.model.features import Features
from address_er.model.folder import NETWORK, SCOUT, ModelFiles
from address_er.policy import LEVELS
from address_er.text.arrays import Floats

# The scout settles a pair when its logit is beyond this: a probability under 1% or over 99%.
SURE = 4.6
# Few enough for a layer's output to stay in the cache.
TOKENS_PER_CALL = {NETWORK: 1024, SCOUT: 4096}
# Fewer pairs of one width than this do not repay the trip to a GPU, or the seconds to start it.
PAIRS_WORTH_A_GPU = 1024

# Features to one of a network's outputs: "logits" of levels and reasons, or the tokens' "roles".
Run: TypeAlias = Callable[[Features, str], Floats]


class Networks(NamedTuple):
    network: Run
    scout: Run | None = None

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


class Runtime:
    """ONNX Runtime on a CPU, and torch on a GPU."""

    def __init__(self, files: ModelFiles, device: str) -> None:
        if device not in DEVICES:
            raise InputError(f"There is no device '{device}'. Choose one of: {', '.join(DEVICES)}.")
        self._files, self._device = files, device
        names = [name for name in (NETWORK, SCOUT) if name in files.contents]
        self.cpu = Networks(*(_open(files.contents[name], TOKENS_PER_CALL[name]) for name in names))
        if device == "cuda" and self.gpu is None:
            raise InputError(
                "Scoring on CUDA needs an NVIDIA GPU, and torch from the [train] extra. "
                "This machine lacks one or both: use --device cpu, or auto."
            )

    @cached_property
    def gpu(self) -> Networks | None:
        # Without the driver's own program there is no GPU, and no need to import torch to ask.
        if not (shutil.which("nvidia-smi") and find_spec("torch")):
            return None
        import torch

        from address_er.model.torch_runtime import open_networks

        return open_networks(self._files, "cuda") if torch.cuda.is_available() else None

    def logits(self, features: Features, level: str) -> Floats:
        is_large = len(features.words) >= PAIRS_WORTH_A_GPU
        on_gpu = self._device == "cuda" or (self._device == "auto" and is_large)
        return ((on_gpu and self.gpu) or self.cpu).logits(features, level)


def _open(graph: bytes, tokens_per_call: int) -> Run:
    options = onnxruntime.SessionOptions()
    # Matcher runs several calls at once.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    inputs = [argument.name for argument in session.get_inputs()]
    pick = attrgetter(*inputs)

    def run(features: Features, output: str) -> Floats:
        calls = features.in_calls(tokens_per_call)
        feeds = (dict(zip(inputs, pick(call.unpacked()), strict=True)) for call in calls)
        return np.concatenate([session.run([output], feed)[0] for feed in feeds])

    return run
