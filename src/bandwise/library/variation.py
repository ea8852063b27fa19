"""Simulated ways in which two measurements of one substance differ."""

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.ndimage import gaussian_filter1d

from bandwise.library.grid import Grid
from bandwise.spectra.disturbances import Disturbances
from bandwise.spectra.segments import by_segment

INSTRUMENT = 2.2
"""Two instruments differ this many times more than one does from day to day."""
GAIN = 0.5
FLATTENING = 0.5
SHIFT = 0.6
"""In bins."""
BROADENING = 1.3
BASELINE = 0.3


def changes(values: np.ndarray, grid: Grid, rng: np.random.Generator) -> list[np.ndarray]:
    """For each cause of variation, a random change of the usual size to every row."""
    axis = grid.axis
    instrument = Disturbances.on(axis, grid.unit)
    bands = values - np.median(values, axis=1, keepdims=True)
    tallest = np.abs(bands).max(axis=1, keepdims=True) + 1e-300
    slopes = by_segment(_slopes, values, axis)
    broadened = by_segment(_broadened, values, axis)

    def amounts() -> np.ndarray:
        return rng.standard_normal((len(values), 1))

    def curves(degree: int) -> np.ndarray:
        basis = legvander(np.linspace(-1, 1, len(axis)), degree)
        basis /= np.linalg.norm(basis, axis=1, keepdims=True)
        return rng.standard_normal((len(values), degree + 1)) @ basis.T

    return [
        INSTRUMENT * instrument.smooth_changes(values, rng),
        INSTRUMENT * instrument.rough_changes(values, rng),
        GAIN * curves(3) * bands,  # ATR, particle size and contact weigh the bands differently
        FLATTENING * amounts() * bands**2 / tallest,  # a thick sample flattens its tallest bands
        SHIFT * curves(7) * slopes,
        BROADENING * amounts() * (broadened - values),
        BASELINE * curves(3) * values.std(axis=1, keepdims=True),
    ]


def _slopes(values: np.ndarray, axis: np.ndarray) -> np.ndarray:
    return np.gradient(values, axis=1) if len(axis) > 1 else np.zeros_like(values)


def _broadened(values: np.ndarray, axis: np.ndarray) -> np.ndarray:
    return gaussian_filter1d(values, 1.5, axis=1)
