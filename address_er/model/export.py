"""Turn trained weights into the files of a model folder."""

import io
import warnings
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import onnxruntime
import torch
from matplotlib.figure import Figure
from torch import nn

from address_er.model import folder
from address_er.model.features import LETTERS_PER_WORD, RELATION_BYTES, TRAIT_BYTES, Features
from address_er.model.network import OUTPUT_NAMES

_OPSET = 17


def network_files(model: nn.ModuleDict) -> dict[str, bytes]:
    """ONNX to score with on a CPU, and plain arrays for torch."""
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    graphs = {f"{name}.onnx": _onnx(network.eval(), name) for name, network in model.items()}
    return graphs | {folder.WEIGHTS: folder.array_bytes(weights)}


def curves(history: list[dict[str, Any]]) -> bytes:
    """The learning curves, as a PNG."""
    figure = Figure(figsize=(11, 2.8), layout="constrained")
    epochs = [epoch["epoch"] for epoch in history]
    metrics = ("loss", "accuracy", "precision", "recall")
    for axes, metric in zip(figure.subplots(1, 4), metrics, strict=True):
        for split in ("train", "validation"):
            axes.plot(epochs, [epoch[split][metric] for epoch in history], ".-", label=split)
        axes.set(title=metric, xlabel="epoch")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.legend()
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=80)
    return buffer.getvalue()


def _onnx(network: nn.Module, name: str) -> bytes:
    pairs, width = 3, 5
    sample = (
        torch.ones(pairs, 2, width, dtype=torch.int32),
        torch.ones(pairs, 2, width, LETTERS_PER_WORD, dtype=torch.uint8),
        torch.ones(pairs, 2, width, 8 * (TRAIT_BYTES + RELATION_BYTES), dtype=torch.uint8),
        torch.ones(pairs, width, width, dtype=torch.uint8),
    )
    axes = {field: {0: "pairs", 2: "width"} for field in (*Features._fields, "roles")}
    axes |= {"relations": {0: "pairs", 1: "width", 2: "width"}, "logits": {0: "pairs"}}
    buffer: Any = io.BytesIO()
    # Tracing keeps each LSTM as one operator of any length, and warns that it is the older way.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            sample,
            buffer,
            dynamo=False,
            opset_version=_OPSET,
            input_names=list(Features._fields),
            output_names=list(OUTPUT_NAMES),
            dynamic_axes=axes,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    if name == "scout":  # its roles help it to learn, and nothing reads them
        graph = onnx.utils.Extractor(graph).extract_model(
            [i.name for i in graph.graph.input], ["logits"]
        )
    return _folded(graph)


def _folded(graph: onnx.ModelProto) -> bytes:
    """With its constants worked out now, and not each time that it is loaded."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with TemporaryDirectory() as scratch:
        options.optimized_model_filepath = f"{scratch}/folded.onnx"
        onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
        # The graph alone, since the rest names operator sets that older runtimes do not know.
        graph.graph.CopyFrom(onnx.load(options.optimized_model_filepath).graph)
    return bytes(graph.SerializeToString())
