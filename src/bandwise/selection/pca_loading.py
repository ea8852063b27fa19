"""The peaks and valleys of the leading principal components' loadings."""

import numpy as np
from scipy.signal import find_peaks

from bandwise.classifiers.settings import check_count
from bandwise.linalg.row_space import RowSpace
from bandwise.selection.base import BandSelector, Selected
from bandwise.spectra.sampling import sample_rows

_MAX_ROWS = 2000


def prominences(curve: np.ndarray) -> np.ndarray:
    """How far each peak of a non-negative curve stands above its surroundings; 0 off the peaks."""
    peaks, found = find_peaks(np.pad(curve, 1), prominence=0)
    return np.bincount(peaks - 1, found["prominences"], len(curve))


class PCALoadingSelector(BandSelector):
    """Takes the most prominent extremes of the leading loadings, without looking at the labels.

    Parameters
    ----------
    n_bands : int, optional
        The number of bands to keep. By default those whose prominence is at least half of their
        loading's largest value.
    n_components : int, default=6
        The number of loadings to search.

    Attributes
    ----------
    bands_ : ndarray of int
        The column numbers of the chosen points, ascending.
    importances_ : ndarray of shape (n_points,)
        The largest size of any loading at each point, from 0 to 1.
    """

    def __init__(self, n_bands: int | None = None, n_components: int = 6) -> None:
        self.n_bands = n_bands
        self.n_components = n_components

    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Selected:
        check_count("n_components", self.n_components, 1)
        rows = sample_rows(_MAX_ROWS, y)
        space = RowSpace(X[rows], self.n_components)
        loadings = np.abs(space.basis().T)
        loadings /= loadings.max(axis=1, keepdims=True) + np.finfo(float).tiny
        heights = loadings.max(axis=0)
        strengths = np.max([prominences(loading) for loading in loadings], axis=0)
        # Loadings that peak a few points apart have found one band.
        peaks, _ = find_peaks(np.pad(strengths, 1), distance=max(1, X.shape[1] // 400))
        off_the_peaks = np.setdiff1d(np.arange(X.shape[1]), peaks - 1)
        strengths[off_the_peaks] = 0
        order = np.lexsort((-heights, -strengths))
        strong = max(1, int(np.sum(strengths >= 0.5)))
        return heights, [order[: count or strong] for count in counts]
