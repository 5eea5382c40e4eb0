"""Train a model on a table of labelled pairs, and write its folder."""

import json
import logging
import shutil
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from address_er.engine.distributed import launch
from address_er.engine.locations import is_path, overlap
from address_er.errors import InputError
from address_er.model import adapting, export, folder, loop, start
from address_er.model.config import Config
from address_er.model.examples import examples
from address_er.model.matcher import Matcher
from address_er.model.network import networks
from address_er.model.shards import ShardWriter
from address_er.model.sources import Pairs, open_pairs
from address_er.progress import progress

log = logging.getLogger(__name__)

# Beside the model folder while a run lasts: its prepared examples and its checkpoint.
WORK_SUFFIX = ".training"
_MARKER = "address-er-training"


def train(
    pairs: str | Path,
    out: str | Path,
    *,
    config: Config | str | Path | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    start_from: str | Path | None = None,
    device: str = "auto",
    workers: int | None = None,
    engine: str = "embedded",
    encoding: str | None = None,
) -> dict[str, Any]:
    """Write a model folder and give its card. The same call resumes a run that was killed.

    `start_from` is a model folder or "shipped". `workers` are executors if the `engine` is Spark on
    a cluster, and otherwise processes on this machine. With none, this process trains.
    """
    target, work = _claim(str(out), str(pairs))
    loop.choose_device("cpu" if workers else device)
    base = Matcher.load(start_from, device="cpu") if start_from else None
    settings = _settings(config, base, epochs, seed)
    source = open_pairs(str(pairs), engine, encoding)
    digest, sizes, learns = source.survey()
    if base and sizes.total() < adapting.FEWEST_TO_HOLD_OUT:
        source = source.all_to_train_on()
        digest, sizes, learns = source.survey()
    if not sizes["train"] or not (base or sizes["validation"]):
        raise InputError(
            f"{pairs} has {sizes['train']} pairs to train on and {sizes['validation']} to validate "
            "with. Give more pairs, or a split column with both train and validation."
        )
    card = {
        "format": folder.FORMAT,
        "config": asdict(settings),
        "learned": base.files.card["learned"] if base else learns,
        "data": {"name": Path(pairs).name, "version": source.version, "digest": digest, **sizes},
        "started_from": base.files.digest if base else None,
    }

    if not _is_prepared(work, card):
        network = settings.network
        begin = start.from_model(base.files) if base else start.from_nothing(network, source)
        mixed = adapting.with_generated(source, base, settings.training.seed) if base else source
        _prepare(work, card, mixed, begin, sizes.total() if mixed is source else None)
    if workers:
        launch(partial(loop.fit, work, device), workers, engine)
    else:
        loop.fit(work, device)

    held_out = ("validation", "test") if base else ("test",)
    card = _export(work, card, settings)
    card["test"] = _accuracy(Matcher.load(work / "model", device="cpu"), source.of(*held_out))
    if base:
        card["test_before"] = _accuracy(base, source.of(*held_out))
    (work / "model" / folder.CARD).write_text(json.dumps(card, indent=1) + "\n")
    _publish(work, target)
    return card


def _claim(out: str, pairs: str) -> tuple[Path, Path]:
    """The model's folder and the run's, unless either holds something that is not ours."""
    if not is_path(out):
        raise InputError(f"A model is a local folder, and {out} is not one. Choose another --out.")
    target = Path(out).expanduser().resolve()
    work = target.with_name(target.name + WORK_SUFFIX)
    if overlap(str(target), pairs) or overlap(str(work), pairs):
        raise InputError(f"--out {out} holds the pairs, or is inside them. Choose another folder.")
    if target.exists():
        names = {path.name for path in target.iterdir()} if target.is_dir() else {""}
        if names and not {folder.CARD, folder.NETWORK} <= names <= set(folder.OWN_FILES):
            raise InputError(f"{out} exists and is not a model folder. Choose another --out.")
    if work.exists() and not (work / _MARKER).exists():
        raise InputError(f"Training needs {work} for its checkpoints. Choose another --out.")
    return target, work


def _settings(
    config: Config | str | Path | None, base: Matcher | None, epochs: int | None, seed: int | None
) -> Config:
    settings = config if isinstance(config, Config) else Config.load(config or "compact")
    if base:
        network = Config.from_dict(base.files.card["config"]).network
        settings = Config(network, settings.training if config else adapting.SETTINGS)
    given = {
        name: value for name, value in (("epochs", epochs), ("seed", seed)) if value is not None
    }
    return replace(settings, training=replace(settings.training, **given))  # type: ignore[arg-type]


def _is_prepared(work: Path, card: dict[str, Any]) -> bool:
    plan = json.loads((work / loop.PLAN).read_text()) if (work / loop.PLAN).exists() else {}
    return all(plan.get(name) == value for name, value in card.items())


def _prepare(
    work: Path, card: dict[str, Any], pairs: Pairs, begin: start.Start, total: int | None
) -> None:
    """Work out every pair's features once. The plan is written last, and marks them as whole."""
    if work.exists():
        shutil.rmtree(work)
    work.mkdir(mode=0o700, parents=True)
    (work / _MARKER).touch()
    files = folder.reader_files(begin.reader) | {loop.START: folder.array_bytes(begin.weights)}
    for name, content in files.items():
        (work / name).write_bytes(content)
    rows = {}
    total = total and total - card["data"].get("test", 0)
    with progress("reading", total, "pairs") as advance:
        for split in ("train", "validation"):
            writer = ShardWriter(work / split, card["config"]["training"]["batch_size"])
            for batch in pairs.of(split):
                for group in examples(batch, begin.reader, writer.rows):
                    writer.write(group)
                advance(len(batch))
            rows[split] = writer.rows
    if not all(rows.values()):
        shutil.rmtree(work)
        raise InputError(f"{pairs.name} has too few pairs of usable addresses. Check its columns.")
    plan = card | {"rows": rows, "words": len(begin.reader.words)}
    (work / "plan.new").write_text(json.dumps(plan))
    (work / "plan.new").replace(work / loop.PLAN)


def _export(work: Path, card: dict[str, Any], settings: Config) -> dict[str, Any]:
    plan, state = json.loads((work / loop.PLAN).read_text()), loop.load_checkpoint(work)
    model = networks(settings.network, plan["words"])
    model.load_state_dict(state["best"])
    card = card | {name: state[name] for name in ("best_epoch", "history")}
    card["data"] = card["data"] | {"usable": plan["rows"]["train"]}
    card["parameters"] = sum(weight.numel() for weight in model.parameters())
    files = {name: (work / name).read_bytes() for name in folder.READER_FILES}
    files |= export.network_files(model)
    files |= {
        folder.CURVES: export.curves(state["history"]),
        folder.CARD: json.dumps(card).encode(),
    }
    (work / "model").mkdir(exist_ok=True)
    for name, content in files.items():
        (work / "model" / name).write_bytes(content)
    return card


def _accuracy(matcher: Matcher, batches: Iterable[pa.RecordBatch]) -> dict[str, Any] | None:
    right = pairs = 0
    for batch in batches:
        probability = matcher.score_arrow(batch["address_1"], batch["address_2"])["probability"]
        same = pc.greater_equal(probability.fill_null(0), 0.5)
        right, pairs = right + pc.equal(same, batch["label"]).true_count, pairs + len(batch)
    return {"pairs": pairs, "accuracy": right / pairs} if pairs else None


def _publish(work: Path, target: Path) -> None:
    """Swap the finished folder in. The earlier model stays whole until the new one is."""
    shutil.rmtree(work / "earlier", ignore_errors=True)
    if target.exists():
        target.rename(work / "earlier")
    (work / "model").rename(target)
    shutil.rmtree(work)
