import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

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


def grid(factor, offset, decimals):
    step = np.diff(AXIS)[0] / factor
    return np.arange(890 + offset * step, 1810, step).round(decimals)


GRIDS = st.builds(grid, st.floats(0.5, 1.9), st.floats(0, 1), st.sampled_from([0, 1, 6]))


@given(GRIDS, st.booleans())
def test_a_straight_line_comes_back_exactly(axis, whole_numbers):
    target = AXIS.round() if whole_numbers else AXIS
    assert np.allclose(brought(axis[None], axis, target), target, rtol=1e-12)


@given(st.floats(0.5, 3), st.floats(0, 1))
def test_so_does_a_cubic(factor, offset):
    cubic, axis = (
        np.polynomial.Polynomial([1, -2, 3, 4], domain=[900, 1800]),
        grid(factor, offset, 6),
    )
    assert np.allclose(brought(cubic(axis)[None], axis), cubic(AXIS), atol=1e-9)


@given(GRIDS, st.integers(0, 99))
def test_errors_in_the_values_are_not_blown_up(axis, seed):
    errors = np.random.default_rng(seed).uniform(-5e-6, 5e-6, (2, len(axis)))
    moved = brought(bands(axis) + errors, axis) - brought(bands(axis), axis)
    assert np.abs(moved).max() < 1e-5


@given(GRIDS)
def test_measured_points_keep_their_values(axis):
    values = np.random.default_rng(0).random((2, len(axis)))
    assert np.allclose(brought(values, axis, axis[3:-3:2]), values[:, 3:-3:2])


def test_a_grid_four_percent_finer_is_not_taken_for_an_axis_of_whole_numbers():
    whole, finer = np.arange(740.0, 1071), np.linspace(740, 1070, 344)
    assert np.allclose(brought(finer[None], finer, whole), whole)
