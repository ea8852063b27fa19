"""The share of one class in a spectrum of another, by a matched filter on one view.

With d the difference of the two class means, and W the covariance within the main class a, the
share is d' inv(W) (x - mean of a) / d' inv(W) d. It looks only along the line between the classes,
where a general test of strangeness is blind.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from bandwise.classifiers.ensemble.views import View
from bandwise.linalg.row_space import RowSpace, squared_norms
from bandwise.preprocessing.centering import autoscaling
from bandwise.spectra.sampling import sample_rows

COMPONENTS = 50
FITTED_ROWS = 500
OWN_COVARIANCE = 0.7
"""Of a large class's covariance, the share that is its own. The rest is that of all classes."""


class Scores(NamedTuple):
    """Principal scores, and the squared size of what they leave out."""

    scores: np.ndarray
    left_over: np.ndarray

    def of_rows(self, rows: np.ndarray) -> "Scores":
        return Scores(self.scores[rows], self.left_over[rows])


class Estimates(NamedTuple):
    """Rows x added classes."""

    shares: np.ndarray
    residuals: np.ndarray
    """The squared Mahalanobis distance from the line between the two classes."""
    distances: np.ndarray
    """The same from the main class alone, in one column."""


@dataclass(frozen=True, eq=False)
class Projection:
    """From binned spectra to the principal scores of an autoscaled view."""

    view: View
    centre: np.ndarray
    gain: np.ndarray
    basis: np.ndarray

    @classmethod
    def fit(cls, view: View, values: np.ndarray, y: np.ndarray) -> Self:
        """`values` are the spectra in that view."""
        some = values[sample_rows(FITTED_ROWS, y)]
        centre = some.mean(axis=0)
        gain = autoscaling(some - centre)
        space = RowSpace((some - centre) * gain, COMPONENTS, rough=True)
        return cls(view, centre, gain, space.basis())

    def __call__(self, values: np.ndarray) -> Scores:
        scaled = (values - self.centre) * self.gain
        scores = scaled @ self.basis
        return Scores(scores, np.maximum(squared_norms(scaled) - squared_norms(scores), 0))


@dataclass(frozen=True, eq=False)
class MatchedFilter:
    means: np.ndarray
    precisions: np.ndarray
    """Classes x components x components."""
    floor: float
    """The variance that is added in every direction."""

    @classmethod
    def fit(cls, scores: np.ndarray, y: np.ndarray, shrinkage: float) -> Self:
        members = [scores[y == code] for code in range(y.max() + 1)]
        means = np.array([rows.mean(axis=0) for rows in members])
        deviations = [rows - mean for rows, mean in zip(members, means, strict=True)]
        scatters = np.array([rows.T @ rows for rows in deviations])
        counts = np.bincount(y)[:, None, None]
        pooled = scatters.sum(axis=0) / len(y)
        own_share = OWN_COVARIANCE * counts / (counts + 3)
        covariances = own_share * scatters / counts + (1 - own_share) * pooled
        floor = shrinkage * np.diag(pooled).mean() + 1e-9 * scores.var() + 1e-30
        return cls(means, np.linalg.inv(covariances + floor * np.eye(len(pooled))), float(floor))

    def separations(self, main: int | np.ndarray) -> np.ndarray:
        """The squared Mahalanobis distance from the `main` class to each."""
        lines = self.means - self.means[main, None]
        return np.maximum(np.vecdot(lines @ self.precisions[main], lines), 1e-12)

    def estimates(self, rows: Scores, main: int | np.ndarray) -> Estimates:
        """Several `main` classes give each estimate a first axis, with an entry for each."""
        origin = self.means[main, None]
        deviations = rows.scores - origin
        weighted = deviations @ self.precisions[main]
        separations = self.separations(main)[..., None, :]
        shares = weighted @ (self.means - origin).mT / separations
        distances = np.vecdot(weighted, deviations) + rows.left_over / self.floor
        distances = np.maximum(distances, 1e-9)[..., None]
        return Estimates(shares, np.maximum(distances - shares**2 * separations, 1e-9), distances)
