import numpy as np
import pytest
from numpy.testing import assert_allclose

import bandwise as bw
from bandwise.classifiers.margins import coded_folds, margins, soft_error

METHODS = [bw.KLClassifier, bw.LSSVMClassifier, bw.PLSDAClassifier, bw.SIMCAClassifier]


def test_a_margin_is_the_lead_over_the_best_other_class():
    assert margins(np.array([[5.0, 1, 3], [5, 1, 3]]), np.array([0, 1])).tolist() == [2, -4]


def test_the_soft_error_breaks_ties_and_ignores_scale():
    clear, narrow = soft_error(np.array([[1, 1, 1, -1], [1, 1, 0.1, -1]]))
    assert clear == pytest.approx(0.25, abs=1e-3) and narrow > clear
    assert soft_error(1e-9 * np.array([1, 1, 0.1, -1])) == pytest.approx(narrow)


def test_a_class_of_one_group_is_never_tested():
    y, groups = np.array([0] + [1, 2] * 6), np.arange(13)
    tested = []
    for train, test, y_train, y_test in coded_folds(y, groups, 0):
        present = np.unique(y[train])
        assert (present[y_train] == y[train]).all() and (present[y_test] == y[test]).all()
        tested += test.tolist()
    assert sorted(tested) == list(range(1, 13))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("samples", "copies"), [(1, 1), (1, 3), (2, 1), (2, 3), (3, 2)])
@pytest.mark.parametrize("n_points", [1, 40])
def test_tiny_sets_of_exact_copies_are_learnt(method, samples, copies, n_points):
    groups = np.repeat(np.arange(2 * samples), copies)
    y = groups // samples
    X = np.random.default_rng(0).normal(0, 0.1, (2 * samples, n_points))[groups] + 5 * y[:, None]
    assert method().fit(X, y, groups).score(X, y) == 1


@pytest.mark.parametrize("method", METHODS)
def test_neither_units_nor_class_names_change_the_answer(method):
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    X = rng.normal(size=(3, 50))[y] / 3 + rng.normal(size=(90, 50))
    expected = method().fit(X[:45], y[:45]).predict(X[45:])
    for scale in 1e-8, 1e8:
        assert_allclose(
            2 - method().fit(scale * X[:45], 2 - y[:45]).predict(scale * X[45:]), expected
        )
