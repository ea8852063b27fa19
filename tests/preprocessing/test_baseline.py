import numpy as np
import pytest
from chemotools.baseline import RubberbandCorrection
from numpy.testing import assert_allclose
from pybaselines import Baseline

from bandwise.preprocessing.baseline import BASELINES, PENALISED, BaselineRemoval


@pytest.mark.parametrize("method", PENALISED)
def test_agrees_with_pybaselines(peaks, method):
    axis, X = peaks
    expected = [row - getattr(Baseline(axis), method)(row, lam=1e4)[0] for row in X]
    assert_allclose(BaselineRemoval(method, 1e4, axis).fit_transform(X), expected, atol=1e-9)


def test_the_rubber_band_agrees_with_chemotools(peaks):
    axis, X = peaks
    expected = RubberbandCorrection().fit_transform(X)
    assert_allclose(BaselineRemoval("rubberband", axis=axis).fit_transform(X), expected, atol=1e-9)


@pytest.mark.parametrize("n_points", [300, 1000, 7157])
def test_the_default_recovers_a_band_at_any_resolution(n_points):
    t = np.linspace(0, 1, n_points)
    band = np.exp(-(((t - 0.4) / 0.02) ** 2))
    measured = band + np.sin(2 * t) + np.random.default_rng(0).normal(0, 0.002, n_points)
    assert_allclose(BaselineRemoval().fit_transform([measured])[0], band, atol=0.03)


@pytest.mark.parametrize("method", BASELINES)
def test_a_straight_line_is_all_baseline(method):
    lines = [np.zeros(50), np.full(50, 0.3), np.linspace(1, 2, 50)]
    assert not BaselineRemoval(method).fit_transform(lines).any()
