import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import bandwise as bw
from bandwise.classifiers.svm import classifier as svm
from bandwise.preprocessing.scatter import snv
from bandwise.utils.codes import codes_of
from bandwise.validation.splits import tuning_folds


@pytest.fixture(scope="module")
def orchids():
    spectra = bw.simulate_orchids(72, 150, n_classes=6)
    return snv(spectra.values), codes_of(spectra.labels)


@given(st.integers(0, 99), st.integers(2, 5), st.sampled_from([0.1, 1, 30]))
def test_scores_are_the_worst_margins_of_scikit_learn(seed, n_classes, C):
    rng = np.random.default_rng(seed)
    y = rng.permutation(50) % n_classes
    X, new = rng.normal(size=(50, 4)) + y[:, None], rng.normal(1, 2, (600, 4))
    peer = SVC(C=C, gamma=0.2, decision_function_shape="ovo").fit(X, y)
    margins = np.zeros((600, n_classes, n_classes))
    pairs = peer.decision_function(new).reshape(600, -1)
    margins[:, *np.triu_indices(n_classes, 1)] = -pairs if n_classes == 2 else pairs
    expected = (margins - margins.mT).min(axis=2)

    ours = bw.SVMClassifier(C, 0.2).fit(X, y)
    assert_allclose(ours.class_scores(new), expected, atol=0.02)
    clear = np.sort(expected)[:, -2] < -0.05
    clear &= expected.max(axis=1) == 0
    assert np.array_equal(ours.predict(new)[clear], peer.predict(new)[clear])


@pytest.mark.parametrize("seed", [0, 1])
def test_the_pruned_search_finds_a_best_point_of_the_grid(orchids, seed):
    X, y = orchids
    distances = cdist(X, X, "sqeuclidean")
    Cs, gammas = 4.0 ** np.arange(-1, 5), 4.0 ** np.arange(-4, 2) / np.median(distances)
    folds = tuning_folds(y, np.arange(len(y)), seed=seed)
    C, gamma = svm.search_grid(distances, y, folds, Cs, gammas)
    search = GridSearchCV(bw.SVMClassifier(), {"C": Cs, "gamma": gammas}, cv=folds).fit(X, y)
    scores = search.cv_results_["mean_test_score"]
    ours = search.cv_results_["params"].index({"C": C, "gamma": gamma})
    assert scores[ours] == pytest.approx(scores.max()) and np.ptp(scores) > 0.1


def test_the_relative_grid_follows_the_scale_and_the_papers_does_not(orchids):
    X, y = orchids
    small, large = (bw.SVMClassifier(grid="coarse").fit(X * scale, y) for scale in (1, 1024))
    assert (large.C_, large.gamma_ * 1024**2) == pytest.approx((small.C_, small.gamma_))
    paper = bw.SVMClassifier(grid="paper").fit(X, y).chosen()
    assert set(np.log2(list(paper.values()))) <= set(range(-8, 9))


def test_one_parameter_can_be_fixed_while_the_other_is_tuned(orchids):
    assert bw.SVMClassifier(C=7).fit(*orchids).chosen()["C"] == 7
    assert bw.SVMClassifier(gamma=0.3).fit(*orchids).chosen()["gamma"] == 0.3


def test_a_class_of_one_group_is_learnt_although_a_fold_lacks_it():
    y = np.repeat([0, 1, 2], [6, 3, 6])
    X = np.random.default_rng(0).normal(0, 0.05, (15, 3)) + np.eye(3)[y]
    groups = np.where(y == 1, -1, np.arange(15))
    assert bw.SVMClassifier(grid="coarse").fit(X, y, groups).score(X, y) == 1


@pytest.mark.parametrize("bad", [{"C": 0}, {"gamma": "scale"}, {"grid": "fine"}])
def test_bad_settings_are_named(orchids, bad):
    with pytest.raises(bw.BandwiseError, match=next(iter(bad))):
        bw.SVMClassifier(**bad).fit(*orchids)


def test_too_many_spectra_are_refused():
    rows = np.arange(svm.MAX_SPECTRA + 1)
    with pytest.raises(bw.BandwiseError, match="at most 12,000"):
        bw.SVMClassifier().fit(rows[:, None], rows % 2)
