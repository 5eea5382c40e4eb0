"""``address-er train``: a model folder from a table of labelled pairs."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from typing import Any

from address_er.cli import options
from address_er.errors import InputError

EXAMPLES = """\
address-er generate --out pairs && address-er train pairs --out my-model
address-er train labels.csv --from shipped --out my-model
address-er train pairs --out my-model --config gpu --device cuda --workers 4
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pairs", metavar="PAIRS", help="a table of address_1, address_2 and label, or a review file"
    )
    parser.add_argument("--out", metavar="MODEL", required=True, help="the model folder to write")
    parser.add_argument(
        "--from", dest="start", metavar="MODEL", help="adapt this model folder, or 'shipped'"
    )
    parser.add_argument(
        "--config", metavar="FILE", help="a TOML file, or compact (default), gpu, esim or esim-char"
    )
    parser.add_argument("--epochs", metavar="N", type=options.positive, help="at most this many")
    parser.add_argument("--seed", metavar="S", type=int, help="of the weights and the shuffling")
    parser.add_argument(
        "--workers",
        metavar="N",
        type=options.positive,
        help="processes, one for each GPU; on a Spark cluster, executors (default: this process)",
    )
    options.add_device(parser)
    options.add_engine(parser)
    options.add_encoding(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    if missing := [name for name in ("torch", "petastorm", "onnx") if not find_spec(name)]:
        raise InputError(
            f"Training needs {' and '.join(missing)}. Install address-er with its extra, [train]."
        )
    from address_er.model.training import train

    card = train(
        args.pairs,
        args.out,
        config=args.config,
        epochs=args.epochs,
        seed=args.seed,
        start_from=args.start,
        device=args.device,
        workers=args.workers,
        engine=args.engine,
        encoding=args.encoding,
    )
    print(json.dumps(card) if args.json else _in_words(card, args.out))


def _in_words(card: dict[str, Any], out: str) -> str:
    lines = [f"Trained on {card['data']['train']:,} pairs, written to {out}"]
    if test := card["test"]:
        accuracy = f"{test['accuracy']:.2%}"
        if before := card.get("test_before"):
            accuracy = f"{before['accuracy']:.2%} before, {accuracy} after"
        lines.append(f"  accuracy on {test['pairs']:,} held-out pairs: {accuracy}")
    lines.append(f"  best epoch: {card['best_epoch']} of {len(card['history'])} (see curves.png)")
    use = f"  address-er link RECORDS REFERENCE --out OUT --model {shlex.quote(out)}"
    return "\n".join([*lines, "", "To use it:", use])
