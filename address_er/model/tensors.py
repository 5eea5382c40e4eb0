"""Features and examples as the tensors that a network takes."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor


def on_device(arrays: dict[str, NDArray[Any]], device: torch.device) -> dict[str, Tensor]:
    """The bits of `traits` are unpacked once they are there, so that an eighth as much travels."""
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    if device.type == "cuda":
        tensors = {k: v.pin_memory().to(device, non_blocking=True) for k, v in tensors.items()}
    bits = tensors["traits"][..., None] >> torch.arange(8, dtype=torch.uint8, device=device)
    return tensors | {"traits": (bits & 1).flatten(-2)}
