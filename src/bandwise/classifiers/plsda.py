"""Partial least squares on one-hot labels: the class with the largest predicted response."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.margins import coded_folds, margins, soft_error
from bandwise.classifiers.settings import check_count
from bandwise.linalg.row_space import MAX_RANK, RowSpace
from bandwise.utils.quiet import ignoring_warnings

UNTUNED_COMPONENTS = 10
PLOTTED_COMPONENTS = 3


def fit_pls(X: np.ndarray, y: np.ndarray, count: int) -> tuple[Any, np.ndarray, np.ndarray]:
    """ikpls's model of X in a unit of its own, and the path that `pls_path` describes."""
    from ikpls.numpy import PLS

    scale = np.abs(X).max() or 1.0  # ikpls has absolute tolerances
    targets = np.eye(y.max() + 1)[y]
    tall = len(X) > 2 * X.shape[1]
    pls = PLS(algorithm=2 if tall else 1, scale_X=False, scale_Y=False)
    # Only the fit can tell when the data are used up. Later components then repeat the last.
    with ignoring_warnings("X weight is close to zero", "X score norm is close to zero"):
        pls.fit(X / scale, targets, count)
    coefficients = pls.B / scale
    return pls, coefficients, targets.mean(axis=0) - X.mean(axis=0) @ coefficients


def pls_path(X: np.ndarray, y: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (count x columns x classes) and intercepts for 1 to `count` components."""
    _, coefficients, intercepts = fit_pls(X, y, count)
    return coefficients, intercepts


def importance_in_projection(weights: np.ndarray, explained: np.ndarray) -> np.ndarray:
    """VIP, from unit weights in columns and how much of the labels each component explains."""
    shares = explained / (explained.sum() or 1)
    return np.sqrt(len(weights) * np.square(weights) @ shares)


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
    vip_ : ndarray of shape (n_points,)
        Each point's variable importance in projection, over all components and classes. The mean
        of its squares is 1.
    loadings_, rotations_ : ndarray
        In columns, for up to three leading components: the loadings, and the weights that turn a
        centred spectrum into its scores.
    explained_ : ndarray
        The share of the spectra's variance that each of those components holds.
    """

    stored = (
        "mean_",
        "coef_",
        "intercept_",
        "n_components_",
        "accuracy_path_",
        "vip_",
        "loadings_",
        "rotations_",
        "explained_",
    )

    def __init__(self, n_components: int | None = None, random_state: int | None = 0) -> None:
        self.n_components = n_components
        self.random_state = random_state

    def latent_scores(self, X: ArrayLike) -> np.ndarray:
        """The scores on up to three leading components, to plot.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray
            A row for each spectrum, and a column for each component.
        """
        return (self._checked(X) - self.mean_) @ self.rotations_

    def chosen(self) -> dict[str, Any]:
        return {"n_components": self.n_components_}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_count("n_components", self.n_components, 1)
        self.accuracy_path_ = np.empty(0)
        space = RowSpace(X, MAX_RANK)
        count = self.n_components or self._tune(space.scores, y, groups)
        self.n_components_ = int(min(count, len(space.variances)))
        pls, coefficients, intercepts = fit_pls(space.scores, y, self.n_components_)
        self.mean_ = space.mean
        self.intercept_ = intercepts[-1]
        self.coef_ = space.to_bands(coefficients[-1]).T
        self._describe(pls, space)

    def _describe(self, pls: Any, space: RowSpace) -> None:
        """What the figures show. Weights and loadings do not depend on the unit of the spectra."""
        score_variances = np.var(space.scores @ pls.R, axis=0)
        of_labels = score_variances * np.square(pls.Q).sum(axis=0)
        of_spectra = score_variances * np.square(pls.P).sum(axis=0)
        self.vip_ = importance_in_projection(space.to_bands(pls.W), of_labels)
        leading = slice(PLOTTED_COMPONENTS)
        self.loadings_ = space.to_bands(pls.P[:, leading])
        self.rotations_ = space.to_bands(pls.R[:, leading])
        self.explained_ = of_spectra[leading] / space.variances.sum()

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
