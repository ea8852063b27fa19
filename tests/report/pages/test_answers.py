"""The opening of a report says what was found."""

import numpy as np
import pytest

import bandwise as bw
from bandwise.report.pages.answers import confusions
from bandwise.report.pages.contents import contents
from bandwise.validation.metrics import Performance


def test_confusions_are_ranked_by_the_shares_that_they_print():
    labels = np.array([*"a" * 100, *"b" * 6])
    predicted = np.array([*"c" * 12, *"d" * 11, *"e" * 10, *"a" * 72, "b"])
    rows = np.arange(106)
    said = confusions(Performance(rows, rows, rows, labels, predicted))
    assert said.startswith("'b' was predicted as 'a' in 83.3% of its tests (5 of 6); 'a' was")
    assert "'e'" not in said and said.endswith("1 more such pair.")


def test_a_tie_has_no_winner(make_spectra):
    headlines = contents(bw.compare(make_spectra(samples=6), "kl,plsda")).headlines
    ((meaning, figure),) = headlines.items()
    assert figure == "100.0%" and meaning.startswith("by each of kl, plsda: a tie")


@pytest.mark.parametrize(
    "run",
    [
        lambda spectra: bw.train(spectra, "knn"),
        lambda spectra: bw.compare(spectra, "knn"),
        lambda spectra: bw.select(spectra, count=3, classifier="knn"),
    ],
)
def test_the_headline_names_a_class_that_is_never_found(run, make_spectra):
    spectra = make_spectra("ab", samples=20, points=30)
    spectra.labels[[0, -1]] = "z"
    meaning, *_ = contents(run(spectra)).headlines
    assert meaning.endswith("but 'z' is never found")


def test_replicates_of_one_name_are_counted_as_spectra_of_a_sample(make_spectra):
    spectra = make_spectra(samples=8, replicates=2)
    spectra.labels[:2] = "b"
    result = bw.compare(spectra.replace(names=spectra.groups), "knn")
    said = contents(result).answers["Which samples should be checked?"]
    assert said == "2 spectra of 1 sample were wrong in every test: 's0-0'."
