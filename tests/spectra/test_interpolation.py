import numpy as np
import pytest

import bandwise as bw
from bandwise.spectra.axes import local_steps, resampled

AXIS = np.linspace(900, 1800, 234)


def bands(axis):
    return np.exp(-(((axis - np.array([[1100], [1500]])) / 25) ** 2))


def brought(values, axis, target=AXIS):
    return resampled(bw.Spectra(values, axis), target, local_steps(target)).values


@pytest.mark.parametrize("n_points", [200, 235, 260, 300, 400, 1001])
def test_another_grid_is_far_closer_than_straight_lines_would_come(n_points):
    axis = np.linspace(899, 1803, n_points)
    by_lines = np.array([np.interp(AXIS, axis, row) for row in bands(axis)])
    error, lines_error = (
        abs(v - bands(AXIS)).max() for v in (brought(bands(axis), axis), by_lines)
    )
    assert error < lines_error / 10


@pytest.mark.parametrize("n_points", [300, 351, 468, 1000])
@pytest.mark.parametrize("kept", [slice(None), np.r_[5:60, 150:200]], ids=["whole", "ranges"])
def test_a_spectrum_joined_up_onto_a_finer_grid_comes_back(n_points, kept):
    values = bands(AXIS) + np.random.default_rng(0).normal(0, 0.01, (2, len(AXIS)))
    axis = np.linspace(900, 1800, n_points)
    finer = np.array([np.interp(axis, AXIS, row) for row in values])
    assert np.allclose(brought(finer, axis, AXIS[kept]), values[:, kept], atol=1e-6)


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_a_rounded_axis_is_the_same_axis(decimals):
    assert np.array_equal(brought(bands(AXIS), AXIS.round(decimals)), bands(AXIS))
    assert np.array_equal(brought(bands(AXIS), AXIS, AXIS.round(decimals)), bands(AXIS))


def test_a_shifted_axis_is_not():
    whole = np.arange(900.0, 1800, 4)
    assert np.allclose(brought(bands(whole + 0.4), whole + 0.4, whole), bands(whole), atol=1e-3)
