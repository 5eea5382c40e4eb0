"""A small convolutional network that settles the easy pairs at a tenth of the ESIM's cost."""

import torch
from torch import Tensor, nn

from address_er.model.features import PADDING
from address_er.model.layers import Affinities, Observations, Verdicts, word_vectors
from address_er.policy import ROLES

# Each layer also sees the tokens this far before and after.
REACHES = (1, 2)
# Brings a sum over an address's tokens to about the size of one of them.
POOLED_TOKENS = 4


class Scout(nn.Module):
    """Takes and gives what `Esim` does. It aligns tokens by their relations alone.

    Tokens are the rows of one matrix wherever they can be, so that ONNX Runtime does a layer's
    product, bias and activation in one pass.
    """

    def __init__(self, size: int, words: int) -> None:
        super().__init__()
        self.size = size
        self.words = word_vectors(words, size)
        self.observations = Observations(size)
        self.encode = nn.ModuleList(nn.Linear(3 * size, size) for _ in REACHES)
        self.roles = nn.Linear(size, len(ROLES))
        self.affinity = Affinities(strongest=1)
        self.project = nn.Linear(2 * size, size)
        self.verdicts = Verdicts(size, 3 * size)

    def forward(
        self, words: Tensor, letters: Tensor, traits: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        width, size, words = words.shape[2], self.size, words.long()
        own = self.words(words.flatten()) + self.observations(traits.flatten(0, 2))
        for reach, layer in zip(REACHES, self.encode, strict=True):
            rows = own.reshape(-1, width, size)
            padded = nn.functional.pad(rows, (0, 0, reach, reach))
            around = torch.cat([padded[:, : -2 * reach], rows, padded[:, 2 * reach :]], 2)
            own = own + layer(around.reshape(-1, 3 * size)).relu()

        weights = self.affinity(relations)
        left, right = own.reshape(-1, 2, width, size).unbind(1)
        aligned = torch.stack([weights @ right, weights.transpose(1, 2) @ left], 1)
        compared = self.project(torch.cat([own, aligned.reshape(-1, size)], 1)).relu()
        shares = (words != PADDING).reshape(-1, 1, width) / POOLED_TOKENS
        pooled = (shares @ compared.reshape(-1, width, size)).reshape(-1, size)
        return self.verdicts(pooled), self.roles(own).reshape(-1, 2, width, len(ROLES))
