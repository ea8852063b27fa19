"""What every selector promises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import bandwise as bw
from bandwise.catalog import SELECTORS
from bandwise.preprocessing.scatter import snv
from bandwise.validation.splits import group_folds

QUICK = {"ssae-gb": {"hidden_layer_sizes": (16,)}, "cars": {"n_rounds": 12}}


@pytest.fixture(params=SELECTORS)
def selector(request):
    return getattr(bw, SELECTORS[request.param])(**QUICK.get(request.param, {}))


@pytest.fixture(scope="module")
def data():
    spectra = bw.simulate_orchids(48, 120, n_classes=4)
    return snv(spectra.values), spectra.labels


def test_is_a_scikit_learn_estimator(selector):
    results = check_estimator(selector, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_path_gives_what_separate_fits_give(selector, data):
    counts = [1, 7, 100, 500]
    for count, bands in zip(counts, selector.fit_path(*data, counts=counts), strict=True):
        alone = clone(selector).set_params(n_bands=count).fit(*data)
        assert np.array_equal(bands, alone.get_support(indices=True))
        assert np.array_equal(bands, alone.bands_)
        exact = not isinstance(selector, bw.CARSSelector)
        assert len(bands) == min(count, 120) if exact else 1 <= len(bands) <= count
    assert selector.importances_.shape == (120,)
    assert selector.importances_.min() >= 0 and selector.importances_.max() == 1


def test_the_names_of_the_classes_do_not_matter(selector, data):
    X, y = data
    renamed = np.array([7, 2, 9, 4])[np.unique(y, return_inverse=True)[1]]
    assert np.array_equal(clone(selector).fit(X, y).bands_, selector.fit(X, renamed).bands_)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("varying", [0, 2])
def test_constant_and_repeated_columns_are_survived(selector, data, varying):
    X = np.hstack([np.ones((48, 5)), np.tile(data[0][:, :varying], 3)])
    selector.set_params(n_bands=4).fit(X, data[1])
    assert 1 <= len(set(selector.bands_)) == len(selector.bands_) <= 4
    assert np.isfinite(selector.importances_).all()


def test_on_noise_it_validates_at_chance(selector):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(120), 2)
    X, y = rng.normal(size=(120, 300))[groups] + rng.normal(0, 0.01, (240, 300)), groups % 2
    right = []
    for train, test in group_folds(y, groups):
        selector.set_params(n_bands=15).fit(X[train], y[train], groups[train])
        svm = bw.SVMClassifier(1, 1 / 30).fit(selector.transform(X[train]), y[train])
        right.append(svm.score(selector.transform(X[test]), y[test]))
    assert np.mean(right) < 0.62


def test_one_class_is_refused(selector, data):
    with pytest.raises(bw.BandwiseError, match="one class"):
        selector.fit(data[0], ["a"] * 48)


@pytest.mark.parametrize("count", [0, -3, 2.5, "many"])
def test_a_bad_count_is_refused(selector, data, count):
    with pytest.raises(bw.BandwiseError, match="number of bands"):
        selector.set_params(n_bands=count).fit(*data)


@pytest.mark.parametrize("name", SELECTORS)
def test_a_model_with_it_reloads(name, make_spectra, tmp_path):
    model = bw.train(make_spectra(samples=6), "knn", select=f"{name}:6", validate=False)
    model.save(tmp_path / "model.bwm")
    new = make_spectra(seed=1)
    pd.testing.assert_frame_equal(
        bw.load(tmp_path / "model.bwm").identify(new), model.identify(new)
    )
