import numpy as np
import pytest

import bandwise as bw
from bandwise.library.grid import Grid


def on(axis):
    return bw.Spectra(np.sin(axis / 80), axis, "cm-1")


@pytest.mark.parametrize("step", [0.3, 1.93, 4, 16])
def test_one_curve_on_two_axes_gives_the_same_bins(step):
    references, sample = on(np.arange(600, 4000, 2.0)), on(np.arange(901.1, 3100, step))
    grid = Grid.shared(references, sample.axis)
    assert 900 <= grid.axis[0] < 920 and 3070 < grid.axis[-1] <= 3101
    assert np.median(np.diff(grid.axis)) >= step
    assert np.allclose(grid.values_of(sample), grid.values_of(references), atol=0.01)


def test_nothing_is_invented_in_a_gap():
    grid = Grid.shared(on(np.arange(600, 4000, 4.0)), np.r_[600:1800:4, 2600:4000:4.0])
    assert not ((grid.axis > 1800) & (grid.axis < 2600)).any()
    assert len(grid.segment_starts) == 2


def test_a_finer_axis_has_its_noise_averaged():
    axis = np.arange(600, 2000, 0.5)
    noise = bw.Spectra(np.random.default_rng(0).normal(size=len(axis)), axis)
    grid = Grid.shared(on(np.arange(600.2, 2000, 8.0)), axis)
    assert grid.values_of(noise).std() < 0.35
