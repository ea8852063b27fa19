import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bandwise.spectra.sampling import sample_rows


@given(st.lists(st.integers(1, 300), min_size=1, max_size=6), st.integers(1, 400))
def test_every_class_gets_its_share_of_the_budget(sizes, most):
    y = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    rows = sample_rows(most, y)
    assert np.all(np.diff(rows) > 0)
    counts = np.bincount(y[rows], minlength=len(sizes))
    assert np.all(counts >= np.minimum(sizes, most // len(sizes)))
    assert len(rows) == min(most, len(y))


def test_rows_favour_small_classes_and_new_groups():
    labels, groups = np.repeat([0, 1], [90, 6]), np.arange(96) // 3
    rows = sample_rows(30, labels, groups)
    assert np.bincount(labels[rows]).tolist() == [24, 6]
    assert len(set(groups[rows[:24]])) == 24
