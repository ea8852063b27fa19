"""Savitzky-Golay smoothing and derivatives."""

import numpy as np
from numpy.typing import ArrayLike

from bandwise.errors import BandwiseError
from bandwise.preprocessing.base import Pretreatment
from bandwise.preprocessing.segments import by_segment


def savitzky_golay(X: np.ndarray, window: int, order: int, derivative: int) -> np.ndarray:
    """Filter the rows of one segment. A short segment gets the widest window that fits."""
    from scipy.signal import savgol_filter  # slow to import, and most models do without

    window = min(window, X.shape[1] - 1 + X.shape[1] % 2)
    if window <= derivative:
        return np.zeros_like(X)
    return savgol_filter(X, window, min(order, window - 1), derivative, axis=1)


class SavitzkyGolay(Pretreatment):
    """Smooth or differentiate, by a polynomial of degree `order` through `window` points.

    Derivatives are per point, not per unit of the axis, which only tells where the gaps are.
    """

    def __init__(
        self, window: int = 15, order: int = 2, derivative: int = 0, axis: ArrayLike | None = None
    ) -> None:
        self.window = window
        self.order = order
        self.derivative = derivative
        self.axis = axis

    def check(self) -> None:
        """Refuse settings that make no filter."""
        if self.window < 3 or self.window % 2 != 1:
            raise BandwiseError("The window must be an odd number of points, 3 or more.")
        if not 0 <= self.derivative <= self.order < self.window:
            raise BandwiseError(
                f"The polynomial order must be from {self.derivative} to {self.window - 1}."
            )

    def _transform(self, X: np.ndarray) -> np.ndarray:
        self.check()
        settings = self.window, self.order, self.derivative
        return by_segment(lambda values, _: savitzky_golay(values, *settings), X, self.axis)
