"""ESIM with characters (Chen et al., 2017): encode, align, compose, pool, classify."""

import torch
from torch import Tensor, nn

from address_er.model.config import Network
from address_er.model.features import ALPHABET, PADDING
from address_er.model.layers import Affinities, Observations, Verdicts, word_vectors
from address_er.model.scout import Scout
from address_er.policy import ROLES

OUTPUT_NAMES = ("logits", "roles")
_MASKED = -1e4


class Characters(nn.Module):
    """A vector for each word from its letters, by a BiLSTM or by a convolution."""

    def __init__(self, kind: str, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(ALPHABET) + 2, size // 2, padding_idx=PADDING)
        # LeCun's uniform initialiser, as in the paper.
        nn.init.kaiming_uniform_(self.embedding.weight[1:], nonlinearity="linear")
        self.recurrent = kind == "lstm"
        self.layer = (
            _bilstm(size // 2, size // 2) if self.recurrent else nn.Linear(size // 2 * 3, size)
        )

    def forward(self, letters: Tensor) -> Tensor:
        embedded = self.embedding(letters.flatten(0, 1).long())
        if self.recurrent:
            vectors = self.layer(embedded)[0]
        else:
            vectors = self.layer(
                torch.cat([embedded[:, :-2], embedded[:, 1:-1], embedded[:, 2:]], 2)
            )
        return torch.reshape(vectors.amax(1), (letters.shape[0], letters.shape[1], -1))


class Esim(nn.Module):
    """Gives a logit for each level and reason, and for each token's role.

    Both addresses go through the same weights and are pooled without regard to order, so the
    answer does not depend on which comes first.
    """

    def __init__(self, config: Network, words: int) -> None:
        super().__init__()
        hidden, size = config.hidden, config.word_size
        self.words = word_vectors(words, size)
        self.observations = Observations(size) if config.observations else None
        self.characters = None
        if config.characters != "none":
            self.characters = Characters(config.characters, config.character_size // 2 * 2)
            size += config.character_size // 2 * 2
        self.affinity = Affinities(strongest=4)
        self.encode = _bilstm(size, hidden)
        self.roles = nn.Linear(2 * hidden, len(ROLES))
        self.project = nn.Linear(8 * hidden + config.word_size * config.observations, hidden)
        self.compose = _bilstm(hidden, hidden)
        self.verdicts = Verdicts(4 * hidden, 2 * hidden, config.dropout)
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self, words: Tensor, letters: Tensor, traits: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Takes the arrays of `Features.unpacked`."""
        pairs, width = words.shape[0], words.shape[2]
        words = words.flatten(0, 1).long()
        present = (words != PADDING)[..., None].float()
        vectors = self.words(words)
        observed = []
        if self.observations is not None:
            vectors = vectors + self.observations(traits.flatten(0, 1))
            observed = [vectors]
        if self.characters is not None:
            vectors = torch.cat([vectors, self.characters(letters.flatten(0, 1))], 2)
        own = self.encode(self.dropout(vectors))[0]

        left, right = own.reshape(pairs, 2, width, -1).unbind(1)
        scores = left @ right.transpose(1, 2) + self.affinity(relations)
        absent = ((1 - present) * _MASKED).reshape(pairs, 2, 1, width)
        for_left = (scores + absent[:, 1]).softmax(2) @ right
        for_right = (scores.transpose(1, 2) + absent[:, 0]).softmax(2) @ left
        aligned = torch.stack([for_left, for_right], 1).flatten(0, 1)

        enhanced = torch.cat([own, aligned, own - aligned, own * aligned, *observed], 2)
        composed = self.compose(self.dropout(self.project(enhanced).relu()) * present)[0]
        shifted = (composed + 1) * present  # above zero, so that padding never wins the maximum
        pooled = torch.cat([shifted.sum(1) / present.sum(1), shifted.amax(1)], 1) - 1
        return self.verdicts(pooled), self.roles(own).reshape(pairs, 2, width, -1)


def networks(config: Network, words: int) -> nn.ModuleDict:
    """The network, and its scout if it has one."""
    built: dict[str, nn.Module] = {"network": Esim(config, words)}
    if config.scout_hidden:
        built["scout"] = Scout(config.scout_hidden, words)
    return nn.ModuleDict(built)


def _bilstm(inputs: int, hidden: int) -> nn.LSTM:
    return nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True)
