"""The paper's experiments: its pairs, its networks with several seeds, and four learning rates.

Each finished run is a folder named for its settings, so a study that was stopped goes on where it
was, and a smaller study in the same place loses nothing of a larger one.
"""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from address_er.api import generate_pairs
from address_er.errors import DivergedError
from address_er.generate.paper import DEFAULT_PAIRS
from address_er.model.config import Config
from address_er.model.folder import ModelFiles
from address_er.model.training import train
from address_er.model.vectors import GLOVE

log = logging.getLogger(__name__)

NETWORKS = ("esim", "esim-char", "compact")
# Table VI studies these rates on this network.
RATES, NETWORK_OF_RATES = (1e-2, 1e-3, 1e-4, 1e-5), "esim-char"
SEEDS = 5
PAIRS_SEED = 0

History = list[dict[str, Any]]


@dataclass(frozen=True)
class Study:
    """`epochs` and `vectors` apply to the paper's own two networks."""

    out: Path
    pairs: int = DEFAULT_PAIRS
    seeds: int = SEEDS
    epochs: int | None = None
    vectors: str = GLOVE
    networks: Sequence[str] = NETWORKS
    rates: Sequence[float] = RATES
    device: str = "auto"

    def table(self) -> Path:
        """The file of labelled pairs, which all runs share."""
        path = self.out / f"pairs-{self.pairs}.parquet"
        if not path.exists():
            generate_pairs(profile="paper", pairs=self.pairs, seed=PAIRS_SEED, out=path)
        return path

    def models(self) -> dict[str, list[Path]]:
        """The model folders of each network, one for each seed."""
        found: dict[str, list[Path]] = {name: [] for name in self.networks}
        # Seed by seed, so that a study cut short has a run of every network.
        for seed in range(self.seeds):
            for name in self.networks:
                found[name].append(self._trained(name, self.config(name, seed)))
        return found

    def histories(self) -> dict[float, History]:
        """The first seed's epochs at each learning rate. A run that diverged has none."""
        return {rate: self._history(rate) for rate in self.rates}

    def config(self, name: str, seed: int) -> Config:
        config = Config.load(name)
        network, training = config.network, replace(config.training, seed=seed)
        if network.vectors:
            network = replace(network, vectors=self.vectors)
            training = replace(training, epochs=self.epochs or training.epochs)
        return Config(network, training)

    def folder(self, name: str, config: Config) -> Path:
        settings = json.dumps([self.pairs, asdict(config)], sort_keys=True)
        digest = hashlib.sha256(settings.encode()).hexdigest()[:8]
        rate, seed = config.training.learning_rate, config.training.seed
        return self.out / "models" / f"{Path(name).stem}-rate{rate:g}-seed{seed}-{digest}"

    def _trained(self, name: str, config: Config) -> Path:
        folder = self.folder(name, config)
        if not folder.exists():
            log.info("training %s", folder.name)
            train(self.table(), folder, config=config, device=self.device)
        return folder

    def _history(self, rate: float) -> History:
        config = self.config(NETWORK_OF_RATES, seed=0)
        config = replace(config, training=replace(config.training, learning_rate=rate))
        diverged = Path(f"{self.folder(NETWORK_OF_RATES, config)}.diverged")
        if diverged.exists():
            return []
        try:
            return list(ModelFiles.read(self._trained(NETWORK_OF_RATES, config)).card["history"])
        except DivergedError:
            diverged.touch()
            return []
