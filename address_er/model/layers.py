"""The layers that the ESIM and its scout have in common."""

import torch
from torch import Tensor, nn

from address_er.model.features import PADDING, RELATION_BYTES, TRAIT_BYTES
from address_er.model.relations import Relation
from address_er.policy import LEVELS, REASONS

OUTPUTS = len(LEVELS) + len(REASONS)


def word_vectors(words: int, size: int) -> nn.Embedding:
    vectors = nn.Embedding(words + 2, size, padding_idx=PADDING)
    nn.init.normal_(vectors.weight[1:], std=0.05)
    return vectors


class Affinities(nn.Module):
    """A weight for each relation, and 0 for none."""

    def __init__(self, strongest: float) -> None:
        super().__init__()
        # Related tokens start out aligned, which saves an epoch.
        self.weight = nn.Parameter(torch.linspace(0, strongest, len(Relation) + 1)[:, None])

    def forward(self, relations: Tensor) -> Tensor:
        weights = nn.functional.pad(self.weight[1:, 0], (1, 0))
        # As an embedding, this would cost ONNX Runtime a call to copy each number.
        return weights.gather(0, relations.flatten().long()).reshape(relations.shape)


class Observations(nn.Linear):
    """A vector for each token from the bits of its traits and relations."""

    def __init__(self, size: int) -> None:
        super().__init__(8 * (TRAIT_BYTES + RELATION_BYTES), size, bias=False)
        nn.init.normal_(self.weight, std=0.35)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.float())


class Verdicts(nn.Module):
    """A pair's logits from a vector for each address, without regard to which comes first."""

    def __init__(self, size: int, hidden: int, dropout: float = 0) -> None:
        super().__init__()
        self.classify = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * size, hidden), nn.ReLU())
        self.output = nn.Linear(hidden, OUTPUTS)

    def forward(self, pooled: Tensor) -> Tensor:
        first, second = pooled.reshape(-1, 2, pooled.shape[1]).unbind(1)
        either_way = torch.cat([first + second, torch.maximum(first, second)], 1)
        return torch.as_tensor(self.output(self.classify(either_way)))
