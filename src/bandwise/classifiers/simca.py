"""SIMCA: one principal component model per class, and limits on the distances to each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtri

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.settings import check_choice, check_number, checked_counts
from bandwise.errors import BandwiseError
from bandwise.linalg.row_space import RowSpace, squared_norms
from bandwise.validation.splits import group_folds

RULES = ("data-driven", "q-t2", "f-test", "paper")
MAX_COMPONENTS = 15
WORTHWHILE = 1.02
"""A component must shrink the held-out residual by this factor."""

REACH = 3
"""Past this multiple of its mean, T² adds to the residual: a class is not an endless plane."""

TINY = 1e-100


def distance_path(
    centred: np.ndarray, loadings: np.ndarray, eigenvalues: np.ndarray, most: int
) -> np.ndarray:
    """Q and T² with 0 to `most` components, as counts x rows x 2. Absent components add nothing."""
    total = squared_norms(centred)
    squares = np.square(centred @ loadings).T
    without_components = np.zeros(len(centred))
    explained = np.vstack([without_components, squares]).cumsum(axis=0)
    T2 = np.vstack([without_components, squares / eigenvalues[:, None]]).cumsum(axis=0)
    Q = np.maximum(total - explained, 1e-14 * total)  # below that, the difference is round-off
    available = np.minimum(np.arange(most + 1), len(squares))
    return np.stack([Q, T2], axis=-1)[available]


class ClassModel:
    """The principal components of one class."""

    def __init__(self, X: np.ndarray) -> None:
        self.space = RowSpace(X)
        self.eigenvalues = self.space.variances * len(X) / max(1, len(X) - 1)
        real = self.space.variances > 1e-24 * np.square(X).sum() / len(X) + 1e-60
        self.rank = int(np.count_nonzero(real))

    def path(self, X: np.ndarray, most: int) -> np.ndarray:
        count = min(most, self.rank)
        loadings = self.space.basis(count)
        return distance_path(X - self.space.mean, loadings, self.eigenvalues[:count], most)

    def f_test(self, count: int, alpha: float) -> tuple[float, float]:
        """The Q at which Wold's F is 1 with `count` components, and that at which it fails."""
        n_rows = len(self.space.scores)
        free_rows = n_rows - count - 1
        free_points = len(self.space.mean) - count
        residual = n_rows * self.space.variances[count:].sum()
        q0 = max(residual / free_rows, TINY)
        return q0, q0 * fdtri(free_points, free_points * free_rows, 1 - alpha)

    def held_out_path(self, groups: np.ndarray, most: int, seed: int | None) -> np.ndarray:
        """Each training row's distances to a model fitted without its group."""
        scores = self.space.scores
        path = np.empty((most + 1, len(scores), 2))
        one_class = np.zeros_like(groups)
        n_folds = 10 if len(scores) < 500 else 3
        for train, test in group_folds(one_class, groups, n_folds, seed):
            path[:, test] = ClassModel(scores[train]).path(scores[test], most)
        return path


