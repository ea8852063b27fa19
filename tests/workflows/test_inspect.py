import numpy as np
import pytest

from bandwise.errors import Option
from bandwise.workflows.inspect import inspect, needs


@pytest.fixture
def save_files(tmp_path, make_spectra, monkeypatch):
    """Saves four spectra of each of two classes in the folder `set`, and returns their labels."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set").mkdir()

    def save(template):
        spectra = make_spectra(["ash", "oak"], samples=4)
        for row, (label, values) in enumerate(zip(spectra.labels, spectra.values, strict=True)):
            name = template.format(label=label, number=101 + row)
            np.savetxt(f"set/{name}", np.c_[spectra.axis, values], delimiter=",")
        return spectra.labels

    return save


def test_classes_in_file_names_are_offered_as_a_pattern(save_files):
    save_files("{label}_{number}.csv")
    assert needs("set").options == [Option("label", "{label}_*")]
    assert needs("set", label="{label}_*") == ([], [])
    assert inspect("set").layout == "columns"


def test_a_sheet_among_the_files_is_offered_for_the_labels(save_files, tmp_path):
    labels = save_files("{number}.csv")
    rows = "".join(f"{101 + row},{label}\n" for row, label in enumerate(labels))
    (tmp_path / "set" / "woods.csv").write_text(f"file,wood\n{rows}", encoding="utf-8")
    (option,) = needs("set").options
    assert (option.name, option.value.replace("\\", "/")) == ("labels", "set/woods.csv")
