"""What the speed benchmark measures. A row's name is feature/interface/input."""

import csv
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
COMMAND = Path(sys.executable).with_name("address-er")
WORK = (sys.executable, HERE / "speed_work.py")
PAIR = ("12 Oak St, Leeds", "Flat 2, 12 Oak Street, Leeds LS1 4AB")
MATCH_SQL = "address_match(address_1, address_2).probability"
# What takes a second or so is uneven, and is the median of several runs.
REPEATS = 9
PEER_REPEATS = 3  # it trains before each

USADDRESS = """
import csv, json, sys, time, usaddress
texts = [row["address_1"] for path in sys.argv[1:] for row in csv.DictReader(open(path))]
usaddress.parse(texts[0])
cpu, wall = time.process_time(), time.perf_counter()
for text in texts:
    usaddress.parse(text)
cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
print(json.dumps({"items": len(texts), "cpu_s": cpu, "wall_s": wall}))
"""


@dataclass(frozen=True)
class Sizes:
    small: int = 10_000
    large: int = 200_000
    udf: int = 2_000_000
    huge: int = 1_000_000


@dataclass(frozen=True)
class Input:
    """A file or folder that is generated when a chosen row first needs it."""

    kind: str
    sizes: tuple[int, ...]
    file: str = ""

    def make(self, folder: Path) -> Path:
        recipe = [self.kind, *map(str, self.sizes)]
        path = folder / ("-".join(recipe) + ("" if self.kind == "tables" else ".parquet"))
        if not path.exists():
            subprocess.run([sys.executable, HERE / "speed_inputs.py", *recipe, path], check=True)
        return path / self.file

    def __truediv__(self, file: str) -> "Input":
        return Input(self.kind, self.sizes, file)


@dataclass(frozen=True)
class Out:
    """A name in a folder that is empty when the row begins."""

    name: str = "out"


Command = Sequence[str | Path | Input | Out]


@dataclass(frozen=True)
class Row:
    """`items` counts pairs, records or addresses. A row that `reports` gives its own."""

    name: str
    command: Command
    items: int = 0
    reports: bool = False
    repeats: int = 1
    before: Command = ()


@dataclass(frozen=True)
class Peers:
    scripts: Path
    python: Path


def rows(sizes: Sizes, data: Path | None, peers: Peers | None) -> Iterator[Row]:
    floor = [sys.executable, "-c", "import numpy, pyarrow, onnxruntime"]
    yield Row("start/imports/-", floor, 1, repeats=REPEATS)
    for name, arguments in {"--help": (), "compare": PAIR, "parse": PAIR[1:]}.items():
        yield Row(f"{name.strip('-')}/command/one", [COMMAND, name, *arguments], 1, repeats=REPEATS)
    yield _work("compare/python/small", "compare", Input("realistic", (sizes.small,)))
    yield _work("generate/faker/small", "faker", str(2 * sizes.small))
    for size, count in {"small": sizes.small, "large": sizes.large}.items():
        yield from _on_pairs(size, count)
        yield from _on_records(size, count, min(count, sizes.small), peers)

    yield _work("score/spark-sql/huge", "udf", MATCH_SQL, Input("realistic", (sizes.udf,)))
    huge = Input("tables", (sizes.huge, sizes.huge))
    yield from _jobs("link/{}/huge", _link(huge), sizes.huge)
    pairs = Input("realistic", (sizes.small,))
    train: Command = [COMMAND, "train", pairs, "--epochs", "1", "--out", Out()]
    yield Row("train/command/small", train, sizes.small)
    if data:
        yield from _on_real_addresses(data, peers)


