"""Each notebook runs whole, with small values after its cell of parameters."""

from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def run(name, check, **parameters):
    """Run the notebook and then `check`, in its kernel. Give the number of pictures drawn."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    at = next(i for i, cell in enumerate(notebook.cells) if cell.metadata.get("tags"))
    values = "\n".join(f"{key} = {value!r}" for key, value in parameters.items())
    notebook.cells.insert(at + 1, nbformat.v4.new_code_cell(values))
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOKS}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


def test_the_paper_is_reproduced_with_its_plots(tmp_path):
    vectors = tmp_path / "vectors.txt"
    row = np.random.default_rng(0).normal(0, 0.4, 300)
    vectors.write_text(f"apt {' '.join(map(str, row))}\n")
    check = "assert {'plain', 'esim', 'esim-char', 'compact'} < found.runs.keys()"
    sizes = {"PAIRS": 60, "EPOCHS": 1, "RATES": (1e-4,)}
    assert run("paper", check, OUT=str(tmp_path), VECTORS=str(vectors), **sizes) == 2


def test_two_tables_are_linked_twice_and_queried(tmp_path):
    check = """
assert query("FROM runs ORDER BY run").changed_rows.tolist() == [len(records), 1]
assert len(query("FROM matches WHERE decision = 'match'")) > len(records) / 3
"""
    run("link", check, OUT=str(tmp_path / "linked"))


def test_errors_are_counted_by_kind():
    check = "assert by_kind.pairs.sum() == 300 > 5 * by_kind.errors.sum()"
    assert run("errors", check, PAIRS=300) == 1
