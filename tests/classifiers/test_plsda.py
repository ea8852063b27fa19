import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression

from bandwise import PLSDAClassifier


def interfered(n_rows, n_points, n_classes):
    """Weak class differences under four strong interferences."""
    rng = np.random.default_rng(0)
    y = np.arange(n_rows) % n_classes
    X = 10 * rng.normal(size=(n_rows, 4)) @ rng.normal(size=(4, n_points))
    return X + rng.normal(size=(n_classes, n_points))[y] + rng.normal(size=X.shape), y


@given(st.integers(1, 8), st.sampled_from([12, 100]), st.integers(2, 4), st.integers(-9, 6))
def test_agrees_with_scikit_learn_at_any_scale(count, n_points, n_classes, power):
    X, y = interfered(60, n_points, n_classes)
    pls = PLSRegression(count, scale=False, tol=1e-22, max_iter=10_000)
    expected = pls.fit(X[:50], np.eye(n_classes)[y[:50]]).predict(X[50:])
    X *= 10.0**power
    model = PLSDAClassifier(count).fit(X[:50], y[:50])
    assert_allclose(model.class_scores(X[50:]), expected, atol=1e-6)


@pytest.mark.parametrize("n_points", [12, 100])
def test_scores_loadings_and_vip_agree_with_scikit_learn(n_points):
    X, y = interfered(60, n_points, 3)
    pls = PLSRegression(6, scale=False, tol=1e-22, max_iter=10_000).fit(X, np.eye(3)[y])
    T, P, W, Q = pls.x_scores_, pls.x_loadings_, pls.x_weights_, pls.y_loadings_
    explained = np.diag(T.T @ T @ Q.T @ Q)
    model = PLSDAClassifier(6).fit(X, y)
    assert_allclose(model.vip_**2, n_points * W**2 @ explained / explained.sum(), atol=1e-6)
    assert_allclose(np.abs(model.latent_scores(X)), np.abs(T[:, :3]), atol=1e-5)
    assert_allclose(np.abs(model.loadings_), np.abs(P[:, :3]), atol=1e-6)
    rebuilt = np.var(T[:, :3] @ P[:, :3].T, axis=0).sum()
    assert model.explained_.sum() == pytest.approx(rebuilt / X.var(axis=0).sum())


def test_tuning_takes_enough_components_to_pass_the_interferences():
    X, y = interfered(200, 60, 3)
    model = PLSDAClassifier().fit(X[:60], y[:60])
    assert model.n_components_ >= 6
    assert model.accuracy_path_[0] < 0.6 and model.score(X[60:], y[60:]) > 0.98


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_components_are_capped_at_the_rank():
    assert PLSDAClassifier(50).fit(*interfered(6, 30, 2)).n_components_ == 5
