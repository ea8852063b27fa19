"""The least-squares support vector machine, with a Gaussian kernel on principal scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.margins import margins, soft_error
from bandwise.classifiers.settings import check_number, checked_counts
from bandwise.linalg.kernels import squared_distances
from bandwise.linalg.ridge import RidgePath, kernel_ridge, landmark_ridge, rows_by_group_size
from bandwise.linalg.row_space import RowSpace
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.chunks import chunks
from bandwise.utils.codes import codes_of
from bandwise.validation.splits import tuning_folds

COMPONENTS = (2, 3, 4, 6, 8, 11, 15, 20, 30, 50, 80)
GAMMAS = np.logspace(-1, 7, 9)
WIDTHS = np.array([0.5, 4.0, 32.0])
"""The values of sigma2 to try, per component."""

TUNING_ROWS = 500
EXACT_ROWS = 3000
LANDMARKS = 1000
BATCH = 2000


def gaussian_kernel(A: np.ndarray, B: np.ndarray, sigma2: float) -> np.ndarray:
    distances = squared_distances(A, B)
    distances /= -2 * sigma2
    return np.exp(distances, out=distances)


class LSSVMClassifier(SpectralClassifier):
    """A least-squares SVM per class against the rest, on principal scores of unit variance.

    Parameters
    ----------
    n_components : int or sequence of int, optional
        The number of principal components, or the numbers to try. By default from 2 to 80.
    gamma : float, optional
        The weight of the errors against smoothness. Tuned unless given.
    sigma2 : float, optional
        The width of the kernel ``exp(-d² / (2 sigma2))``. Tuned unless given.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_components_ : int
        The number of components in use.
    gamma_, sigma2_ : float
        The values in use.
    sweep_ : list of dict
        For each `n_components` tried, its best `gamma` and `sigma2`, and their `accuracy` on
        training samples left out one at a time.
    """

    stored = (
        "mean_",
        "weights_",
        "support_",
        "dual_coef_",
        "intercept_",
        "gamma_",
        "sigma2_",
        "sweep_",
    )

    def __init__(
        self,
        n_components: int | Sequence[int] | None = None,
        gamma: float | None = None,
        sigma2: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.gamma = gamma
        self.sigma2 = sigma2

    @property
    def n_components_(self) -> int:
        return self.weights_.shape[1]

    def principal_scores(self, X: ArrayLike) -> np.ndarray:
        """The scaled scores that the kernel sees.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray of shape (n_spectra, n_components_)
        """
        return (self._checked(X) - self.mean_) @ self.weights_

    def decision_regions(self, resolution: int = 120) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The class at each point of a grid on the first two principal scores.

        The other scores follow the nearest training spectra, so the map shows the whole model
        along a surface through its data.

        Parameters
        ----------
        resolution : int, default=120
            The number of points along each side.

        Returns
        -------
        x, y : ndarray of shape (resolution,)
            The first and the second score.
        classes : ndarray of shape (resolution, resolution)
            The label at each ``[y, x]``.
        """
        check_is_fitted(self)
        rows = self.support_
        if self.n_components_ == 1:
            rows = np.column_stack([rows, np.zeros(len(rows))])
        x = np.linspace(rows[:, 0].min() - 0.5, rows[:, 0].max() + 0.5, resolution)
        y = np.linspace(rows[:, 1].min() - 0.5, rows[:, 1].max() + 0.5, resolution)
        regions = []
        for height in y:
            line = np.column_stack([x, np.full(resolution, height)])
            nearness = (squared_distances(line, rows[:, :2]) + 1e-9) ** -2
            rest = nearness @ rows[:, 2:] / nearness.sum(axis=1, keepdims=True)
            outputs = self._outputs(np.hstack([line, rest])[:, : self.n_components_])
            regions.append(outputs.argmax(axis=1))
        return x, y, self.classes_[regions]

    def chosen(self) -> dict[str, Any]:
        return {"n_components": self.n_components_, "gamma": self.gamma_, "sigma2": self.sigma2_}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_number("gamma", self.gamma, 1e-10, 1e10)
        check_number("sigma2", self.sigma2, 1e-10, 1e10)
        wanted = checked_counts("n_components", self.n_components, 1) or COMPONENTS
        space = RowSpace(X, max(wanted))
        scales = np.diag(space.variances**-0.5)
        T = space.scores @ scales
        counts = sorted({min(count, T.shape[1]) for count in wanted})
        count, self.gamma_, self.sigma2_ = self._tune(T, y, groups, counts)
        self.mean_ = space.mean
        self.weights_ = space.to_bands(scales[:count, :count])
        T = T[:, :count].copy()
        Y = np.eye(len(self.classes_))[y]
        exact = len(T) <= EXACT_ROWS
        support = sample_rows(len(T) if exact else LANDMARKS, y, groups)
        self.support_ = T[support]

        def kernel_of(rows: np.ndarray) -> np.ndarray:
            return gaussian_kernel(T[rows], self.support_, self.sigma2_)

        penalty = 1 / self.gamma_
        if exact:
            ridge = kernel_ridge(kernel_of(support), Y, penalty, [])
        else:
            ridge = landmark_ridge(kernel_of, support, Y, penalty, [])
        self.dual_coef_ = ridge.dual
        self.intercept_ = ridge.bias

    def _tune(
        self, T: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int]
    ) -> tuple[int, float, float]:
        self.sweep_: list[dict[str, Any]] = []
        rows = sample_rows(max(TUNING_ROWS, 8 * len(self.classes_)), y, groups)
        T, y, groups = T[rows], y[rows], codes_of(groups[rows])
        all_given = len(counts) == 1 and None not in (self.gamma, self.sigma2)
        if all_given or not tuning_folds(y, groups):
            usual = min(15, len(T) // 2)
            count = min(counts, key=lambda count: abs(count - usual))
            return count, float(self.gamma or 100), float(self.sigma2 or WIDTHS[1] * count)
        Y = np.eye(len(self.classes_))[y]
        group_rows = rows_by_group_size(groups)
        gammas = np.array([self.gamma]) if self.gamma else GAMMAS
        errors = []
        for count in counts:
            widths = np.array([self.sigma2]) if self.sigma2 else WIDTHS * count
            kernels = (gaussian_kernel(T[:, :count], T[:, :count], width) for width in widths)
            held_out = [RidgePath.of_kernel(K, Y).held_out(1 / gammas, group_rows) for K in kernels]
            leads = margins(np.stack(held_out), y)
            grid = soft_error(leads)
            best_width, best_gamma = np.unravel_index(grid.argmin(), grid.shape)
            errors.append(grid[best_width, best_gamma])
            self.sweep_.append(
                {
                    "n_components": count,
                    "gamma": float(gammas[best_gamma]),
                    "sigma2": float(widths[best_width]),
                    "accuracy": float((leads[best_width, best_gamma] > 0).mean()),
                }
            )
        winner = self.sweep_[np.argmin(errors)]
        return winner["n_components"], winner["gamma"], winner["sigma2"]

    def _outputs(self, T: np.ndarray) -> np.ndarray:
        batches = chunks(len(T), BATCH)
        kernels = (gaussian_kernel(T[rows], self.support_, self.sigma2_) for rows in batches)
        return np.vstack([kernel @ self.dual_coef_ for kernel in kernels]) + self.intercept_

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return self._outputs((X - self.mean_) @ self.weights_)
