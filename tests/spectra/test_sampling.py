import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bandwise.spectra.sampling import thinned


@given(st.lists(st.integers(1, 300), min_size=1, max_size=6), st.integers(1, 400))
def test_every_class_stays_within_the_budget(sizes, most):
    y = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    rows = thinned(y, most)
    assert np.all(np.diff(rows) > 0)
    assert np.all(np.bincount(y[rows]) >= np.minimum(sizes, 3))
    assert min(most, len(y)) - len(sizes) <= len(rows) <= most + 3 * len(sizes)
