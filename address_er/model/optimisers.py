"""Adam, with Muon for the inner matrices if asked: it learns as much from fewer pairs."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

from address_er.model.config import Training

WEIGHT_DECAY = 0.02  # with Muon alone: the paper's Adam has none
MOMENTUM = 0.95
# The size of Adam's usual step, so that one learning rate serves both.
STEP_SIZE = 0.2
# Five rounds of this quintic bring every singular value near 1 (Jordan et al., 2024).
ROUNDS, QUINTIC = 5, (3.4445, -4.775, 2.0315)

_INNER_LAYERS = {"encode", "project", "compose", "classify"}


def optimisers(model: nn.Module, settings: Training) -> list[torch.optim.Optimizer]:
    weights = {name: w for name, w in model.named_parameters() if w.requires_grad}
    if settings.optimiser == "adam":
        return [torch.optim.Adam(weights.values(), fused=True)]
    inner = [
        name for name, w in weights.items() if w.ndim == 2 and _INNER_LAYERS & {*name.split(".")}
    ]
    muon = Muon([weights.pop(name) for name in inner], {"lr": settings.learning_rate})
    return [torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True), muon]


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal, for all the matrices of one shape at once.

    Torch's own works in bfloat16, which most CPUs emulate: it took 40% of a training step.
    """

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        group: dict[str, Any] = self.param_groups[0]
        by_shape = defaultdict(list)
        for weight in group["params"]:
            by_shape[weight.shape].append(weight)
        for shape, weights in by_shape.items():
            gradients = torch.stack([weight.grad for weight in weights])
            momentum = self.state[weights[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - MOMENTUM)
            steps = _orthogonal(gradients.lerp(momentum, MOMENTUM)) * STEP_SIZE * max(shape) ** 0.5
            for weight, step in zip(weights, steps, strict=True):
                weight.mul_(1 - group["lr"] * WEIGHT_DECAY).sub_(step, alpha=group["lr"])


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    a, b, c = QUINTIC
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(ROUNDS):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices
