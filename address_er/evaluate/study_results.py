"""A study's results: the paper's Table VII beside ours, the errors by kind, and the plots."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np
import pyarrow as pa

from address_er.baselines.methods import load_methods
from address_er.engine import read_table
from address_er.evaluate.labelled import labelled_pairs
from address_er.evaluate.metrics import Evaluation, LabelledPairs, Scorer, evaluate
from address_er.evaluate.plots import quality_figure, rates_figure
from address_er.evaluate.study import History, Study
from address_er.evaluate.tables import MEASURES, markdown, share
from address_er.model.matcher import Matcher
from address_er.model.vectors import GLOVE

Figures = dict[str, Any]


@dataclass(frozen=True)
class Results:
    """`runs` has the figures of each row of the table: a baseline's once, a network's per seed."""

    study: Study
    runs: dict[str, list[Figures]]
    first_seed: dict[str, Evaluation]
    histories: dict[float, History]

    def text(self) -> str:
        """Markdown that says what ran, and how it did."""
        parts = [self._what_ran(), self._table_vii(), "Accuracy by kind:", self._kinds()]
        return "\n\n".join([*parts, self._rates()] if self.histories else parts) + "\n"

    def save(self) -> None:
        out = self.study.out
        (out / "results.md").write_text(self.text(), encoding="utf-8")
        (out / "results.json").write_text(json.dumps(self.runs, indent=1) + "\n")
        quality_figure(self.first_seed).savefig(out / "quality.png")
        if self.histories:
            rates_figure(self.histories).savefig(out / "rates.png")

    def _what_ran(self) -> str:
        study, lines = self.study, []
        for name in study.networks:
            epochs = [f"{run['best_epoch']} of {run['epochs']}" for run in self.runs[_train(name)]]
            lines.append(f"- {name} kept epoch {', '.join(epochs)}.")
        vectors = "GloVe" if study.vectors == GLOVE else Path(study.vectors).name
        size = f"Pairs: {study.pairs:,}. Seeds: {study.seeds}. Word vectors: {vectors}."
        return "\n".join([size, *lines])

    def _table_vii(self) -> str:
        paper = _published()
        rows = [
            [
                name,
                *paper.get(name, ["-"] * 4),
                *(_over_seeds(runs, measure) for measure in MEASURES),
                _over_seeds(runs, "seconds" if "epochs" in runs[0] else "cpu_seconds", 2),
                _over_seeds([run.get("real", {}) for run in runs], "accuracy"),
            ]
            for name, runs in self.runs.items()
        ]
        own = ["P", "R", "A", "s"]
        return markdown([["Method", *(f"Paper {part}" for part in own), *own, "Real A"], *rows])

    def _kinds(self) -> str:
        """The networks and the best baseline."""
        baselines = [name for name in self.first_seed if name not in self.study.networks]
        best = max(baselines, key=lambda name: self.runs[name][0]["accuracy"])
        names = [best, *self.study.networks]

        def accuracy(name: str, kind: str) -> str:
            return _over_seeds([run["by_kind"][kind] for run in self.runs[name]], "accuracy")

        kinds = self.runs[best][0]["by_kind"]
        return markdown([["Kind", *names], *([k, *(accuracy(n, k) for n in names)] for k in kinds)])

    def _rates(self) -> str:
        rows = [["Learning rate", "Epochs", "Lowest validation loss", "Its accuracy"]]
        for rate, history in self.histories.items():
            cells = ["diverged", "-", "-"]
            if history:
                best = min((epoch["validation"] for epoch in history), key=lambda own: own["loss"])
                cells = [str(len(history)), share(best["loss"]), share(best["accuracy"])]
            rows.append([f"{rate:g}", *cells])
        return markdown(rows)


def results(study: Study, real: Sequence[str | Path] = ()) -> Results:
    """Run what is left of the study, and judge each method: also on the `real` files, if any."""
    real_pairs = _joined(real) if real else None
    test_pairs = _read(study.table())
    models, histories = study.models(), study.histories()
    runs: dict[str, list[Figures]] = {}
    first_seed: dict[str, Evaluation] = {}

    def judge(name: str, scorer: Scorer) -> None:
        evaluation = evaluate(test_pairs, {name: scorer})[name]
        first_seed.setdefault(name, evaluation)
        figures = evaluation.figures()
        if real_pairs:
            figures["real"] = evaluate(real_pairs, {name: scorer})[name].figures()
        runs.setdefault(name, []).append(figures)

    for name, method in load_methods().items():
        judge(name, method)
    for name, folders in models.items():
        for folder in folders:
            matcher = Matcher.load(folder)
            runs.setdefault(_train(name), []).append(_training(matcher.files.card))
            judge(name, matcher)
    return Results(study, runs, first_seed, histories)


def _train(name: str) -> str:
    return f"{name} (train)"


def _training(card: Mapping[str, Any]) -> Figures:
    """The kept epoch's figures on the training pairs, and the wall time of all epochs."""
    history, best = card["history"], card["best_epoch"]
    seconds = sum(epoch["seconds"] for epoch in history)
    return {
        **history[best - 1]["train"],
        "seconds": seconds,
        "epochs": len(history),
        "best_epoch": best,
    }


def _read(path: str | Path) -> LabelledPairs:
    return labelled_pairs(read_table(str(path)), str(path))


def _joined(paths: Sequence[str | Path]) -> LabelledPairs:
    parts = list(map(_read, paths))
    left, right = (
        pa.concat_arrays([getattr(p, side) for p in parts]) for side in ("left", "right")
    )
    return LabelledPairs(left, right, np.concatenate([part.labels for part in parts]))


def _over_seeds(runs: Sequence[Figures], key: str, decimals: int = 3) -> str:
    """The mean and, of several, the standard deviation."""
    values = [run[key] for run in runs if run.get(key) is not None]
    if not values:
        return "-"
    spread = f" ({stdev(values):.{decimals}f})" if len(values) > 1 else ""
    return f"{mean(values):.{decimals}f}{spread}"


def _published() -> dict[str, list[str]]:
    text = (files("address_er.evaluate") / "data/table_vii.tsv").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    return {name: figures for name, *figures in rows}
