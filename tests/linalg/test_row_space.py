import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from bandwise.linalg.kernels import squared_distances, typical_distance
from bandwise.linalg.row_space import RowSpace


@pytest.fixture(params=[(12, 40), (40, 12)], ids=["wide", "tall"])
def X(request):
    return np.random.default_rng(0).normal(3, 1, request.param)


def test_agrees_with_pca(X):
    space, pca = RowSpace(X), PCA(5).fit(X)
    assert np.allclose(np.abs(space.basis(5)), np.abs(pca.components_.T))
    assert np.allclose(space.variances[:5] * len(X) / (len(X) - 1), pca.explained_variance_)


def test_the_basis_is_orthonormal_and_loses_nothing(X):
    space = RowSpace(X)
    basis = space.basis()
    assert np.allclose(basis.T @ basis, np.eye(min(len(X) - 1, X.shape[1])))
    assert np.allclose(space.scores @ basis.T + space.mean, X)


def test_scores_keep_the_distances_between_rows(X):
    scores = RowSpace(X).scores
    assert np.allclose(squared_distances(scores, scores), cdist(X, X, "sqeuclidean"))


def test_the_typical_distance_ignores_duplicates():
    X = np.repeat([[0.0], [2.0]], [9, 1], axis=0)
    assert typical_distance(squared_distances(X, X)) == 4


def test_iteration_finds_the_leading_components_of_a_large_set(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 300)) / np.arange(1, 301) ** 2
    exact = RowSpace(X, 10)
    monkeypatch.setattr("bandwise.linalg.row_space.EXACT_SIZE", 20)
    iterated = RowSpace(X, 10)
    assert np.allclose(iterated.variances, exact.variances, rtol=1e-6, atol=0)
    assert np.allclose(np.abs(iterated.basis().T @ exact.basis()), np.eye(10), atol=1e-5)


def test_a_rough_subspace_holds_the_components_that_stand_out_of_the_noise():
    rng = np.random.default_rng(0)
    strengths = np.logspace(3, 0, 6)
    X = rng.normal(size=(300, 6)) * strengths @ rng.normal(size=(6, 400))
    X += rng.normal(size=X.shape)
    exact, rough = RowSpace(X, 30), RowSpace(X, 30, rough=True)
    assert np.allclose(np.abs(rough.basis(6).T @ exact.basis(6)), np.eye(6), atol=1e-3)
    assert np.allclose(rough.variances, exact.variances, rtol=0.25)
    assert not np.allclose(rough.variances, exact.variances, rtol=1e-6)
