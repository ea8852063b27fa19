import json

import numpy as np
import pytest

import bandwise

AXIS = np.arange(1000.0, 1801, 4)


def absorbance(axis, centre, height):
    return 0.1 + axis / 1e4 + height * np.exp(-(((axis - centre) / 70) ** 2))


def save(path, header, axis, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.c_[axis, values], delimiter=",", header=header, comments="")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    for label, centre in (("oil", 1300), ("wax", 1500)):
        for number in range(12):
            values = absorbance(AXIS, centre + rng.normal(0, 6), rng.uniform(0.5, 0.7))
            noisy = values + rng.normal(0, 0.002, len(AXIS))
            save(folder / "set" / label / f"{number}.csv", "cm-1,Absorbance", AXIS, noisy)
    bandwise.train(bandwise.read(folder / "set")).save(folder / "model.bwm")
    return folder


def test_inspect_tells_what_was_understood(run, study):
    found = json.loads(run("inspect", study / "set", "--json").stdout)
    expected = {"format": "delimited text", "n_spectra": 24, "range": [1000, 1800], "unit": "cm-1"}
    expected |= {"kind": "absorbance", "classes": {"oil": 12, "wax": 12}, "problem": None}
    assert {name: found[name] for name in expected} == expected
    shown = run("inspect", study / "set", study / "model.bwm").stdout
    assert "oil 12, wax 12" in shown and "ensemble" in shown


def test_inspect_goes_on_past_a_bad_file(run, study, tmp_path):
    (tmp_path / "bad.csv").touch()
    assert run("inspect", tmp_path / "bad.csv").exit_code == 2
    save(tmp_path / "good.csv", "", AXIS, AXIS / 1e4)
    result = run("inspect", tmp_path)
    assert result.exit_code == 1
    assert "Unreadable: bad.csv: is empty" in result.stdout and "1000 to 1800" in result.stdout


def test_convert_writes_what_reads_back_the_same(run, study, tmp_path):
    assert run("convert", study / "set", "-o", tmp_path / "all.xlsx").exit_code == 0
    table, files = bandwise.read(tmp_path / "all.xlsx"), bandwise.read(study / "set")
    np.testing.assert_allclose(table.values, files.values, rtol=1e-15)
    assert (table.names.tolist(), table.labels.tolist()) == (
        files.names.tolist(),
        files.labels.tolist(),
    )


def test_convert_never_replaces_an_input(run, study):
    target = study / "set" / "oil" / "1.csv"
    before = target.read_bytes()
    result = run("convert", study / "set", "-o", target)
    assert (result.exit_code, target.read_bytes()) == (2, before)
    assert "is also an input" in result.stderr


def test_one_sample_gets_one_answer_however_it_was_saved(run, study, tmp_path):
    fine, nanometres = np.arange(2000, 900, -0.96), np.arange(5000.0, 10500, 6)
    save(tmp_path / "a.csv", "cm-1,Absorbance", AXIS, absorbance(AXIS, 1300, 0.6))
    save(tmp_path / "b.csv", "cm-1,%T", fine, 100 * 10 ** -absorbance(fine, 1300, 0.6))
    save(tmp_path / "c.csv", "nm,Absorbance", nanometres, absorbance(1e7 / nanometres, 1300, 0.6))
    save(tmp_path / "d.csv", "", AXIS[::-1], absorbance(AXIS[::-1], 1300, 0.6))
    save(tmp_path / "e.csv", "", AXIS[50:], absorbance(AXIS[50:], 1300, 0.6))
    (tmp_path / "f.csv").touch()
    result = run("identify", study / "model.bwm", tmp_path, "--json")
    *good, short, empty = json.loads(result.stdout)
    assert [(row["verdict"], row["label"]) for row in good] == [("identified", "oil")] * 4
    assert "covers 1200 to 1800" in short["reason"] and "is empty" in empty["reason"]
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("binary", "export"),
    [("jasco/243.jws", "jasco_text/243.txt"), ("opus/peach_juice.0", "dpt/peach_juice.dpt")],
)
def test_a_vendor_file_and_its_export_are_one_spectrum(shared, binary, export):
    both = bandwise.read([shared / "formats" / name for name in (binary, export)])
    np.testing.assert_allclose(*both.values, atol=5e-4)
