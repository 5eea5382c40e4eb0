"""``address-er evaluate``: precision, recall, accuracy and time on labelled pairs."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from address_er.cli import options
from address_er.errors import InputError

EXAMPLES = """\
address-er evaluate labelled.csv
address-er evaluate pairs --baselines --plots quality.png
address-er evaluate pairs --model my-model --method segment-levenshtein --json
"""

PLOT_FORMATS = (".png", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", metavar="PAIRS", help="labelled pairs; with a split column, its test rows")
    add("--left", metavar="COL", help="the first address (default: address_1)")
    add("--right", metavar="COL", help="the second address (default: address_2)")
    add("--baselines", action="store_true", help="judge every declared method beside the model")
    add("--method", action="append", metavar="NAME", help="judge this method too; may be repeated")
    add("--methods", metavar="FILE", help="a TOML file that declares more methods")
    add("--plots", metavar="FILE.png", help="draw precision-recall and calibration plots")
    options.add_model(parser)
    options.add_level(parser)
    options.add_device(parser)
    options.add_engine(parser)
    options.add_encoding(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    from address_er.baselines.methods import load_method, load_methods
    from address_er.engine import read_table
    from address_er.evaluate.labelled import labelled_pairs
    from address_er.evaluate.metrics import Scorer, evaluate
    from address_er.evaluate.tables import kinds_table, overall_table
    from address_er.model.matcher import Matcher

    if args.plots and Path(args.plots).suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"--plots must end in one of {', '.join(PLOT_FORMATS)}.")
    if args.methods and not (args.baselines or args.method):
        raise InputError("--methods only declares methods. Choose with --baselines or --method.")
    matcher = Matcher.load(args.model, level=args.level, device=args.device)
    scorers: dict[str, Scorer] = {args.model or "shipped": matcher}
    methods = load_methods(args.methods) if args.baselines else {}
    methods |= {name: load_method(name, args.methods) for name in args.method or ()}
    if shared := scorers.keys() & methods:
        raise InputError(f"The model and a method are both called {shared.pop()}. Rename one.")
    if methods and args.level != "building":
        raise InputError("The baselines know no level but building. Leave out --level.")
    scorers |= methods

    table = read_table(args.pairs, args.engine, args.encoding)
    evaluations = evaluate(labelled_pairs(table, args.pairs, args.left, args.right), scorers)
    figures = {name: evaluation.figures() for name, evaluation in evaluations.items()}
    if args.json:
        print(json.dumps(figures))
    else:
        for name, own in figures.items():
            if "by_kind" in own:
                print(name, kinds_table(own["by_kind"]), sep="\n\n", end="\n\n")
        print(overall_table(figures))
    if args.plots:
        from address_er.engine.files import replacing
        from address_er.evaluate.plots import quality_figure

        with replacing(args.plots) as path:
            quality_figure(evaluations).savefig(path)
