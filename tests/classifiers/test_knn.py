import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from bandwise import KNNClassifier
from bandwise.validation.splits import tuning_folds


@given(st.integers(0, 99), st.integers(1, 20), st.integers(2, 5))
def test_the_votes_are_those_of_scikit_learn(seed, k, n_classes):
    rng = np.random.default_rng(seed)
    X, y, new = rng.normal(9, 1, (40, 6)), np.arange(40) % n_classes, rng.normal(9, 1, (600, 6))
    shares = KNeighborsClassifier(k).fit(X, y).predict_proba(new)
    tally = np.exp(KNNClassifier(k).fit(X, y).class_scores(new)) - 1 / n_classes
    assert np.array_equal(tally.round(), (shares * k).round())


def test_a_tie_goes_to_the_nearest_whatever_the_names():
    for y in ["a", "b"], ["b", "a"]:
        assert KNNClassifier(2).fit([[0], [1]], y).predict([[0.4], [0.6]]).tolist() == y


def test_k_is_as_good_as_that_of_a_grid_search():
    y = np.arange(150) % 2
    X = np.random.default_rng(0).normal(size=(150, 4)) + 0.6 * y[:, None]
    grid = {"n_neighbors": range(3, 21)}
    search = GridSearchCV(KNNClassifier(), grid, cv=tuning_folds(y, np.arange(150))).fit(X, y)
    assert KNNClassifier().fit(X, y).chosen()["k"] == search.best_params_["n_neighbors"] > 3


def test_replicates_do_not_flatter_a_small_k():
    y = np.arange(60) % 2
    X = np.random.default_rng(0).normal(size=(60, 4)) + 0.6 * y[:, None]
    groups = np.repeat(np.arange(60), 6)
    assert KNNClassifier().fit(X[groups], y[groups]).n_neighbors_ == 3
    assert KNNClassifier().fit(X[groups], y[groups], groups).n_neighbors_ > 6
