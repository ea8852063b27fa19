"""Means of neighbouring points, which make long spectra quick to work on."""

import numpy as np

from bandwise.spectra.segments import segments

MAX_POINTS = 1024
"""Instruments sample far finer than bands are wide, so binning to this many loses only noise."""


def bins(axis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first point of each bin, and the first bin of each segment. No bin spans a gap."""
    width = -(-len(axis) // MAX_POINTS)
    starts = [np.arange(part.start, part.stop, width) for part in segments(axis)]
    return np.concatenate(starts), np.cumsum([0, *map(len, starts[:-1])])


def binned(X: np.ndarray, starts: np.ndarray) -> np.ndarray:
    if len(starts) == X.shape[1]:
        return X
    return np.add.reduceat(X, starts, axis=1) / np.diff(starts, append=X.shape[1])
