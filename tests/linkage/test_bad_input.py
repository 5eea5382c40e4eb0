"""Each refusal exits 2, says why, and writes nothing."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

from address_er.cli import main

GOOD = "id,address\n007,12 Oak St\n7,14 Oak St\n8,16 Oak St\n"


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("good.csv").write_text(GOOD)

    def run(command):
        before = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
        assert main(command.split()) == 2
        assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == before
        return capsys.readouterr().err

    return run


def test_one_message_names_every_fault(refusal):
    Path("ids.csv").write_text("id,address\na,1 Oak St\na,2 Oak St\n,3 Oak St\n")
    message = refusal("link ids.csv absent.csv --out out --model nowhere")
    for part in ("repeats 'a'", "empty in 1 row", "absent.csv does not exist", "nowhere"):
        assert part in message


def test_a_missing_column_hides_no_repeated_id(refusal):
    Path("ids.csv").write_text("id,place\na,1 Oak St\na,2 Oak St\n")
    message = refusal("dedupe ids.csv --out out --address street")
    for part in ("no column 'street'", "'id', 'place'", "repeats 'a'"):
        assert part in message


@pytest.mark.parametrize("out", ["good.csv", "./good.csv", "."])
def test_an_input_is_not_an_out(refusal, out):
    assert "input" in refusal(f"dedupe good.csv --out {out}")


@pytest.mark.parametrize("command", ["dedupe good.csv", "generate --pairs 5"])
@pytest.mark.parametrize("out", ["notes", "notes/todo.md", "table", "holder"])
def test_what_we_did_not_write_is_not_replaced(refusal, command, out):
    Path("notes").mkdir()
    Path("notes/todo.md").write_text("mine")
    for location in ("table", "holder/buildings"):
        write_deltalake(location, pa.table({"decision": ["x"]}))
    assert "did not write" in refusal(f"{command} --out {out}")


@pytest.mark.parametrize("command", ["link good.csv good.csv", "generate --pairs 5"])
def test_one_commands_result_is_not_anothers(refusal, command):
    assert main(["dedupe", "good.csv", "--out", "out"]) == 0
    assert "Choose another --out" in refusal(f"{command} --out out")


def test_a_half_loaded_export_is_refused_unless_it_is_meant(refusal):
    Path("half.csv").write_text("id,address\n007,12 Oak St\n")
    assert main(["link", "good.csv", "good.csv", "--out", "out"]) == 0
    for tables in ("half.csv good.csv", "good.csv half.csv"):
        assert "lacks 2 of the 3 rows" in refusal(f"link {tables} --out out")
    assert main(["link", "half.csv", "half.csv", "--out", "out", "--allow-shrink"]) == 0
    assert pa.table(DeltaTable("out/matches").scan())["id"].to_pylist() == ["007"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("candidate = 2", "candidate is no setting"),
        ("candidates = 0", "at least 1"),
        ("candidates = ", "cannot be read"),
        ("[thresholds]\nmatch = 0.05", "different <= match"),
    ],
)
def test_bad_settings_are_named(refusal, text, message):
    Path("settings.toml").write_text(text)
    assert message in refusal("dedupe good.csv --out out --config settings.toml")


@pytest.mark.parametrize("out", ["-", "out.json", "out.csv.gz", "out.html"])
def test_a_file_that_we_cannot_write_does_not_become_a_folder(refusal, out):
    assert "one-file result is" in refusal(f"dedupe good.csv --out {out}")


@pytest.mark.parametrize("command", ["dedupe good.csv", "generate --pairs 5"])
def test_a_path_that_delta_cannot_take_is_refused_before_the_work(refusal, engine, command):
    assert "holds [ ]" in refusal(f"{command} --out sites[2027]/out --engine {engine}")


def test_too_little_memory_says_how_to_give_more(refusal, monkeypatch):
    monkeypatch.setenv("ADDRESS_ER_MEMORY", "1MB")
    assert "Raise ADDRESS_ER_MEMORY" in refusal("dedupe good.csv --out out")


def test_a_folder_of_tables_is_no_table(refusal):
    assert main(["dedupe", "good.csv", "--out", "result"]) == 0
    assert "result/buildings, result/history" in refusal("dedupe result --out again.csv")


def test_a_folder_that_is_only_partly_parquet_is_no_table(refusal):
    Path("parts").mkdir()
    pq.write_table(pa.table({"address": ["1 Oak St"]}), "parts/a.parquet")
    Path("parts/b.md").write_text("notes")
    assert "parts is not a table" in refusal("dedupe parts --out out")


def test_more_rows_than_a_spreadsheet_holds_are_refused_before_the_work(refusal):
    assert "rows" in refusal("generate --pairs 2,000,000 --out pairs.xlsx")


def test_what_only_spark_reaches_says_so(refusal):
    assert "--engine spark" in refusal("dedupe table:crm.customers --out out")


def test_an_out_that_cannot_be_made_says_so(refusal):
    Path("plain").write_text("a file")
    assert "cannot be written" in refusal("dedupe good.csv --out plain/out")
