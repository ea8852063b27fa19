import numpy as np
import pytest

from bandwise import EnsembleClassifier
from bandwise.classifiers.ensemble.views import main_views
from bandwise.linalg.kernels import squared_distances
from bandwise.linalg.ridge import kernel_ridge
from bandwise.spectra.binning import binned, bins


def test_held_out_outputs_equal_real_refits(make_spectra):
    spectra = make_spectra(samples=5, replicates=3)
    ensemble = EnsembleClassifier().fit(spectra.values, spectra.labels, spectra.groups)
    held = spectra.groups == spectra.groups[0]
    targets = (spectra.labels[~held, None] == ensemble.classes_) * 1.0
    for index, member in enumerate(ensemble.members_):
        scaled = member.scaling(member.view.of(spectra.values, [0]))
        kernel = member.kernel(squared_distances(scaled, scaled[~held]))
        refit = kernel_ridge(kernel[~held], targets, member.kernel.penalty, [])
        expected = kernel[held] @ refit.dual + refit.bias
        assert np.allclose(ensemble.held_out_outputs_[index, held], expected, atol=1e-6)


@pytest.mark.parametrize(("n_groups", "n_classes"), [(12, 3), (60, 2), (60, 4)])
def test_noise_gives_chance_and_no_confidence(n_groups, n_classes):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(n_groups), 3)
    X = rng.normal(size=(n_groups, 1000))[groups] + rng.normal(0, 0.01, (len(groups), 1000))
    ensemble = EnsembleClassifier().fit(X, groups % n_classes, groups)
    held_out = ensemble.scores_from(ensemble.held_out_outputs_).argmax(axis=1)
    assert np.mean(held_out == groups % n_classes) < 1 / n_classes + 0.25
    assert ensemble.predict_proba(rng.normal(size=(50, 1000))).max() < 0.85


def test_landmarks_bound_the_size_and_keep_the_accuracy(make_spectra):
    spectra, new = make_spectra(samples=100, contrast=0.01), make_spectra(seed=1, contrast=0.01)
    ensemble = EnsembleClassifier(n_landmarks=60).fit(spectra.values, spectra.labels)
    assert len(ensemble.landmarks_) == 60
    assert ensemble.score(new.values, new.labels) > 0.9


@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_the_unit_of_the_values_does_not_matter(factor, make_spectra):
    spectra, new = make_spectra(contrast=0.005), make_spectra(seed=1, contrast=0.005)
    plain, scaled = (
        EnsembleClassifier().fit(spectra.values * f, spectra.labels).predict_proba(new.values * f)
        for f in (1, factor)
    )
    assert np.allclose(plain, scaled, atol=1e-3)


@pytest.mark.parametrize("view", [view for view in main_views(1000) if view.derivative], ids=str)
def test_no_bin_or_derivative_crosses_a_gap(view):
    axis = np.r_[0:1501, 3000:4500]
    values = np.random.default_rng(0).normal(size=(3, len(axis)))
    starts, segment_starts = bins(axis)
    level, stepped = (
        view.of(binned(X, starts), segment_starts) for X in (values, values + 50 * (axis > 2000))
    )
    assert np.allclose(level, stepped, atol=1e-5)
