"""Rows as a Gaussian cloud: a few principal components, and noise of its own at each point."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.linalg.row_space import RowSpace

NOISE_MARGIN = 1.5
"""New rows leave more over than those that the components were fitted to."""


@dataclass(frozen=True, eq=False)
class Factors:
    mean: np.ndarray
    noise: np.ndarray
    """The standard deviation at each point of what the components leave over."""
    loadings: np.ndarray
    """Points x components, orthonormal, for rows in units of the noise."""
    reliability: np.ndarray
    """For each component, the share of its variance that is not noise."""

    @classmethod
    def fit(cls, X: np.ndarray, most: int) -> Self:
        count = max(1, min(most, min(X.shape) // 3))
        plain = RowSpace(X, count)
        left_over = (X - plain.mean - plain.scores @ plain.basis().T).std(axis=0)
        floor = np.median(left_over) / 2 + 1e-7 * X.std()
        noise = NOISE_MARGIN * np.hypot(left_over, floor or 1)
        scaled = RowSpace(X / noise, count)
        return cls(plain.mean, noise, scaled.basis(), scaled.variances / (scaled.variances + 1))

    @property
    def curves(self) -> np.ndarray:
        """The mean and the components as rows, which `coefficients` weigh."""
        return np.vstack([self.mean, self.loadings.T * self.noise])

    def coefficients(self, X: np.ndarray) -> np.ndarray:
        """For each row a 1 and its most probable scores."""
        return np.c_[np.ones(len(X)), self.scores(X - self.mean)]

    def scores(self, centred: np.ndarray) -> np.ndarray:
        return centred @ (self.loadings / self.noise[:, None]) * self.reliability

    def times_precision(self, rows: np.ndarray) -> np.ndarray:
        """The rows times the inverse of the covariance."""
        scaled = rows / self.noise
        explained = (scaled @ self.loadings * self.reliability) @ self.loadings.T
        return (scaled - explained) / self.noise
