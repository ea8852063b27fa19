import json

import pandas as pd
import pytest


@pytest.fixture
def select(run, write_csv, make_spectra):
    path = write_csv(make_spectra(samples=8, points=40))
    start = ["select", path, "--label", "class", "--group", "sample", "--classifier", "knn"]
    return lambda options: run(*start, "--unit", "cm-1", "--folds", 2, *options.split())


def test_the_tables_are_printed(select):
    printed = select("--method forward,pca-loading --count 5").stdout
    for text in "chosen by pca-loading", "cm-1", "amide III", "agree", "even", "full spectrum":
        assert text in printed


def test_json_holds_the_bands_in_the_units_of_the_axis(select):
    document = json.loads(select("--count 3 --range 1200:1500 --json").stdout)
    assert [1200 <= band["position"] <= 1500 for band in document["bands"]] == [True] * 3
    assert document["selectors"][0]["accuracy"] > 0.9


def test_an_unknown_selector_gets_one_message(select):
    result = select("--method spa")
    assert result.exit_code == 2 and "no selector 'spa'" in result.stderr and not result.stdout


def test_the_tables_are_written(select, tmp_path):
    for name in "bands.csv", "bands.xlsx", "bands.xlsx":
        document = json.loads(select(f"--count 3 --json -o {name}").stdout)
    positions = [band["position"] for band in document["bands"]]
    sheets = pd.read_excel(tmp_path / "bands.xlsx", sheet_name=None, engine="calamine")
    assert sheets["Bands"]["position"].tolist() == pytest.approx(positions)
    assert pd.read_csv(tmp_path / "bands.csv")["position"].tolist() == pytest.approx(positions)
    assert len(sheets["Importances"]) == 40


def test_a_file_of_the_users_is_not_replaced(select, tmp_path):
    (tmp_path / "bands.csv").write_text("position\n1030\n")
    assert "is not a table of bands" in select("-o bands.csv").stderr
