"""The manual's examples run, and its reference is complete."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from address_er.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The other pages' examples need a cluster, a GPU or the reader's own tables.
RUNNABLE = ("README.md", "tutorial.md", "commands.md", "files.md", "review.md", "paper-methods.md")


@pytest.mark.parametrize("page", [p for p in PAGES if p.name in RUNNABLE], ids=lambda p: p.name)
def test_a_pages_examples_run_in_their_order(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, {})
        for command in re.findall(r"^address-er (.*)", code.replace("\\\n", ""), re.M):
            assert main(shlex.split(command)) == 0, command


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_every_option(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.M))
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert options - set(re.findall(r"`(--[a-z-]+)`", reference)) == set()
    assert f"| `{command} " in reference


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.replace(" ", "-")) for h in headings], name
