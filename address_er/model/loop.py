"""The training loop, for one process or several. It needs a prepared folder and no Spark."""

import json
import logging
import math
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor, nn

from address_er.errors import AddressErError, DivergedError, InputError
from address_er.model import folder
from address_er.model.config import Config
from address_er.model.loss import Tally, total_loss
from address_er.model.network import networks
from address_er.model.optimisers import optimisers
from address_er.model.shards import read_batches
from address_er.model.tensors import on_device
from address_er.progress import progress

log = logging.getLogger(__name__)

PLAN, START, CHECKPOINT = "plan.json", "start.npz", "checkpoint.pt"
WARM_UP = 0.02  # of all the rows to be read
MAX_GRADIENT_NORM = 1.0
STEPS_BETWEEN_CHECKS = 50
# Guessing has a loss of 0.69.
DIVERGED_LOSS = 5


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("Torch finds no CUDA GPU on this machine. Use --device cpu, or auto.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))


def fit(work: Path, device_name: str = "auto") -> None:
    """Train on what `work` holds, from its checkpoint if it has one, and leave a checkpoint.

    In a process group, every worker calls this and reads a shard of its own.
    """
    if not (work / PLAN).exists():
        raise InputError(f"A worker cannot see {work}. Choose an --out that every machine mounts.")
    device = choose_device(device_name)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    _Trainer(work, device).run()


def load_checkpoint(work: Path) -> dict[str, Any]:
    return dict(torch.load(work / CHECKPOINT, map_location="cpu", weights_only=True))


@dataclass
class _Trainer:
    work: Path
    device: torch.device

    def __post_init__(self) -> None:
        plan = json.loads((self.work / PLAN).read_text())
        config = Config.from_dict(plan["config"])
        self.settings, self.rows = config.training, plan["rows"]
        self.rank, self.workers = (
            (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)
        )
        torch.manual_seed(self.settings.seed)
        self.model = networks(config.network, plan["words"])
        start = folder.load_arrays((self.work / START).read_bytes())
        self.model.load_state_dict({k: torch.from_numpy(v) for k, v in start.items()}, strict=False)
        if config.network.vectors and not config.network.train_vectors:
            self.model.get_parameter("network.words.weight").requires_grad_(False)
        self.model.to(self.device)
        self.weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        self.optimisers = optimisers(self.model, self.settings)

    def run(self) -> None:
        state: dict[str, Any] = {"history": []}
        if (self.work / CHECKPOINT).exists():
            state = load_checkpoint(self.work)
            self.model.load_state_dict(state["weights"])
            for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
                optimiser.load_state_dict(saved)
            log.info("resuming after epoch %d", len(state["history"]))
        history = state["history"]
        while len(history) < self.settings.epochs and _since_best(history) < self.settings.patience:
            epoch, started = len(history), time.monotonic()
            torch.manual_seed(self.settings.seed + 1000 * epoch + self.rank)
            scores = {"train": self._train(epoch), "validation": self._validate()}
            history.append({"epoch": epoch + 1, "seconds": time.monotonic() - started, **scores})
            message = "epoch %d: validation loss %.4f, accuracy %.4f"
            log.info(message, epoch + 1, *map(scores["validation"].get, ("loss", "accuracy")))
            state["weights"] = {k: v.cpu().clone() for k, v in self.model.state_dict().items()}
            state["optimisers"] = [optimiser.state_dict() for optimiser in self.optimisers]
            if _since_best(history) == 0:
                state["best"], state["best_epoch"] = state["weights"], epoch + 1
            if self.rank == 0:
                torch.save(state, self.work / f"{CHECKPOINT}.new")
                (self.work / f"{CHECKPOINT}.new").replace(self.work / CHECKPOINT)

    def _train(self, epoch: int) -> dict[str, float]:
        self.model.train()
        rows, tally, done = self.rows["train"], Tally.on(self.device), 0
        batches = self._batches("train", self.settings.batch_size, epoch)

        def note() -> str:
            return f"loss {tally.metrics()['loss']:.4f}"

        with progress(f"epoch {epoch + 1}", rows, "pairs", note) as advance:
            for step in range(rows + 1):
                self.model.zero_grad()
                size = 0
                if (batch := next(batches, None)) is not None:
                    loss = self._loss(batch, tally) / self.settings.batch_size / self.workers
                    torch.autograd.backward(loss)
                    size = len(batch["row"])
                # A worker whose shard has ended goes on, with no gradient, until all have.
                if not (size := self._share_gradients(size)):
                    break
                done += size
                self._step((epoch * rows + done) / (self.settings.epochs * rows))
                advance(size)
                if step % STEPS_BETWEEN_CHECKS == 0:
                    self._metrics(tally)
        return self._metrics(tally)

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        self.model.eval()
        tally = Tally.on(self.device)
        for batch in self._batches("validation", max(self.settings.batch_size, 256), 0):
            self._loss(batch, tally)
        self._check_read_once("validation")
        return self._metrics(tally)

    def _loss(self, batch: dict[str, Tensor], tally: Tally) -> Tensor:
        mixed = self.device.type == "cuda" and torch.cuda.is_bf16_supported()
        with torch.autocast(self.device.type, torch.bfloat16, enabled=mixed):
            loss, logits = total_loss(self.model, batch)
        tally.add(logits, batch["chances"])
        return loss

    def _batches(self, split: str, size: int, epoch: int) -> Iterator[dict[str, Tensor]]:
        self.reads = np.zeros(self.rows[split], np.int32)
        seed = 1000 * self.settings.seed + epoch
        for examples in read_batches(self.work / split, size, seed, self.rank, self.workers):
            np.add.at(self.reads, examples.row, 1)
            yield on_device(examples._asdict(), self.device)

    def _share_gradients(self, size: int) -> int:
        """Sum the workers' gradients, and give the number of pairs behind them."""
        if self.workers > 1:
            gradients = [
                w.grad if w.grad is not None else torch.zeros_like(w) for w in self.weights
            ]
            flat = torch.cat([*(g.flatten() for g in gradients), gradients[0].new_tensor([size])])
            *summed, total = torch.split(
                self._summed(flat), [*(w.numel() for w in self.weights), 1]
            )
            for weight, gradient in zip(self.weights, summed, strict=True):
                weight.grad = gradient.view_as(weight)
            size = int(total)
        if not size:
            self._check_read_once("train")
        return size

    def _step(self, finished: float) -> None:
        rate = self.settings.learning_rate
        if self.settings.schedule == "decay":
            rate *= min(finished / WARM_UP, 1.001 - finished)
        for network in self.model.values():
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM, foreach=True)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()

    def _summed(self, values: Tensor) -> Tensor:
        if self.workers > 1:
            values = values.to(self.device, copy=True)
            dist.all_reduce(values)
        return values

    def _check_read_once(self, split: str) -> None:
        if wrong := int((self._summed(torch.from_numpy(self.reads)) != 1).sum()):
            raise AddressErError(
                f"An epoch missed or repeated {wrong:,} of the {split} pairs. "
                f"Delete {self.work} and train again."
            )

    def _metrics(self, tally: Tally) -> dict[str, float]:
        metrics = Tally(self._summed(tally.totals)).metrics()
        if not math.isfinite(metrics["loss"]) or metrics["loss"] > DIVERGED_LOSS:
            raise DivergedError(
                f"Training diverged: the loss reached {metrics['loss']:.3g}. No model was written. "
                f"Set a learning_rate below {self.settings.learning_rate:g} with --config."
            )
        return metrics


def _since_best(history: list[dict[str, Any]]) -> int:
    losses = [epoch["validation"]["loss"] for epoch in history]
    return len(losses) - 1 - losses.index(min(losses)) if losses else 0
