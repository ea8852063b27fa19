import numpy as np
import pytest

from bandwise.spectra.noise import noise_levels


@pytest.mark.parametrize("n_points", [200, 7000])
def test_white_noise_is_measured_beside_bands(n_points):
    bands = np.sin(np.linspace(0, 20, n_points))
    noise = np.random.default_rng(0).normal(0, 0.01, (50, n_points))
    assert np.median(noise_levels(bands + noise)) == pytest.approx(0.01, rel=0.1)
