"""The default method for a single class: how far a spectrum lies from those of that class."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.ensemble.views import POINTWISE_VIEWS, main_views, other_views
from bandwise.linalg.ridge import inverse_root
from bandwise.linalg.row_space import squared_norms
from bandwise.preprocessing.centering import autoscaling
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.sampling import sample_rows
from bandwise.spectra.segments import checked_axis
from bandwise.utils.parallel import threaded
from bandwise.validation.splits import group_folds

LANDMARKS = 300
FITTED_ROWS = 600
FOLDS = 8


class _Cloud:
    """Known spectra in one view and one scaling."""

    def __init__(self, known: np.ndarray, autoscaled: bool, penalty: float) -> None:
        self.centre = known.mean(axis=0)
        gain = autoscaling(known - self.centre) if autoscaled else 1.0
        size = np.sqrt(squared_norms((known - self.centre) * gain).mean()) or 1.0
        self.gain = gain / size
        self.rows = (known - self.centre) * self.gain
        self.root = inverse_root(
            self.rows @ self.rows.T + penalty * len(known) * np.eye(len(known))
        )

    def log_distances(self, new: np.ndarray) -> np.ndarray:
        """Rows x 2: to the span of the known spectra, and to the nearest of them."""
        scaled = (new - self.centre) * self.gain
        products = scaled @ self.rows.T
        sizes = squared_norms(scaled)
        to_span = sizes - squared_norms(products @ self.root)
        to_nearest = sizes + (squared_norms(self.rows) - 2 * products).min(axis=1)
        return np.log(np.maximum(np.c_[to_span, to_nearest], 1e-12))


class OneClassEnsemble(SpectralClassifier):
    """Distances to one class in the views of the default ensemble, each in units of its spread.

    Parameters
    ----------
    axis : array of shape (n_points,), optional
        Tells where the spectra have gaps, which no derivative crosses.
    penalty : float
        The ridge penalty on the span, as a share of the class's total variance.

    Attributes
    ----------
    held_out_ : array of shape (n_rows,)
        The distance of some training rows, each from spectra of other samples only.
    """

    accepts_one_class = True
    stored = ("bin_starts_", "segment_starts_", "views_", "landmarks_", "usual_", "spreads_")

    def __init__(self, axis: ArrayLike | None = None, penalty: float = 3e-3) -> None:
        self.axis = axis
        self.penalty = penalty

    def chosen(self) -> dict[str, Any]:
        return {"views": len(self.views_)}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.bin_starts_, self.segment_starts_ = bins(checked_axis(self.axis, X.shape[1]))
        rows = sample_rows(FITTED_ROWS, y, groups)
        X, y, groups = binned(X[rows], self.bin_starts_), y[rows], groups[rows]
        n_points = X.shape[1]
        self.views_ = (
            POINTWISE_VIEWS if n_points < 5 else main_views(n_points) + other_views(n_points)
        )
        self.landmarks_ = X[sample_rows(LANDMARKS, y, groups)]
        in_views = self._in_views(X)

        def of_fold(split: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
            train, test = split
            train = train[sample_rows(LANDMARKS, y[train], groups[train])]
            clouds = self._clouds([values[train] for values in in_views])
            return _log_distances(clouds, [values[test] for values in in_views])

        distances = np.vstack(threaded(of_fold, group_folds(y, groups, FOLDS)))
        self.usual_ = np.median(distances, axis=0)
        self.spreads_ = robust_spread(distances) + 0.05
        self.held_out_ = ((distances - self.usual_) / self.spreads_).mean(axis=1)
        self.__dict__.pop("_final_clouds", None)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        """The distance, with its sign turned."""
        distances = _log_distances(self._final_clouds, self._in_views(binned(X, self.bin_starts_)))
        return ((self.usual_ - distances) / self.spreads_).mean(axis=1, keepdims=True)

    @cached_property
    def _final_clouds(self) -> list[list[_Cloud]]:
        return self._clouds(self._in_views(self.landmarks_))

    def _in_views(self, X: np.ndarray) -> list[np.ndarray]:
        return [view.of(X, self.segment_starts_) for view in self.views_]

    def _clouds(self, known: list[np.ndarray]) -> list[list[_Cloud]]:
        return [[_Cloud(rows, scaled, self.penalty) for scaled in (False, True)] for rows in known]


def _log_distances(clouds: list[list[_Cloud]], new: list[np.ndarray]) -> np.ndarray:
    pairs = zip(clouds, new, strict=True)
    return np.hstack([cloud.log_distances(rows) for of_view, rows in pairs for cloud in of_view])


def robust_spread(values: np.ndarray) -> np.ndarray:
    """The standard deviation down the rows, from the median deviation."""
    return 1.4826 * np.median(np.abs(values - np.median(values, axis=0)), axis=0)
