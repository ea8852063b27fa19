import numpy as np
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from bandwise import PCALoadingSelector


def test_it_takes_the_peaks_and_valleys_of_the_loadings():
    rng = np.random.default_rng(0)
    a, b, c = np.exp(-(((np.arange(300) - np.array([[50], [140], [220]])) / 8) ** 2))
    X = rng.normal(0, (3, 1), (80, 2)) @ [a - 0.8 * b, c] + rng.normal(0, 1e-3, (80, 300))
    selector = PCALoadingSelector(n_components=2).fit(X, np.arange(80) % 2)
    assert selector.bands_.tolist() == [50, 140, 220]
    loadings = np.abs(PCA(2, svd_solver="full").fit(X).components_)
    expected = (loadings / loadings.max(axis=1, keepdims=True)).max(axis=0)
    assert_allclose(selector.importances_, expected, atol=1e-9)
