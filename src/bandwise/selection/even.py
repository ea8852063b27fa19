"""Evenly spaced points: the control that a selector has to beat."""

import numpy as np

from bandwise.selection.base import DEFAULT_BANDS, BandSelector, Selected


def evenly(n_points: int, count: int) -> np.ndarray:
    """The middle column of each of `count` equal stretches."""
    count = min(count, n_points)
    return (2 * np.arange(count) + 1) * n_points // (2 * count)


class EvenSelector(BandSelector):
    """Takes evenly spaced points, whatever they hold.

    Parameters
    ----------
    n_bands : int or None, default=38
        The number of bands to keep.

    Attributes
    ----------
    bands_ : ndarray of int
        The column numbers of the chosen points, ascending.
    importances_ : ndarray of shape (n_points,)
        All 1.
    """

    def __init__(self, n_bands: int | None = DEFAULT_BANDS) -> None:
        self.n_bands = n_bands

    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Selected:
        return np.ones(X.shape[1]), [evenly(X.shape[1], count or DEFAULT_BANDS) for count in counts]
