"""Folders as laboratories keep them, where a wrong guess would leak or mix kinds."""

from pathlib import Path

import numpy as np
import pytest

import bandwise as bw
from bandwise.spectra.metadata import label_candidates
from bandwise.workflows.preparation import prepare


@pytest.fixture
def save_all(tmp_path, make_spectra):
    """Saves 24 samples of two classes, twice each, under names made from a template."""

    def save(template, change=lambda row, values: values):
        spectra = make_spectra("ab", replicates=2)
        for row, values in enumerate(spectra.values):
            fields = {"sample": row // 2, "day": row % 2, "side": ("top", "base")[row % 2]}
            path = tmp_path / "data" / spectra.labels[row] / template.format(**fields)
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savetxt(path, np.c_[spectra.axis, change(row, values)], delimiter=",")
        return tmp_path / "data"

    return save


def test_samples_measured_on_several_days(save_all):
    folder = save_all("day{day}/S{sample}.csv")
    with pytest.raises(bw.BandwiseError, match="several subfolders"):
        prepare(bw.read(folder))
    for pattern, count in [
        ("{sample}", 24),
        ("S[0-9]+", 24),
        ("day?/{sample}.csv", 24),
        ("{sample}/*", 4),
    ]:
        assert len(set(prepare(bw.read(folder, group=pattern)).groups)) == count


def test_names_that_start_with_the_same_number_are_one_sample(save_all):
    spectra = prepare(bw.read(save_all("S{sample}_{side}.csv")))
    assert len(set(spectra.groups)) == 24


@pytest.mark.parametrize(("factor", "kind"), [(1, None), (100, "transmittance")])
def test_undeclared_files_of_two_kinds_are_refused(save_all, factor, kind):
    folder = save_all("S{sample}_{day}.csv", lambda row, v: factor * 10**-v if row % 3 == 1 else v)
    with pytest.raises(bw.BandwiseError, match=r"S0_1\.csv.*upside down"):
        bw.read(folder, kind=kind)


def test_saved_verdicts_are_passed_over(save_all, run, model):
    model.save("m.bwm")
    folder = save_all("S{sample}_{day}.csv")
    for name in ("out.csv", "out.xlsx"):
        assert run("identify", "m.bwm", folder, "-o", folder / name).exit_code == 0
    assert len(bw.read(folder)) == 48


def test_a_model_or_report_replaces_no_other_kind_of_file(save_all, run):
    folder, table = save_all("S{sample}_{day}.csv"), Path("other.csv")
    table.write_text("a,b\n1,2\n", encoding="utf-8")
    assert run("train", folder, "-o", table).exit_code == 2
    assert run("train", folder, "-o", "m.bwm", "--report", table).exit_code == 2
    assert table.read_text(encoding="utf-8") == "a,b\n1,2\n"


@pytest.mark.parametrize(
    ("pattern", "names", "groups"),
    [
        ("{sample}", ["s1", "s1_redo", "s2", "s2 (1)"], ["s1", "s1", "s2", "s2"]),
        ("{sample}_*", ["s_1_a", "s_1_a_redo", "s_1_redo", "s_2_a"], ["s_1"] * 3 + ["s_2"]),
        ("{sample}_?", ["s1_a", "s1_a (1)", "s2_a - Copy"], ["s1", "s1", "s2"]),
        ("{sample}", ["oil (1)", "oil (2)"], ["oil (1)", "oil (2)"]),
    ],
)
def test_a_pattern_joins_a_repeat_to_its_first_measurement(save_spectrum, pattern, names, groups):
    paths = [save_spectrum(f"{name}.csv") for name in names]
    assert bw.read(paths, group=pattern).groups.tolist() == groups


def test_a_listed_sample_without_a_file_is_noted_once_after_all_batches(save, save_spectrum):
    paths = [save_spectrum("a1.csv"), save_spectrum("b1.csv", axis=np.arange(1000.0, 1100))]
    paths.append(save("", "empty.csv"))
    sheet = save([["name", "label"], ["a1", "a"], ["lost7", "a"], ["b1", "b"]], "sheet.csv")
    first, second, fault = bw.io.read_batches(paths, labels=sheet)
    assert (first.notes, fault.name) == ((), "empty.csv")
    assert second.notes[-1].endswith("no spectrum was read for 1 listed sample: 'lost7'.")
    assert second.notes[-1] in bw.read(paths[:2], labels=sheet).notes


@pytest.mark.parametrize("title", ["instrument", "Instrument ID"])
def test_the_instrument_is_not_offered_as_the_label(title):
    columns = {title: np.array(["old", "new"] * 4), "variety": np.repeat(["a", "b"], 4)}
    assert label_candidates(columns) == ["variety"]
