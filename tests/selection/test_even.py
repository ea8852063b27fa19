import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bandwise.selection.even import evenly


@given(st.integers(2, 9000), st.integers(2, 200))
def test_the_steps_are_equal_and_span_the_axis(n_points, count):
    bands = evenly(n_points, count)
    steps = np.diff(bands)
    assert len(bands) == min(count, n_points) and steps.min() >= 1 and np.ptp(steps) <= 1
    assert 0 <= bands[0] <= steps.max() and 0 < n_points - bands[-1] <= steps.max()
