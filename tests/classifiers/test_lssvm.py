import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from bandwise import LSSVMClassifier
from bandwise.classifiers import lssvm


def rings(n_rows, seed=0):
    """Three concentric rings in a plane of a 50-point spectrum."""
    rng = np.random.default_rng(seed)
    y, angles = np.arange(n_rows) % 3, rng.uniform(0, 2 * np.pi, n_rows)
    plane = (1 + y[:, None]) * np.column_stack([np.cos(angles), np.sin(angles)])
    return plane @ np.random.default_rng(9).normal(size=(2, 50)) + rng.normal(
        0, 0.3, (n_rows, 50)
    ), y


def solved(T, y, new, gamma, sigma2):
    """Outputs from the LS-SVM's bordered linear system."""
    ones = np.ones((len(T), 1))
    kernel = np.exp(-cdist(np.vstack([T, new]), T, "sqeuclidean") / (2 * sigma2))
    system = np.block([[0, ones.T], [ones, kernel[: len(T)] + np.eye(len(T)) / gamma]])
    solution = np.linalg.solve(system, np.vstack([np.zeros(3), np.eye(3)[y]]))
    return kernel[len(T) :] @ solution[1:] + solution[0]


@given(st.integers(1, 15), st.floats(0.1, 1e4), st.floats(0.5, 100), st.sampled_from([30, 90]))
def test_agrees_with_a_direct_solve(count, gamma, sigma2, n_rows):
    (X, y), (new, _) = rings(n_rows), rings(10, 1)
    pca = PCA(count, svd_solver="full").fit(X)
    spreads = pca.transform(X).std(axis=0)
    expected = solved(pca.transform(X) / spreads, y, pca.transform(new) / spreads, gamma, sigma2)
    model = LSSVMClassifier(count, gamma, sigma2).fit(X, y)
    assert_allclose(model.class_scores(new), expected, atol=1e-6)


def test_the_sweep_reports_real_held_out_accuracy():
    X, y = rings(48)
    groups = np.arange(48) // 4
    model = LSSVMClassifier([2, 3, 6]).fit(X, y, groups)
    assert [row["n_components"] for row in model.sweep_] == [2, 3, 6]
    for row in model.sweep_:
        T = PCA(row["n_components"], svd_solver="full").fit_transform(X)
        T /= T.std(axis=0)
        outputs = [
            solved(T[groups != g], y[groups != g], T[groups == g], row["gamma"], row["sigma2"])
            for g in range(12)
        ]
        assert row["accuracy"] == pytest.approx(np.mean(np.vstack(outputs).argmax(axis=1) == y))


def test_tuning_separates_classes_that_no_line_can():
    assert LSSVMClassifier().fit(*rings(120)).score(*rings(300, 1)) > 0.97


def test_landmarks_stand_in_for_many_rows(monkeypatch):
    X, y = rings(600)
    exact = LSSVMClassifier(2, 10, 1).fit(X, y).class_scores(X)
    monkeypatch.setattr(lssvm, "EXACT_ROWS", 100)
    monkeypatch.setattr(lssvm, "LANDMARKS", 100)
    model = LSSVMClassifier(2, 10, 1).fit(X, y)
    assert len(model.support_) == 100
    assert_allclose(model.class_scores(X), exact, atol=0.01)


@pytest.mark.parametrize("count", [2, 4])
def test_training_rows_lie_in_the_region_of_their_prediction(count):
    X, y = rings(90)
    model = LSSVMClassifier(count).fit(X, np.array(["a", "b", "c"])[y])
    across, up, regions = model.decision_regions(80)
    T = model.principal_scores(X)
    cells = np.abs(T[:, [1]] - up).argmin(axis=1), np.abs(T[:, [0]] - across).argmin(axis=1)
    assert np.mean(regions[cells] == model.predict(X)) > 0.97
