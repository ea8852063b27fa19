import numpy as np
import pytest
from scipy.signal import find_peaks

import bandwise as bw
from bandwise.preprocessing.scatter import snv
from bandwise.simulation import PLANTED_BANDS, PLANTED_WIDTH


def class_means(spectra):
    values = snv(spectra.values)
    return np.array([values[spectra.labels == c].mean(axis=0) for c in np.unique(spectra.labels)])


def test_the_default_has_the_shape_and_the_bands_of_the_paper():
    spectra = bw.simulate_orchids()
    assert spectra.values.shape == (477, 7157)
    assert (spectra.axis[0], spectra.axis[-1], spectra.unit) == (550, 4000, "cm-1")
    assert len(set(spectra.labels)) == 13 and len(set(spectra.groups)) == 477
    assert all("simulated" in label for label in spectra.labels)
    peaks = spectra.axis[find_peaks(spectra.values.mean(axis=0), prominence=0.003)[0]]
    for band in 3322, 2924, 2849, 1620, 1417, 1369, 1237, 1023:
        assert np.abs(peaks - band).min() < 15


def test_a_seed_repeats_and_another_gives_new_plants():
    first, again, other = (bw.simulate_orchids(60, 200, seed) for seed in (0, 0, 1))
    assert np.array_equal(first.values, again.values)
    assert not np.allclose(first.values, other.values)
    assert not set(first.groups) & set(other.groups)


def test_the_varieties_are_the_same_for_any_seed_and_number_of_classes():
    few = class_means(bw.simulate_orchids(1300, 300, seed=0))
    many = class_means(bw.simulate_orchids(3000, 300, seed=1, n_classes=30))
    nearest = np.linalg.norm(few[:, None] - many, axis=2).argmin(axis=1)
    assert nearest.tolist() == list(range(13))


def test_classes_differ_at_the_planted_bands_alone():
    spectra = bw.simulate_orchids(2600, 700)
    spread = class_means(spectra).std(axis=0)
    distance = np.abs(spectra.axis[:, None] - PLANTED_BANDS).min(axis=1)
    assert spread[distance < 4].min() > 3 * spread[distance > 3 * PLANTED_WIDTH].max()


def test_methods_differ_on_it():
    known, new = bw.simulate_orchids(318, 400), bw.simulate_orchids(400, 400, seed=1)
    knn, svm, kl = (
        method.fit(snv(known.values), known.labels).score(snv(new.values), new.labels)
        for method in (bw.KNNClassifier(), bw.SVMClassifier(grid="coarse"), bw.KLClassifier())
    )
    assert knn < 0.7 < svm < kl - 0.03 and kl < 1


@pytest.mark.parametrize("bad", [{"n_spectra": 5}, {"n_points": 1}, {"seed": -1}, {"n_classes": 0}])
def test_impossible_sizes_are_refused(bad):
    with pytest.raises(bw.BandwiseError, match="at least one class"):
        bw.simulate_orchids(**bad)
