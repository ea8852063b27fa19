import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from bandwise.cli import app


@pytest.fixture
def run(tmp_path):
    rng = np.random.default_rng(0)
    codes = np.arange(24) % 2
    values = rng.normal(0.5, 0.02, (24, 40)) + np.outer(codes, np.resize([0.1, -0.1, 0], 40))
    values += np.sin(np.arange(40) / 5) ** 2
    table = pd.DataFrame(values, columns=1000 + np.arange(40))
    table.insert(0, "fibre", np.array(["[red]hemp", "cotton"])[codes])
    table.to_csv(tmp_path / "fibres.csv", index=False)
    start = ["compare", str(tmp_path / "fibres.csv"), "--label", "fibre"]
    return lambda options: CliRunner().invoke(app, start + options.split())


def test_json_has_every_selector_with_every_method(run):
    result = run("--methods kl,knn --select none,forward:4 --range 1000:1029 --folds 2 --json")
    document = json.loads(result.stdout)
    assert [(entry["selector"], entry["method"]) for entry in document] == [
        (None, "kl"),
        (None, "knn"),
        ("forward", "kl"),
        ("forward", "knn"),
    ]
    assert [(e["calibration_accuracy"], e["accuracy"]) for e in document[:3]] == [(1, 1)] * 3
    assert all(len(f["bands"]) == 4 and max(f["bands"]) < 1030 for f in document[2]["folds"])


def test_the_tables_of_the_paper_are_printed(run):
    printed = run("--methods kl,simca,lssvm --split rank-ks").stdout
    for text in "calibration samples", "specificity", "[red]hemp", "sigma2", "a tie between":
        assert text in printed


def test_a_setting_names_its_method(run):
    document = json.loads(run("--methods kl,knn --set kl.d2=2 --split rank-ks --json").stdout)
    assert document[0]["folds"][0]["parameters"]["d2"] == 2
    assert "kl.d2=3" in run("--methods kl --set d2=2").stderr


def test_an_unknown_method_is_one_message(run):
    result = run("--methods kl,lda")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no method 'lda'" in result.stderr


def test_a_paper_is_printed_under_its_own_numbers(run):
    printed = run("--paper karhunen-loeve").stdout
    for text in "Table 3. LS-SVM", "to [red]hemp", "Table 9.", "kl (paper)", "Bandwise's ensemble":
        assert text in printed


def test_a_workbook_holds_every_table_and_a_csv_the_first(run, tmp_path):
    for name in "out.xlsx", "out.csv", "out.xlsx", "out.csv":  # each replaces its earlier self
        assert run(f"--paper karhunen-loeve -o {tmp_path / name}").exit_code == 0
    sheets = pd.read_excel(tmp_path / "out.xlsx", sheet_name=None, engine="calamine")
    assert {"Methods", "Table 5", "Per class", "Per fold", "Predictions", "Split"} <= set(sheets)
    assert sheets["Table 6"]["tested"].tolist() == [6, 6, 6]
    columns = ["name", "accuracy", "low", "high", "against_best"]
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "out.csv")[columns], sheets["Methods"][columns], check_dtype=False
    )


@pytest.mark.parametrize("name", ["fibres.csv", "notes.csv", "notes.txt"])
def test_other_files_are_not_replaced(run, tmp_path, name):
    if name != "fibres.csv":
        (tmp_path / name).write_text("name,method\nmine,by hand\n")
    before = (tmp_path / name).read_bytes()
    result = run(f"--methods kl -o {tmp_path / name}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert (tmp_path / name).read_bytes() == before


def test_a_column_of_the_table_gives_the_split(run, tmp_path):
    table = pd.read_csv(tmp_path / "fibres.csv")
    table.insert(1, "held out", [0] * 20 + [1] * 4)
    table.rename(columns={"held out": "held"}).to_csv(tmp_path / "fibres.csv", index=False)
    assert "--split held=VALUE" in run("--methods kl --split held").stderr
    (entry,) = json.loads(run("--methods kl --split held=1 --json").stdout)
    assert entry["n_spectra"] == 4
