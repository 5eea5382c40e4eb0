"""Figures: precision against recall, calibration, and training curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from address_er.evaluate.metrics import Evaluation, measure

CALIBRATION_BINS = 10
CURVES = ("loss", "accuracy", "precision", "recall")
MARKERS = "osD^v<>PX*"
# Ten colours repeat, so the marker moves on by one more each time that they do.
COLOURS = 10


def quality_figure(evaluations: Mapping[str, Evaluation]) -> Figure:
    """Precision against recall for every method, and calibration for those with probabilities."""
    figure = Figure(figsize=(13, 5), layout="constrained")
    curves, calibration = figure.subplots(1, 2)
    calibration.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for index, (name, evaluation) in enumerate(evaluations.items()):
        colour, labels = f"C{index % COLOURS}", evaluation.pairs.labels
        probabilities = np.nan_to_num(evaluation.probabilities)
        point = measure(labels, evaluation.matches)
        if point["precision"] is not None and point["recall"] is not None:
            marker = MARKERS[(index + index // COLOURS) % len(MARKERS)]
            curves.plot(point["recall"], point["precision"], marker, color=colour, label=name)
        if labels.any() and not np.isin(probabilities, (0, 1)).all():
            precision, recall, _ = precision_recall_curve(labels, probabilities)
            curves.plot(recall, precision, color=colour, drawstyle="steps-post")
            usable = ~np.isnan(evaluation.probabilities)
            observed, predicted = calibration_curve(
                labels[usable], probabilities[usable], n_bins=CALIBRATION_BINS
            )
            calibration.plot(predicted, observed, "o-", color=colour)
    _label(curves, "Precision and recall (markers: probability 0.5)", "recall", "precision")
    _label(calibration, "Calibration", "mean probability", "share that are matches")
    if curves.get_legend_handles_labels()[0]:
        figure.legend(loc="outside right upper")
    return figure


def rates_figure(histories: Mapping[float, Sequence[Mapping[str, Any]]]) -> Figure:
    """The paper's Table VI: a row for each measure, and a column for each learning rate.

    A red line marks the epoch whose weights were kept. A run that diverged has no epochs.
    """
    figure = Figure(figsize=(3.2 * len(histories), 9), layout="constrained")
    grid = figure.subplots(len(CURVES), len(histories), sharey="row", squeeze=False)
    for column, (rate, history) in zip(grid.T, histories.items(), strict=True):
        column[0].set_title(f"learning rate {rate:g}{'' if history else ': diverged'}")
        column[-1].set_xlabel("epoch")
        epochs = [epoch["epoch"] for epoch in history]
        for axes, curve in zip(column, CURVES, strict=True):
            for split, colour in (("train", "C1"), ("validation", "C0")):
                values = [epoch[split][curve] for epoch in history]
                axes.plot(epochs, values, ".-", color=colour, label=split)
            if history:
                best = min(history, key=lambda epoch: epoch["validation"]["loss"])
                axes.axvline(best["epoch"], color="red", linewidth=0.8)
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    for axes, curve in zip(grid[:, 0], CURVES, strict=True):
        axes.set_ylabel(curve)
    grid[0, 0].legend()
    return figure


def _label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set(title=title, xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.grid(alpha=0.3)
