"""The views that the ensemble takes of a spectrum. Each depends on that spectrum alone."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d

from bandwise.preprocessing.derivatives import savitzky_golay
from bandwise.preprocessing.scatter import snv, unit_norm

WINDOWS = {"fine": (0.004, 5), "medium": (0.012, 9), "wide": (0.035, 15)}
"""A derivative's window as a share of the points, and its least number of points."""

POINTWISE_VIEWS = ("raw", "snv")
VIEWS = (
    *POINTWISE_VIEWS,
    "d1 fine unit",
    "d1 medium unit",
    "d1 wide unit",
    "d2 fine unit",
    "d2 medium unit",
    "d2 wide unit",
    "d1 medium plain",
    "d1 fine root",
    "d2 wide root",
    "d1 fine local",
    "d1 medium local",
    "d2 medium local",
)
"""A derivative, its window and its contrast. Model files refer to the views by these names."""


def view(name: str, X: np.ndarray, segment_starts: np.ndarray) -> np.ndarray:
    """One view of binned spectra."""
    if name in POINTWISE_VIEWS:
        return snv(X) if name == "snv" else X
    derivative, width, contrast = name.split()
    share, least = WINDOWS[width]
    window = max(least, int(share * X.shape[1]) | 1)
    parts = [
        savitzky_golay(X[:, start:stop], window, 2, int(derivative[1]))
        for start, stop in pairwise([*segment_starts, X.shape[1]])
    ]
    if contrast == "local":
        return _local_contrast(parts)
    slopes = np.hstack(parts)
    if contrast == "root":  # weak bands count for more
        slopes = np.copysign(np.sqrt(np.abs(slopes)), slopes)
    return slopes if contrast == "plain" else unit_norm(slopes)


def _local_contrast(parts: list[np.ndarray]) -> np.ndarray:
    """Each point relative to the tenth of the spectrum around it, so quiet regions have a say."""
    slopes = np.hstack(parts)
    width = max(15, slopes.shape[1] // 10)
    energy = np.hstack([uniform_filter1d(part**2, width, axis=1) for part in parts])
    return slopes / np.sqrt(energy + 1e-3 * energy.mean(axis=1, keepdims=True) + 1e-300)
