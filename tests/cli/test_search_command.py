import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def files(make_spectra, tmp_path):
    """A folder of references, one of them short, and a folder with a sample."""

    def write(name, spectra):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        np.savetxt(tmp_path / name, np.c_[spectra.axis, spectra.values[0]], delimiter=",")

    references = make_spectra("abcd", samples=1, contrast=0.5)
    for row, label in enumerate("abc"):
        write(f"refs/{label}_1.csv", references[row])
    write("refs/d_1.csv", references[3].at(slice(0, 25)))
    write("today/x.csv", make_spectra("b", samples=1, contrast=0.5, seed=1))


def test_a_folder_of_references_with_a_pattern_for_the_labels(run, files):
    result = run("search", "refs", "today", "--label", "{label}_*", "--top", 2, "--json")
    first, _ = json.loads(result.stdout)
    assert result.exit_code == 0
    assert (first["label"], first["match"], first["overlap"]) == ("b", "strong", 1)


def test_an_unusable_file_is_listed_and_sets_the_status(run, files, tmp_path):
    (tmp_path / "today/empty.csv").touch()
    for _ in range(2):  # its own outputs are replaced, and are not taken for samples
        result = run("search", "refs", "today", "-o", "today/hits.csv", "--report", "today/r.html")
        assert result.exit_code == 1
        assert "2 spectra: 1 unusable, 1 strong." in result.stdout
    hits = pd.read_csv("today/hits.csv")
    assert hits["usable"].tolist() == [False] * 4 + [True] * 4
    assert hits["date"].notna().all() and set(hits["library"]) == {"refs"}


def test_a_reference_is_never_written_over(run, files, tmp_path):
    before = (tmp_path / "refs/a_1.csv").read_bytes()
    assert run("search", "refs", "today", "-o", "refs/a_1.csv").exit_code == 2
    assert (tmp_path / "refs/a_1.csv").read_bytes() == before


def test_errors_in_the_library_name_its_own_options(run, files):
    result = run("search", "refs", "today", "--library-exclude", "nobody")
    assert result.exit_code == 2 and "--library-exclude" in result.stderr
    assert "b_1" not in run("search", "refs", "today", "--library-exclude", "b_1.csv").stdout
