import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bandwise import BandwiseError, KLClassifier


def classes(sizes, n_points, seed=0):
    """Overlapping classes with unequal spreads, and some new rows."""
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    means, spreads = rng.uniform(0.5, 2, (2, len(sizes), n_points))
    return (
        means[y] + spreads[y] * rng.normal(size=(len(y), n_points)),
        y,
        rng.normal(1, 2, (99, n_points)),
    )


def literal(X, y, d1, d2, shrinkage, scaling, weighted):
    """[W1, W2], with every m x m matrix formed."""
    parts = [X[y == label] for label in np.unique(y)]
    priors = [len(part) / len(X) for part in parts]
    covariances = np.array([np.cov(part.T, bias=True) for part in parts])
    offsets = np.array([part.mean(axis=0) for part in parts]) - X.mean(axis=0)
    within = np.tensordot(priors, covariances, 1)
    between = offsets.T @ np.diag(priors) @ offsets
    L, U = np.linalg.eigh(within)
    B = U / np.sqrt(L + shrinkage * np.trace(within))
    W1 = B @ np.linalg.eigh(B.T @ between @ B)[1][:, ::-1][:, :d1]
    real = np.flatnonzero(L > 1e-10)
    shares = np.einsum("mi,jmn,ni->ji", U[:, real], covariances, U[:, real])
    if weighted:
        shares *= np.c_[priors]
    shares /= shares.sum(axis=0)
    chosen = real[np.argsort(-(shares * np.log(shares)).sum(axis=0))[:d2]]
    if scaling == "printed":
        return np.hstack([W / np.linalg.norm(W, 2) for W in (W1, U[:, chosen])])
    return np.hstack([W1, B[:, chosen]])


@pytest.mark.parametrize(("scaling", "weighted"), [("within", False), ("printed", True)])
@given(seed=st.integers(0, 99), n_points=st.sampled_from([8, 60]))
def test_the_row_space_fit_equals_the_literal_one(seed, n_points, scaling, weighted):
    X, y, new = classes([12, 7, 9, 5], n_points, seed)
    model = KLClassifier(2, 3, 1e-3, scaling, weighted_entropy=weighted).fit(X, y)
    W = literal(X, y, 2, 3, 1e-3, scaling, weighted)
    T = (new - X.mean(axis=0)) @ W
    assert_allclose(np.abs(model.transform(new)), np.abs(T), atol=1e-7)
    means = np.array([X[y == label].mean(axis=0) for label in range(4)])
    assert_allclose(model.distances(new), np.linalg.norm((new[:, None] - means) @ W, axis=2))


@given(st.integers(0, 99), st.lists(st.integers(10, 40), min_size=2, max_size=5))
def test_without_spread_features_it_is_lda(seed, sizes):
    X, y, new = classes(sizes, 6, seed)
    k = len(sizes)
    lda = LinearDiscriminantAnalysis(solver="svd", priors=np.full(k, 1 / k)).fit(X, y)
    assert_array_equal(KLClassifier(k - 1, 0, 0).fit(X, y).predict(new), lda.predict(new))


@pytest.mark.parametrize("sizes", [(400, 400), (900, 100), (100, 900)])
def test_the_direction_where_spreads_differ_ranks_first(sizes):
    y = np.repeat([0, 1], sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 6)) * [20, 9, 1, 0.5, 0.2, 0.1]
    X[y == 1, 2] *= 3
    model = KLClassifier(d2=1, shrinkage=0).fit(X, y)
    direction = model.weights_[:, model.d1_]
    assert abs(direction[2]) / np.linalg.norm(direction) > 0.99
    assert model.entropies_[0] < 0.6 * model.entropies_[1]


def test_features_are_in_units_of_within_class_spread():
    X, y, _ = classes([30, 20, 25], 10)
    model = KLClassifier(d2=2, shrinkage=0)
    residuals = model.fit_transform(X, y) - model.centroids_[y]
    assert_allclose(residuals.var(axis=0), 1)
    assert_allclose(model.centroids_[y, :2].var(axis=0), model.eigenvalues_)


def test_both_blocks_can_be_plotted_when_the_second_is_unused():
    X, y, new = classes([10, 10, 10], 40)
    model = KLClassifier(d2=0).fit(X, y)
    T1, T2 = model.score_blocks(new)
    assert_allclose(T1, model.transform(new))
    assert T2.shape == (99, 3)


def test_tuning_shrinks_little_when_the_signal_lies_under_interference():
    rng = np.random.default_rng(0)
    y = np.arange(240) % 2
    interference = rng.normal(size=(240, 5)) @ rng.normal(size=(5, 40))
    X = interference + 0.01 * (y[:, None] * rng.normal(size=40) + rng.normal(size=(240, 40)))
    assert KLClassifier().fit(X[:80], y[:80]).score(X[80:], y[80:]) > 0.95
    assert KLClassifier(shrinkage=1).fit(X[:80], y[:80]).score(X[80:], y[80:]) < 0.7


@pytest.mark.parametrize("bad", [{"d1": 0}, {"d2": "3"}, {"shrinkage": -1}, {"scaling": "x"}])
def test_bad_settings_are_named(bad):
    with pytest.raises(BandwiseError, match=next(iter(bad))):
        KLClassifier(**bad).fit(*classes([5, 5], 4)[:2])
