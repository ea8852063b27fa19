import numpy as np
import pytest

import bandwise as bw

AXIS = np.arange(600, 4000, 4.0)


@pytest.fixture(scope="session")
def measure():
    """Simulates the substances with these numbers, each with twelve bands of its own."""

    def bands(number, axis):
        rng = np.random.default_rng(number)
        centres, widths, heights = rng.uniform((650, 12, 0.1), (3900, 45, 0.6), (12, 3)).T
        return heights @ np.exp(-0.5 * ((axis - centres[:, None]) / widths[:, None]) ** 2)

    def make(numbers, axis=AXIS, seed=0):
        rng = np.random.default_rng(1000 + seed)
        values = np.array([bands(number, axis + rng.normal(0, 0.5)) for number in numbers])
        values = values * rng.uniform(0.7, 1.3, (len(values), 1)) + 0.03 + axis * 1e-5
        values += rng.normal(0, 5e-4, values.shape)
        labels = [f"s{number}" for number in numbers]
        return bw.Spectra(values, axis, "cm-1", "absorbance", labels)

    return make


@pytest.fixture(scope="session")
def library(measure):
    return bw.prepare_library(measure(range(12), seed=1))
