"""Rows as a Gaussian cloud: a few principal components, and noise of its own at each point."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bandwise.linalg.row_space import RowSpace, squared_norms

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
        plain = RowSpace(X, count, rough=True)
        residuals = plain.scores @ plain.basis().T
        residuals += plain.mean
        residuals -= X
        left_over = np.sqrt(squared_norms(residuals.T) / len(X))
        floor = np.median(left_over) / 2 + 1e-7 * X.std()
        noise = NOISE_MARGIN * np.hypot(left_over, floor or 1)
        scaled = RowSpace(X / noise, count, rough=True)
        return cls(plain.mean, noise, scaled.basis(), scaled.variances / (scaled.variances + 1))

    @cached_property
    def curves(self) -> np.ndarray:
        """The mean and the components as rows, which `coefficients` weigh."""
        return np.vstack([self.mean, self.loadings.T * self.noise])

    def coefficients(self, X: np.ndarray) -> np.ndarray:
        """For each row a 1 and its most probable scores."""
        return np.c_[np.ones(len(X)), self.scores(X) - self.scores(self.mean)]

    def scores(self, centred: np.ndarray) -> np.ndarray:
        return centred @ self._score_weights

    def times_precision(self, rows: np.ndarray) -> np.ndarray:
        """The rows times the inverse of the covariance."""
        weighted = rows / self.noise**2
        weighted -= self.scores(rows) @ (self.loadings.T / self.noise)
        return weighted

    @cached_property
    def _score_weights(self) -> np.ndarray:
        return self.loadings / self.noise[:, None] * self.reliability
