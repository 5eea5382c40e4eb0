import csv
import json
import shutil
from pathlib import Path

import pytest

from address_er.cli import main
from address_er.engine.files import read_result

EXAMPLES = Path(__file__).parents[2] / "examples"


class Desk:
    """A user's folder, with the samples in it, and the command to run there."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *arguments):
        """What a command that succeeds prints with --json."""
        code = main([*map(str, arguments), "--json"])
        printed = self._capsys.readouterr()
        assert code == 0, printed.err
        self.log = printed.err
        return json.loads(printed.out)

    def refusal(self, *arguments):
        assert main(list(map(str, arguments))) == 2
        return self._capsys.readouterr().err

    def write(self, name, *rows):
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    def read(self, name):
        return read_result(name).read_all().to_pylist()


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Desk(capsys)
