import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from bandwise.cli.terminal import plain

COLUMNS = ("--label", "class", "--group", "sample")


def test_train_inspect_identify_and_validate(run, write_csv, make_spectra):
    data = write_csv(make_spectra(replicates=2))
    trained = json.loads(run("train", data, *COLUMNS, "-o", "m.bwm", "--json").stdout)
    assert (trained["n_spectra"], trained["n_groups"], trained["classes"]) == (72, 36, [*"abc"])
    assert trained["accuracy"] > 0.95
    assert trained["data_sha256"] in run("inspect", "m.bwm").stdout

    new = make_spectra(seed=1)
    write_csv(new, "new.csv")
    answers = json.loads(run("identify", "m.bwm", "new.csv", "--json").stdout)
    assert [answer["label"] for answer in answers] == new.labels.tolist()
    assert {"name", "verdict", "probability", "runner_up", "reason"} < set(answers[0])
    assert "Per sample" in run("identify", "m.bwm", data, "--group", "sample").stdout
    assert "Accuracy: 100.0%" in run("validate", "m.bwm", "new.csv", *COLUMNS).stdout


def test_training_options_reach_the_model(run, write_csv, make_spectra):
    options = "--method kl --set d2=1 --merge ab=a,b --exclude d --range 1000:1700 --alpha 0.1"
    data = write_csv(make_spectra("abcd"))
    trained = json.loads(run("train", data, *COLUMNS, *options.split(), "-o", "m", "--json").stdout)
    assert (trained["classes"], trained["settings"]["d2"], trained["alpha"]) == (
        ["ab", "c"],
        1,
        0.1,
    )
    assert trained["n_points"] == 92


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
def test_answers_are_written_with_hash_and_date(suffix, run, write_csv, model, make_spectra):
    model.save("m.bwm")
    new = make_spectra(seed=1)
    new.names[0] = "=1+1"
    run("identify", "m.bwm", write_csv(new), "--kind", "absorbance", "-o", f"out.{suffix}")
    readers = {"csv": pd.read_csv, "json": pd.read_json}
    table = readers.get(suffix, lambda p: pd.read_excel(p, engine="calamine"))(f"out.{suffix}")
    assert set(table["model_sha256"]) == {model.sha256} and table["date"].notna().all()
    assert table["name"][0] == ("'=1+1" if suffix == "csv" else "=1+1")


def test_a_flat_spectrum_costs_one_row_and_exit_status_1(run, write_csv, model, make_spectra):
    model.save("m.bwm")
    new = make_spectra(seed=1)
    new.values[1] = 0.5
    result = run("identify", "m.bwm", write_csv(new), "--json")
    first, flat, *_ = json.loads(result.stdout)
    assert (result.exit_code, first["label"], flat["label"]) == (1, "a", None)
    assert "flat" in flat["reason"]


def spoil(table, cell):
    table.iloc[4, 20] = cell
    return table


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda table: table.iloc[:4], "one class"),
        (lambda table: table.iloc[:0, :0], "no spectra"),
        (lambda table: table.drop(columns="class"), "no column"),
        (lambda table: spoil(table, "oops"), "oops"),
        (lambda table: spoil(table, ""), "empty"),
        (lambda table: table.assign(**dict.fromkeys(table.columns[3:], 1)), "flat"),
    ],
)
def test_bad_data_gets_one_message_and_no_output(damage, cause, run, write_csv, make_spectra):
    data = write_csv(make_spectra(points=40))
    damage(pd.read_csv(data, dtype=object)).to_csv(data, index=False)
    result = run("train", data, *COLUMNS, "-o", "m.bwm")
    assert result.exit_code == 2 and not result.stdout
    (message,) = result.stderr.splitlines()
    assert "data.csv" in message and cause in message
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_no_output_replaces_an_input(run, write_csv, model, make_spectra):
    data = write_csv(make_spectra())
    model.save("m.json")
    before = data.read_bytes(), Path("m.json").read_bytes()
    assert run("train", data, *COLUMNS, "-o", "data.csv").exit_code == 2
    assert run("identify", "m.json", data, "-o", "data.csv").exit_code == 2
    assert run("identify", "m.json", data, "-o", "m.json").exit_code == 2
    assert before == (data.read_bytes(), Path("m.json").read_bytes())


def test_the_demo_needs_no_files(run):
    document = json.loads(run("demo", "-o", "here", "--json").stdout)
    assert len(document["classes"]) == 13 and 0.9 < document["accuracy"] < 1
    assert document["new_samples"][-1]["verdict"] == "unusable"
    assert Path("here/orchids.bwm").is_file()


def test_escape_codes_are_shown_and_not_obeyed():
    assert plain("\x1b[2J[bold]é") == "\\x1b[2J[bold]é"


def test_help_loads_no_numerical_library():
    code = "import sys, bandwise.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("table", "options", "n_groups", "least"),
    [
        ("olive_oils.csv", ["--label", "Provenance", "--group", "Sample Number:"], 60, 0.88),
        ("chickpea.csv", [], 950, 0.94),
    ],
)
def test_public_tables(table, options, n_groups, least, run, shared):
    data = shared / "data" / "tables" / table
    trained = json.loads(run("train", data, *options, "-o", "m.bwm", "--json").stdout)
    assert trained["n_groups"] == n_groups and trained["accuracy"] > least
    assert len(json.loads(run("identify", "m.bwm", data, "--json").stdout)) == trained["n_spectra"]
