import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import cross_val_predict

from bandwise import CARSSelector
from bandwise.selection.cars import CARSRun
from bandwise.validation.splits import tuning_folds


@pytest.fixture(scope="module")
def data():
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 100))
    X[:, [10, 50, 90]] += 3 * np.eye(3)[y]
    return X, y


def test_the_rmsecv_is_that_of_scikit_learn(data):
    X, y = data
    folds, bands, Y = tuning_folds(y, np.arange(90)), np.arange(5, 60), np.eye(3)[y]
    pls = PLSRegression(4, scale=False, tol=1e-14, max_iter=5000)
    expected = np.sqrt(np.mean((cross_val_predict(pls, X[:, bands], Y, cv=folds) - Y) ** 2))
    assert CARSRun(X, y, folds).errors(bands)[3] == pytest.approx(expected, rel=1e-5)


def test_the_field_shrinks_exponentially_and_the_lowest_error_wins(data):
    cars = CARSSelector().fit(*data)
    quotas = 100 * np.exp(-np.log(100 / 2) / 49 * np.arange(50))
    assert np.all(cars.sizes_ <= quotas.round()) and np.all(np.diff(cars.sizes_) <= 0)
    assert cars.sizes_[0] < 100 and cars.sizes_[-1] == 2
    assert len(cars.bands_) == cars.sizes_[cars.errors_.argmin()]
    assert {10, 50, 90} <= set(cars.bands_)


def test_the_informative_columns_survive_longest(data):
    cars = CARSSelector(3).fit(*data)
    assert cars.bands_.tolist() == sorted(np.argsort(cars.importances_)[-3:]) == [10, 50, 90]
