import subprocess
import sys

from address_er.cli import main


def decisive(result):
    return {
        part["role"]: (part["first"], part["second"])
        for part in result["parts"]
        if part["decisive"]
    }


def test_the_words_that_differ_are_marked(desk):
    result = desk.run("compare", "Apt 3, 12 N Oak St, Lima OH", "14 North Oak Street, Lima")
    assert (result["decision"], result["reason"]) == ("different", "number_differs")
    assert decisive(result) == {"number": ("12", "14")}


def test_the_words_that_agree_are_marked(desk):
    result = desk.run("compare", "PO Box 12, Lima OH", "P.O. Box 12 Lima 45801")
    assert decisive(result) == {"box": ("PO Box 12", "P.O. Box 12")}


def test_the_level_can_be_chosen(desk):
    result = desk.run("compare", "Flat 1, 12 Oak St", "Flat 2, 12 Oak St", "--level", "unit")
    assert decisive(result) == {"unit": ("Flat 1", "Flat 2")}


def test_an_unusable_address_has_no_parts(desk):
    result = desk.run("compare", "N/A", "12 Oak St")
    assert result == {
        "probability": None,
        "decision": "unusable",
        "reason": "placeholder",
        "parts": [],
    }


def test_the_addresses_are_aligned_and_stay_text(capsys):
    assert main(["compare", "12 Oak St, Leeds \x1b[2J", "12 Elm Street, Leeds"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("different: street_differs, probability 0.0")
    assert [line.split() for line in printed.splitlines() if line.startswith("* street")] == [
        ["*", "street", "Oak", "|", "Elm"]
    ]
    assert "\x1b" not in printed


def test_a_missing_model_is_named(desk):
    assert "nowhere is not a whole model" in desk.refusal("compare", "a", "b", "--model", "nowhere")


def test_comparing_imports_no_heavy_library():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "address_er",
        "compare",
        "1 A St",
        "1 A St",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "onnxruntime" in imports
    assert not [
        name for name in ("pandas.core", "torch", "duckdb", "pyspark") if f" {name}" in imports
    ]
