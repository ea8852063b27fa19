import numpy as np
import pytest


@pytest.fixture
def peaks():
    """An axis, and spectra of two bands on a slope, each with its own offset and gain."""
    rng = np.random.default_rng(0)
    axis = np.linspace(900, 1800, 301)
    bands = np.exp(-(((axis - [[1100], [1600]]) / 20) ** 2))
    clean = rng.uniform(0.5, 1, (8, 2)) @ bands + axis / 4000
    noisy = clean + rng.normal(0, 0.002, clean.shape)
    return axis, rng.uniform(0.5, 2, (8, 1)) * noisy + rng.normal(0, 0.3, (8, 1))
