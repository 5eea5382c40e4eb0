"""The settings of a network and of its training, as `conf/*.toml` gives them."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from address_er.errors import InputError

BUILT_IN = ("compact", "esim", "esim-char", "gpu")


def _require(settings: object, **allowed: tuple[str, ...]) -> None:
    for name, value in vars(settings).items():
        if name in allowed and value not in allowed[name]:
            raise InputError(f"{name} is '{value}'. Choose one of: {', '.join(allowed[name])}.")
        default = getattr(type(settings), name)
        kind = (int, float) if isinstance(default, float) else type(default)
        if not isinstance(value, kind):
            raise InputError(f"{name} is {value!r}. It must be a value such as {default!r}.")


@dataclass(frozen=True)
class Network:
    hidden: int = 40  # of each direction of each BiLSTM
    word_size: int = 32
    characters: str = "conv"
    character_size: int = 12
    # Whether tokens come with the vocabulary's traits and with their relations to the other side.
    observations: bool = True
    vectors: str = ""  # "glove" or a file of word vectors; empty to learn them from nothing
    train_vectors: bool = False
    dropout: float = 0.0
    scout_hidden: int = 0  # the width of a second, small network that settles the easy pairs

    def __post_init__(self) -> None:
        _require(self, characters=("none", "conv", "lstm"))
        if min(self.hidden, self.word_size, self.character_size) < 1:
            raise InputError("hidden, word_size and character_size must be 1 or more.")


@dataclass(frozen=True)
class Training:
    epochs: int = 3
    patience: int = 2
    batch_size: int = 128
    optimiser: str = "adam"
    learning_rate: float = 0.004
    schedule: str = "decay"
    seed: int = 0

    def __post_init__(self) -> None:
        _require(self, optimiser=("adam", "muon"), schedule=("constant", "decay"))
        if min(self.epochs, self.patience, self.batch_size) < 1 or self.learning_rate <= 0:
            raise InputError("epochs, patience, batch_size and learning_rate must be above 0.")


@dataclass(frozen=True)
class Config:
    network: Network = field(default_factory=Network)
    training: Training = field(default_factory=Training)

    @classmethod
    def load(cls, source: str | Path = "compact") -> "Config":
        """A TOML file, or the name of one in `conf/`."""
        path = files("address_er.conf") / f"{source}.toml" if source in BUILT_IN else Path(source)
        try:
            return cls.from_dict(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (OSError, ValueError, TypeError) as error:
            choices = ", ".join(BUILT_IN)
            raise InputError(
                f"Cannot use {source} as training settings: {error}. "
                f"Give a file like conf/compact.toml, or one of: {choices}."
            ) from error

    @classmethod
    def from_dict(cls, settings: dict[str, Any]) -> "Config":
        if unknown := sorted(settings.keys() - {"network", "training"}):
            raise ValueError(f"it has {', '.join(unknown)} outside [network] and [training]")
        return cls(Network(**settings.get("network", {})), Training(**settings.get("training", {})))
