"""Partial least squares on one-hot labels: the class with the largest predicted response."""

from typing import Any

import numpy as np

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.margins import coded_folds, margins, soft_error
from bandwise.classifiers.settings import check_count
from bandwise.linalg.row_space import MAX_RANK, RowSpace
from bandwise.utils.quiet import ignoring_warnings

UNTUNED_COMPONENTS = 10


def pls_path(X: np.ndarray, y: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (count x columns x classes) and intercepts for 1 to `count` components."""
    from ikpls.numpy import PLS

    scale = np.abs(X).max() or 1.0  # ikpls has absolute tolerances
    targets = np.eye(y.max() + 1)[y]
    tall = len(X) > 2 * X.shape[1]
    pls = PLS(algorithm=2 if tall else 1, scale_X=False, scale_Y=False)
    # Only the fit can tell when the data are used up. Later components then repeat the last.
    with ignoring_warnings("X weight is close to zero", "X score norm is close to zero"):
        pls.fit(X / scale, targets, count)
    coefficients = pls.B / scale
    return coefficients, targets.mean(axis=0) - X.mean(axis=0) @ coefficients


class PLSDAClassifier(SpectralClassifier):
    """Partial least squares discriminant analysis, on centred and unscaled spectra.

    Parameters
    ----------
    n_components : int, optional
        The number of latent variables. Tuned unless given.
    random_state : int or None, default=0
        The seed of the tuning folds.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_components_ : int
        The number in use.
    coef_ : ndarray of shape (n_classes, n_points)
        The regression coefficients of the centred spectrum.
    accuracy_path_ : ndarray
        The held-out accuracy with 1, 2, ... components. Empty if nothing was tuned.
    """

    stored = ("mean_", "coef_", "intercept_", "n_components_", "accuracy_path_")

    def __init__(self, n_components: int | None = None, random_state: int | None = 0) -> None:
        self.n_components = n_components
        self.random_state = random_state

    def chosen(self) -> dict[str, Any]:
        return {"n_components": self.n_components_}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_count("n_components", self.n_components, 1)
        self.accuracy_path_ = np.empty(0)
        space = RowSpace(X, MAX_RANK)
        count = self.n_components or self._tune(space.scores, y, groups)
        self.n_components_ = int(min(count, len(space.variances)))
        coefficients, intercepts = pls_path(space.scores, y, self.n_components_)
        self.mean_ = space.mean
        self.intercept_ = intercepts[-1]
        self.coef_ = space.to_bands(coefficients[-1]).T

    def _tune(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> int:
        folds = coded_folds(y, groups, self.random_state)
        if not folds:
            return UNTUNED_COMPONENTS
        # Telling k classes apart takes k - 1 components before any goes to interferences.
        fewest_rows = min(len(fold.train) for fold in folds)
        most = min(40 + 2 * len(self.classes_), X.shape[1], fewest_rows - 1)
        leads = []
        for train, test, y_train, y_test in folds:
            coefficients, intercepts = pls_path(X[train], y_train, most)
            path = zip(coefficients, intercepts, strict=True)
            held_out = X[test]
            leads.append([margins(held_out @ B + intercept, y_test) for B, intercept in path])
        pooled = np.hstack(leads)
        self.accuracy_path_ = (pooled > 0).mean(axis=1)
        return int(soft_error(pooled).argmin()) + 1

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ self.coef_.T + self.intercept_
