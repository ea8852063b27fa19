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
    for text in "calibration samples", "specificity", "[red]hemp", "sigma2", "too small for 6":
        assert text in printed


def test_a_setting_names_its_method(run):
    document = json.loads(run("--methods kl,knn --set kl.d2=2 --split rank-ks --json").stdout)
    assert document[0]["folds"][0]["parameters"]["d2"] == 2
    assert "kl.d2=3" in run("--methods kl --set d2=2").stderr


def test_an_unknown_method_is_one_message(run):
    result = run("--methods kl,lda")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no method 'lda'" in result.stderr
