import numpy as np
import pytest
from chemotools import derivative
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from bandwise.preprocessing.derivatives import SavitzkyGolay


@pytest.mark.parametrize("degree", [0, 1, 2])
def test_agrees_with_chemotools(peaks, degree):
    axis, X = peaks
    expected = derivative.SavitzkyGolay(11, 3, degree, mode="interp").fit_transform(X)
    assert_allclose(SavitzkyGolay(11, 3, degree, axis).fit_transform(X), expected, atol=1e-12)


@given(st.integers(3, 40), st.integers(1, 12))
def test_a_parabola_is_differentiated_exactly_to_its_ends(n_points, half_width):
    t = np.arange(n_points)[None, :] * 1.0
    for degree, expected in enumerate([t**2, 2 * t, 2 + 0 * t]):
        step = SavitzkyGolay(2 * half_width + 1, 2, degree)
        assert_allclose(step.fit_transform(t**2), expected, atol=1e-8)


def test_a_jump_between_ranges_has_no_slope():
    axis = np.r_[0:30, 100:102, 200:230]
    assert_allclose(SavitzkyGolay(15, 2, 1, axis).fit_transform([axis // 100]), 0, atol=1e-12)
