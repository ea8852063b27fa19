import json
from pathlib import Path

import pytest


@pytest.fixture
def table(write_csv, make_spectra):
    return write_csv(make_spectra(samples=6))


@pytest.mark.parametrize(
    ("options", "written"),
    [([], ["m.v2.report.html"]), (["--report", "r.html"], ["r.html"]), (["--no-report"], [])],
)
def test_train_writes_a_report_unless_told_not_to(options, written, run, table):
    result = run("train", table, "-o", "m.v2.bwm", "--method", "knn", "--json", *options)
    assert json.loads(result.stdout)["n_spectra"] == 18
    assert [path.name for path in Path().glob("*.html")] == written
    assert all(name in result.stderr for name in written)


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("validate model.bwm", "A test on"),
        ("compare --methods knn", "Methods compared on"),
        ("select --count 2 --classifier knn", "Bands selected from"),
    ],
)
def test_the_other_commands_write_one_when_asked(command, title, run, table, model, monkeypatch):
    model.save("model.bwm")
    words = [*command.split(), table.name, "--report", "r.html"]
    monkeypatch.setattr("sys.argv", ["bandwise", *words])
    assert run(*words).exit_code == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert f"<h1>{title}" in page and f"<code>bandwise {' '.join(words)}</code>" in page


@pytest.mark.parametrize("command", ["train -o m.bwm", "validate model.bwm", "compare", "select"])
@pytest.mark.parametrize("target", ["data.csv", "missing/r.html"])
def test_a_report_never_replaces_an_input_or_fails_late(command, target, run, table, model):
    model.save("model.bwm")
    before = table.read_bytes()
    result = run(*command.split(), table, "--report", target)
    assert (result.exit_code, result.stdout) == (2, "")
    assert table.read_bytes() == before and not Path("m.bwm").exists()