def moments(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mean and degrees of freedom of a scaled chi-square, for each column."""
    means = np.maximum(distances.mean(axis=0), TINY)
    spreads = np.var(distances / means, axis=0) * len(distances) / max(1, len(distances) - 1)
    return means, 2 / np.clip(spreads, 2 / 250, 2)


def upper_limit(distances: np.ndarray, n_groups: int, alpha: float) -> np.ndarray:
    """What a share `alpha` of new distances exceed. F, not chi-square: the mean is estimated."""
    means, degrees = moments(distances)
    return means * fdtri(degrees, degrees * n_groups, 1 - alpha)


class SIMCAClassifier(SpectralClassifier):
    """Soft independent modelling of class analogy: principal components for each class.

    `predict` gives the nearest class, and `membership` tests every class. One class is enough.

    Parameters
    ----------
    n_components : int or sequence of int, optional
        One number, or one for each of `classes_`. By default each class's is tuned.
    rule : {"data-driven", "q-t2", "f-test", "paper"}, default="data-driven"
        What `membership` limits: a weighted sum of Q and T², each of them, or Q alone. "paper" is
        the textbook F-test on the residuals of the fit, and `predict` then gives the smallest F.
    alpha : float, default=0.05
        The share of genuine samples that `membership` rejects. The textbook test rejects more.
    random_state : int or None, default=0
        The seed of the tuning folds.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_components_ : list of int
        Each class's number of components.
    loadings_, eigenvalues_ : list of ndarray
        Each class's components in columns, and its leading variances.
    held_out_ : ndarray of shape (n_spectra, 2)
        Each training spectrum's Q and T², from a model fitted without its sample.
    scales_ : ndarray of shape (n_classes, 2)
        The means of those. Under the rule "paper", that of Q is the fit's residual variance.
    limits_ : ndarray of shape (n_classes, 2)
        Where each class's limit meets the Q axis and the T² axis.
    """

    stored = ("means_", "loadings_", "eigenvalues_", "scales_", "limits_", "held_out_")
    accepts_one_class = True

    def __init__(
        self,
        n_components: int | Sequence[int] | None = None,
        rule: str = "data-driven",
        alpha: float = 0.05,
        random_state: int | None = 0,
    ) -> None:
        self.n_components = n_components
        self.rule = rule
        self.alpha = alpha
        self.random_state = random_state

    @property
    def n_components_(self) -> list[int]:
        return [loadings.shape[1] for loadings in self.loadings_]

    def distances(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The distances from each class's model, and within it.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        Q, T2 : ndarray of shape (n_spectra, n_classes)
            The squared residual, and Hotelling's T².
        """
        return self._distances(self._checked(X))

    def reduced_distances(self, X: ArrayLike) -> np.ndarray:
        """The distance to each class as a multiple of its limit.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray of shape (n_spectra, n_classes)
        """
        Q, T2 = self.distances(X)
        combine = np.add if self.rule == "data-driven" else np.maximum
        return combine(Q / self.limits_[:, 0], T2 / self.limits_[:, 1])

    def membership(self, X: ArrayLike) -> np.ndarray:
        """Whether each spectrum fits each class. It may fit none, or several.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray of bool, of shape (n_spectra, n_classes)
        """
        return self.reduced_distances(X) <= 1

    def chosen(self) -> dict[str, Any]:
        return {"n_components": self.n_components_, "rule": self.rule}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        wanted = self._checked_counts(X.shape[1])
        most = min(MAX_COMPONENTS, X.shape[1] // 2) if wanted is None else max(wanted)
        members = [np.flatnonzero(y == code) for code in range(len(self.classes_))]
        if all(np.ptp(groups[rows]) == 0 for rows in members):
            groups = np.arange(len(X))  # replicates are all there is to learn a spread from
        models = [ClassModel(X[rows]) for rows in members]
        paths = {
            code: models[code].held_out_path(groups[rows], most, self.random_state)
            for code, rows in enumerate(members)
            if np.ptp(groups[rows])
        }

        self.means_ = np.array([model.space.mean for model in models])
        self.loadings_ = []
        self.eigenvalues_ = []
        self.scales_ = np.empty((len(models), 2))
        self.limits_ = np.empty((len(models), 2))
        self.held_out_ = np.empty((len(X), 2))
        for code, (model, rows) in enumerate(zip(models, members, strict=True)):
            if code in paths:
                mean_q = paths[code][..., 0].mean(axis=1)
                costs = mean_q * WORTHWHILE ** np.arange(most + 1)
                count = int(costs.argmin()) if wanted is None else wanted[code]
                # The textbook test needs a residual to be left.
                most_usable = max(0, model.rank - 1) if self.rule == "paper" else model.rank
                count = min(count, most_usable)
                distances = paths[code][count]
                self.held_out_[rows] = distances
                n_groups = len(np.unique(groups[rows]))
            else:
                # One sample cannot show how its class varies, so the other classes do. The
                # squared distance between two samples is twice that from one to their mean.
                count = 0
                n_groups = len(np.unique(groups))
                self.held_out_[rows] = model.path(X[rows], 0)[0]
                to_means = [path[0] for path in paths.values()]
                distances = 2 * np.vstack(to_means) if to_means else np.zeros((1, 2))
            self.loadings_.append(model.space.basis(count))
            drawn = min(model.rank, max(count, 20))
            self.eigenvalues_.append(model.eigenvalues[:drawn])
            self.scales_[code] = moments(distances)[0]
            self.limits_[code] = self._limits(distances, n_groups)
            if self.rule == "paper" and code in paths:
                q0, limit = model.f_test(count, self.alpha)
                self.scales_[code, 0] = q0
                self.limits_[code] = limit, np.inf

    def _limits(self, distances: np.ndarray, n_groups: int) -> ArrayLike:
        Q, T2 = distances.T
        (q0, h0), (q_degrees, h_degrees) = moments(distances)
        if self.rule in ("f-test", "paper") or not T2.any():
            return float(upper_limit(Q, n_groups, self.alpha)), np.inf
        if self.rule == "q-t2":
            return upper_limit(distances, n_groups, 1 - (1 - self.alpha) ** 0.5)
        weight = (h_degrees / h0) / (q_degrees / q0)
        limit = float(upper_limit(Q + weight * T2, n_groups, self.alpha))
        return limit, limit / weight

    def _distances(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        models = zip(self.means_, self.loadings_, self.eigenvalues_, strict=True)
        per_class = [
            distance_path(X - mean, P, eigenvalues[: P.shape[1]], P.shape[1])[-1]
            for mean, P, eigenvalues in models
        ]
        Q, T2 = np.stack(per_class).T
        return Q, T2

    def _scores(self, X: np.ndarray) -> np.ndarray:
        Q, T2 = self._distances(X)
        q0, h0 = self.scales_.T
        if self.rule == "paper":
            return -np.log(Q / q0 + TINY)
        beyond = np.maximum(T2 / h0 - REACH, 0)
        # Halfway between absolute and relative: on Q / q0 the widest class is nearest to all.
        return -np.log(Q / q0 + beyond + TINY) - np.log(q0) / 2

    def _checked_counts(self, n_points: int) -> list[int] | None:
        check_number("alpha", self.alpha or 0, 1e-6, 0.5)
        check_choice("rule", self.rule, RULES)
        counts = checked_counts("n_components", self.n_components, 0)
        if not counts:
            return None
        if len(counts) not in (1, len(self.classes_)):
            raise BandwiseError(
                f"n_components lists {len(counts)} counts for {len(self.classes_)} classes.",
                "Give one count, or one for each class in sorted order.",
            )
        if len(counts) == 1:
            counts = counts * len(self.classes_)
        return [min(count, n_points - 1) for count in counts]
