"""Removing the offset and gain that scatter and path length give each spectrum."""

import numpy as np

from bandwise.linalg.row_space import squared_norms
from bandwise.preprocessing.base import Pretreatment


def unit_norm(X: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    norms = np.sqrt(squared_norms(X))
    return X / np.where(norms > 0, norms, 1)[:, None]


def snv(X: np.ndarray) -> np.ndarray:
    """Each row at mean 0 and standard deviation 1. A constant row becomes zeros."""
    means = X.mean(axis=1)
    centred = X - means[:, None]
    spreads = np.sqrt(squared_norms(centred) / X.shape[1])
    round_off = 16 * np.finfo(centred.dtype).eps * np.abs(means)
    centred /= np.where(spreads > round_off, spreads, np.inf)[:, None]
    return centred


class SNV(Pretreatment):
    """The standard normal variate: each spectrum at mean 0 and standard deviation 1."""

    def _transform(self, X: np.ndarray) -> np.ndarray:
        return snv(X)


class VectorNorm(Pretreatment):
    """Each spectrum scaled to Euclidean length 1."""

    def _transform(self, X: np.ndarray) -> np.ndarray:
        return unit_norm(X)


class MSC(Pretreatment):
    """Multiplicative scatter correction: the offset and gain of the mean training spectrum.

    Attributes
    ----------
    reference_ : ndarray of shape (n_points,)
        The mean training spectrum.
    """

    stored = ("reference_",)

    def _fit(self, X: np.ndarray) -> None:
        self.reference_ = X.mean(axis=0)

    def _transform(self, X: np.ndarray) -> np.ndarray:
        level = self.reference_.mean()
        shape = self.reference_ - level
        centred = X - X.mean(axis=1, keepdims=True)
        gains = centred @ shape / (shape @ shape or 1)
        # A spectrum with nothing of the reference in it has no gain to correct.
        centred /= np.where(np.abs(gains) > 1e-12, gains, 1)[:, None]
        return centred + level
