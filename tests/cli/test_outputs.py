"""No command replaces a file that is not its own earlier output of that kind."""

import os
import shlex
from pathlib import Path

import pandas as pd
import pytest

import bandwise as bw
from bandwise.utils.atomic import replacing

QUICK = ["--method", "knn", "--no-validate"]
COMMANDS = {
    "verdicts": ["identify", "m.bwm", "data.csv", "-o"],
    "converted": ["convert", "data.csv", "-o"],
    "model": ["train", "data.csv", *QUICK, "--no-report", "-o"],
    "report": ["validate", "m.bwm", "data.csv", "--report"],
}


@pytest.fixture(autouse=True)
def files(run, model, make_spectra, write_csv):
    write_csv(make_spectra(samples=4, seed=3))
    model.save("m.bwm")


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, "out.csv") for kind in COMMANDS]
    + [("verdicts", "out.xlsx"), ("verdicts", "out.json"), ("converted", "out.xlsx")],
)
def test_an_output_is_replaced_only_by_its_own_kind(run, kind, name):
    for _ in range(2):
        assert run(*COMMANDS[kind], name).exit_code == 0
    before = Path(name).read_bytes()
    for other in COMMANDS.keys() - {kind}:
        assert run(*COMMANDS[other], name).exit_code == 2
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("kind", "name"),
    [("verdicts", "a.csv"), ("converted", "a.csv"), ("model", "a.bwm"), ("report", "a.html")],
)
def test_a_users_file_is_kept_whatever_its_extension(run, kind, name):
    content = b"<html>mine</html>" if kind == "report" else Path("data.csv").read_bytes()
    Path(name).write_bytes(content)
    result = run(*COMMANDS[kind], name)
    assert (result.exit_code, Path(name).read_bytes()) == (2, content)
    assert "exists, and is not" in result.stderr


def test_verdicts_may_be_written_among_the_spectra_again(run):
    Path("today").mkdir()
    Path("data.csv").rename("today/data.csv")
    for _ in range(2):
        result = run("identify", "m.bwm", "today", "-o", "today/verdicts.csv")
    assert result.exit_code == 0 and len(pd.read_csv("today/verdicts.csv")) == 12


def test_a_new_model_never_stands_beside_the_old_report(run):
    assert run("train", "data.csv", *QUICK, "-o", "k.bwm").exit_code == 0
    assert Path("k.report.html").exists()
    assert run("train", "data.csv", *QUICK, "-o", "k.bwm", "--no-report").exit_code == 0
    assert not Path("k.report.html").exists()
    Path("k.report.html").write_text("mine", encoding="utf-8")
    assert run("train", "data.csv", *QUICK, "-o", "k.bwm", "--no-report").exit_code == 0
    assert run("train", "data.csv", *QUICK, "-o", "k.bwm").exit_code == 2
    assert Path("k.report.html").read_text(encoding="utf-8") == "mine"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_a_replaced_file_keeps_its_permissions():
    Path("m.bwm").chmod(0o640)
    with replacing("m.bwm") as file:
        file.write(b"new")
    assert Path("m.bwm").stat().st_mode & 0o777 == 0o640


def test_one_message_has_all_the_options_as_a_command(run, make_spectra):
    spectra = make_spectra("ab", samples=6, replicates=2)
    about = {"wood": spectra.labels, "site": ["n", "n", "s", "s"] * 6}
    about["sample"] = [row // 2 % 6 for row in range(24)]
    percent = pd.DataFrame(100 * 10**-spectra.values, columns=spectra.axis)
    with pd.ExcelWriter("study.xlsx") as book:
        for name in ("first run", "second run"):
            pd.DataFrame(about).join(percent).to_excel(book, sheet_name=name, index=False)
    refusal = run("train", "study.xlsx", *QUICK, "--no-report", "-o", "w.bwm")
    words = shlex.split(refusal.stderr.splitlines()[-1])
    assert refusal.exit_code == 2
    assert words[-8::2] == ["--sheet", "--label", "--kind", "--group"]
    assert run(*words[1:]).exit_code == 0
    assert bw.load("w.bwm").training.n_groups == 12
