"""Centring and scaling each point by the training spectra."""

import numpy as np

from bandwise.linalg.row_space import squared_norms
from bandwise.preprocessing.base import Pretreatment


class MeanCenter(Pretreatment):
    """Subtract the mean training spectrum.

    Attributes
    ----------
    mean_ : ndarray of shape (n_points,)
        The mean training spectrum.
    """

    stored = ("mean_",)
    pointwise = True

    def _fit(self, X: np.ndarray) -> None:
        self.mean_ = X.mean(axis=0)

    def _transform(self, X: np.ndarray) -> np.ndarray:
        return X - self.mean_


class Autoscale(Pretreatment):
    """Centre each point and divide it by its standard deviation, unless it is constant.

    Attributes
    ----------
    mean_ : ndarray of shape (n_points,)
        The mean training spectrum.
    scale_ : ndarray of shape (n_points,)
        The standard deviations, with 1 for a constant point.
    """

    stored = ("mean_", "scale_")
    pointwise = True

    def _fit(self, X: np.ndarray) -> None:
        self.mean_ = X.mean(axis=0)
        spreads = X.std(axis=0)
        # Not StandardScaler: where a derivative leaves only round-off, it scales that up to 1.
        varies = spreads > 1e-10 * np.abs(X).max()
        self.scale_ = np.where(varies, spreads, 1)

    def _transform(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) / self.scale_


def autoscaling(centred: np.ndarray) -> np.ndarray:
    """The gain that gives each point a standard deviation near 1."""
    spreads = np.sqrt(squared_norms(centred.T) / len(centred))
    floor = 0.05 * np.median(spreads) + 1e-3 * spreads.mean()  # or a constant point is blown up
    return 1 / (spreads + (floor or 1))
