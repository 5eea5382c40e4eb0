"""What the networks are asked to learn, and how well they are doing."""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from address_er.model.examples import NO_TARGET
from address_er.policy import LEVELS

BUILDING = LEVELS.index("building")
# The other levels, the reason and the roles matter less, and help by teaching what to look at.
LEVEL_WEIGHTS = tuple(1.0 if level == "building" else 0.2 for level in LEVELS)
REASON_WEIGHT, ROLE_WEIGHT = 0.3, 0.04


def total_loss(model: nn.ModuleDict, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The loss summed over the pairs and the networks, and the main network's building logits."""
    inputs = [batch[name] for name in ("words", "letters", "traits", "relations")]
    chances = batch["chances"]
    weights = (chances != NO_TARGET) * _level_weights(chances.device)
    losses, building = [], []
    for network in model.values():
        logits, roles = (output.float() for output in network(*inputs))
        levels, reasons = logits[:, : len(LEVELS)], logits[:, len(LEVELS) :]
        losses.append(
            binary_cross_entropy_with_logits(levels, chances.clamp(min=0), weights, reduction="sum")
            + REASON_WEIGHT * _classes(reasons, batch["reason"])
            + ROLE_WEIGHT * _classes(roles.flatten(0, 2), batch["roles"].flatten())
        )
        building.append(levels[:, BUILDING].detach())
    return torch.stack(losses).sum(), building[0]


@cache
def _level_weights(device: torch.device) -> Tensor:
    """Copied once, since a copy to a GPU waits for all the work before it."""
    return torch.tensor(LEVEL_WEIGHTS, device=device)


def _classes(logits: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(logits, targets.long(), ignore_index=NO_TARGET, reduction="sum")


@dataclass
class Tally:
    """Running totals at building level. They stay on the device, so that adding does not wait."""

    totals: Tensor

    @classmethod
    def on(cls, device: torch.device) -> "Tally":
        return cls(torch.zeros(5, dtype=torch.float64, device=device))

    def add(self, logits: Tensor, chances: Tensor) -> None:
        target = chances[:, BUILDING]
        said, same = logits > 0, target > 0.5
        loss = binary_cross_entropy_with_logits(logits, target, reduction="none")
        self.totals += torch.stack([torch.ones_like(loss), loss, said, same, said & same]).sum(1)

    def metrics(self) -> dict[str, float]:
        pairs, loss, said, same, both = self.totals.tolist()
        return {
            "pairs": pairs,
            "loss": loss / max(pairs, 1),
            "accuracy": 1 - (said + same - 2 * both) / max(pairs, 1),
            "precision": both / max(said, 1),
            "recall": both / max(same, 1),
        }
