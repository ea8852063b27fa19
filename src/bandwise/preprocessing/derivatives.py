"""Savitzky-Golay smoothing and derivatives."""

from functools import cache

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import ArrayLike
from scipy.ndimage import correlate1d

from bandwise.errors import BandwiseError
from bandwise.preprocessing.base import Pretreatment
from bandwise.spectra.segments import by_segment


def savitzky_golay(X: np.ndarray, window: int, order: int, derivative: int) -> np.ndarray:
    """Filter the rows of one segment. A short segment gets the widest window that fits."""
    n_points = X.shape[1]
    widest_odd = n_points if n_points % 2 else n_points - 1
    window = min(window, widest_odd)
    if window <= derivative:
        return np.zeros_like(X)
    weights = _weights(window, min(order, window - 1), derivative)
    half = window // 2
    filtered = correlate1d(X, weights[half], axis=1)
    if half:  # the ends take the polynomial through the first and the last window
        filtered[:, :half] = X[:, :window] @ weights[:half].T
        filtered[:, -half:] = X[:, -window:] @ weights[-half:].T
    return filtered


@cache
def _weights(window: int, order: int, derivative: int) -> np.ndarray:
    """Row i gives the derivative at point i of the least-squares polynomial through a window.

    scipy.signal has the same filter, but importing it adds 0.1 s to every start.
    """
    positions = np.linspace(-1, 1, window)
    coefficients = np.linalg.pinv(polynomial.polyvander(positions, order))
    slopes = polynomial.polyder(coefficients, derivative, scl=2 / max(window - 1, 1))
    return polynomial.polyval(positions, slopes).T


class SavitzkyGolay(Pretreatment):
    """Smooth or differentiate, by a polynomial through the points around each point.

    Parameters
    ----------
    window : int, default=15
        The number of points: odd, and 3 or more.
    order : int, default=2
        The degree of the polynomial.
    derivative : int, default=0
        0 smooths. Derivatives are per point, and not per unit of the axis.
    axis : array-like of shape (n_points,), optional
        The position of each point. Stretches with a gap between them are treated apart.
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
            raise BandwiseError(
                f"The window is {self.window}.", "It must be an odd number of points, 3 or more."
            )
        if not 0 <= self.derivative <= self.order < self.window:
            raise BandwiseError(
                f"The polynomial order is {self.order}.",
                f"It must be from {self.derivative} to {self.window - 1}.",
            )

    def _transform(self, X: np.ndarray) -> np.ndarray:
        self.check()
        settings = self.window, self.order, self.derivative
        return by_segment(lambda values, _: savitzky_golay(values, *settings), X, self.axis)