def _on_pairs(size: str, count: int) -> Iterator[Row]:
    pairs, paper = Input("realistic", (count,)), Input("paper", (count,))
    yield _work(f"parse/python/{size}", "parse", pairs)
    yield from _jobs(f"parse/{{}}/{size}", ["parse", pairs, "--address", "address_1"], count)
    yield _work(f"score/python/{size}", "score", "all", pairs)
    yield _work(f"score/python-one-thread/{size}", "score", "1", pairs)
    yield from _jobs(f"score/{{}}/{size}", ["score", pairs], count)
    yield _work(f"baselines/python/{size}", "baselines", paper)
    method: Command = ["score", paper, "--method", "segment-jaro-winkler"]
    yield from _jobs(f"baselines/{{}}/{size}", method, count)
    yield _work(f"generate/python/{size}", "generate", "realistic", str(count))
    yield _work(f"generate/python-paper/{size}", "generate", "paper", str(count))
    yield from _jobs(f"generate/{{}}/{size}", ["generate", "--pairs", str(count)], 2 * count)
    yield from _jobs(f"evaluate/{{}}/{size}", ["evaluate", pairs], count // 10, out=False)


def _on_records(size: str, count: int, messy: int, peers: Peers | None) -> Iterator[Row]:
    tables = Input("tables", (count, messy))
    yield _work(f"link/python/{size}", "link", tables)
    yield from _jobs(f"link/{{}}/{size}", _link(tables), messy)
    yield from _peers_link(size, tables, messy, peers, ["ukam"])
    dedupe: Command = ["dedupe", tables / "reference.csv"]
    yield _work(f"dedupe/python/{size}", *dedupe)
    yield from _jobs(f"dedupe/{{}}/{size}", dedupe, count)
    report: Command = [COMMAND, "report", Out(), "--out", Out("report.html")]
    yield Row(f"report/command/{size}", report, count, before=[COMMAND, *dedupe, "--out", Out()])


def _on_real_addresses(data: Path, peers: Peers | None) -> Iterator[Row]:
    pairs = sorted(data.glob("pairs/*.csv"))
    yield _work("parse/python/real", "parse", *pairs)
    yield _work("score/python/real", "score", "all", *pairs, repeats=REPEATS)
    if peers:
        yield Row("parse/usaddress/real", [peers.python, "-c", USADDRESS, *pairs], reports=True)
        boosting: Command = [peers.python, peers.scripts / "score_pairs.py", "boosting", *pairs]
        yield Row("score/boosting/real", boosting, reports=True, repeats=PEER_REPEATS)
    for folder in sorted(data.glob("tables/*/")):
        messy = _records_in(folder / "messy.csv")
        link: Command = [COMMAND, *_link(folder), "--out", Out()]
        yield Row(f"link/command/{folder.name}", link, messy)
        yield from _peers_link(folder.name, folder, messy, peers, ["ukam", "splink"])
    for path in sorted(data.glob("dedupe/*.csv")):
        command: Command = [COMMAND, "dedupe", path, "--out", Out()]
        yield Row(f"dedupe/command/{path.stem}", command, _records_in(path))


def _work(name: str, *arguments: str | Path | Input | Out, repeats: int = 1) -> Row:
    return Row(name, [*WORK, *arguments], reports=True, repeats=repeats)


def _jobs(name: str, arguments: Command, items: int, *, out: bool = True) -> Iterator[Row]:
    """The whole command on each engine, writing Delta."""
    command: Command = [COMMAND, *arguments, *(("--out", Out()) if out else ())]
    yield Row(name.format("command"), command, items)
    yield Row(name.format("spark"), [*command, "--engine", "spark"], items)


def _link(folder: Path | Input) -> Command:
    return ["link", folder / "messy.csv", folder / "reference.csv"]


def _peers_link(
    size: str, folder: Path | Input, items: int, peers: Peers | None, names: list[str]
) -> Iterator[Row]:
    if peers:
        for name in names:
            command: Command = [peers.python, peers.scripts / "link_tables.py", name, folder]
            yield Row(f"link/{name}/{size}", command, items, reports=True)


def _records_in(path: Path) -> int:
    with path.open(encoding="utf-8", newline="") as lines:
        return sum(1 for _ in csv.reader(lines)) - 1
