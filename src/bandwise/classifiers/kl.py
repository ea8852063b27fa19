"""Karhunen-Loeve features from the class means and the class spreads, then the nearest mean."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.margins import coded_folds, margins, soft_error
from bandwise.classifiers.settings import check_choice, check_count, check_number
from bandwise.linalg.kernels import squared_distances
from bandwise.linalg.row_space import MAX_RANK, RowSpace

SHRINKAGES = np.logspace(0, -8, 17)
SPREAD_FEATURES = (0, 1, 3, 6)
UNTUNED_SHRINKAGE = 1e-3
PLOTTED_FEATURES = 3


class Scatter:
    """The within-class scatter of centred rows, and the class means in its eigenvectors."""

    def __init__(self, X: np.ndarray, y: np.ndarray, weighted_entropy: bool = False) -> None:
        class_sizes = np.bincount(y)
        in_class = np.arange(len(class_sizes))[:, None] == y
        averaging = in_class / class_sizes[:, None]
        self.priors = class_sizes / len(y)
        means = averaging @ X
        residuals = X - means[y]
        values, vectors = np.linalg.eigh(residuals.T @ residuals / len(X))
        values = values[::-1]
        self.vectors = vectors[:, ::-1].copy()
        total = np.square(X).sum() / len(X) or 1.0
        rank = np.count_nonzero(values > total * np.finfo(float).eps * len(X))
        self.values = np.where(np.arange(len(values)) < rank, values, 0)
        self.trace = self.values.sum() or total
        self.means = means @ self.vectors
        spreads = averaging @ np.square(residuals @ self.vectors[:, :rank])
        if weighted_entropy:  # not by default, as a small class with a wide spread then ranks last
            spreads *= self.priors[:, None]
        self.entropies = entr(spreads / spreads.sum(axis=0)).sum(axis=0)
        self.by_entropy = np.argsort(self.entropies.round(12), kind="stable")

    def features(
        self, shrinkage: float, d1: int | None, d2: int, scaling: str
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """W1 and W2 as weights on the eigenvectors, and the eigenvalues of B' S_b B."""
        variances = self.values + shrinkage * self.trace
        whiten = 1 / np.sqrt(np.where(variances > 0, variances, np.inf))
        centred_means = self.means - self.priors @ self.means
        between = np.sqrt(self.priors)[:, None] * centred_means * whiten
        directions, roots, _ = np.linalg.svd(between.T, full_matrices=False)
        rank = max(1, np.count_nonzero(roots[: len(between) - 1] > 1e-10 * roots[0]))
        W1 = whiten[:, None] * directions[:, :rank][:, :d1]
        least_entropy = np.arange(len(whiten))[:, None] == self.by_entropy[:d2]
        W2 = least_entropy.astype(float)
        eigenvalues = roots[:rank] ** 2
        if scaling == "printed":
            return W1 / (np.linalg.norm(W1, 2) or 1), W2, eigenvalues
        return W1, whiten[:, None] * W2, eigenvalues


class KLClassifier(ClassNamePrefixFeaturesOutMixin, TransformerMixin, SpectralClassifier):
    """The nearest class mean in Karhunen-Loève features of the class means and spreads.

    Parameters
    ----------
    d1 : int, optional
        The number of features from the class means. By default one fewer than the classes.
    d2 : int, optional
        The number of features from the class spreads. Tuned unless given.
    shrinkage : float, optional
        The share of the total within-class variance that is added in every direction. Tuned
        unless given.
    scaling : {"within", "printed"}, default="within"
        Features in units of the within-class spread, or scaled by the paper's matrix norms.
    random_state : int or None, default=0
        The seed of the tuning folds.
    weighted_entropy : bool, default=False
        Weight each class's spread by its share of the spectra, as the paper does.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    d1_, d2_ : int
        The numbers of features in use.
    shrinkage_ : float
        The shrinkage in use.
    centroids_ : ndarray of shape (n_classes, d1_ + d2_)
        The features of the class means.
    eigenvalues_ : ndarray
        Those of the whitened between-class scatter, largest first.
    entropies_ : ndarray
        Those of the within-class eigenvectors, smallest first.
    """

    stored = (
        "mean_",
        "weights_",
        "centroids_",
        "d1_",
        "d2_",
        "shrinkage_",
        "eigenvalues_",
        "entropies_",
    )

    def __init__(
        self,
        d1: int | None = None,
        d2: int | None = None,
        shrinkage: float | None = None,
        scaling: str = "within",
        random_state: int | None = 0,
        weighted_entropy: bool = False,
    ) -> None:
        self.d1 = d1
        self.d2 = d2
        self.shrinkage = shrinkage
        self.scaling = scaling
        self.random_state = random_state
        self.weighted_entropy = weighted_entropy

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The features: those of the class means, then those of the spreads.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray of shape (n_spectra, d1_ + d2_)
        """
        return self._features(self._checked(X))

    def score_blocks(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The two kinds of feature apart, to plot.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        T1 : ndarray of shape (n_spectra, d1_)
            The features of the class means.
        T2 : ndarray
            Those of the spreads: up to three, even where `d2_` is smaller.
        """
        scores = (self._checked(X) - self.mean_) @ self.weights_
        return scores[:, : self.d1_], scores[:, self.d1_ :]

    def distances(self, X: ArrayLike) -> np.ndarray:
        """The Euclidean distance from each spectrum's features to each class mean.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray of shape (n_spectra, n_classes)
        """
        return np.sqrt(-2 * self.class_scores(X))

    def chosen(self) -> dict[str, Any]:
        return {"d1": self.d1_, "d2": self.d2_, "shrinkage": self.shrinkage_}

    @property
    def _n_features_out(self) -> int:
        return self.d1_ + self.d2_

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self._check_settings()
        space = RowSpace(X, MAX_RANK)
        self.shrinkage_, d2 = self._tune(space.scores, y, groups)
        scatter = Scatter(space.scores, y, self.weighted_entropy)
        W1, W2, self.eigenvalues_ = scatter.features(
            self.shrinkage_, self.d1, max(d2, PLOTTED_FEATURES), self.scaling
        )
        self.d1_ = W1.shape[1]
        self.d2_ = min(d2, W2.shape[1])
        self.entropies_ = scatter.entropies[scatter.by_entropy]
        W = np.hstack([W1, W2])
        self.mean_ = space.mean
        self.weights_ = space.to_bands(scatter.vectors @ W)
        self.centroids_ = scatter.means @ W[:, : self._n_features_out]

    def _tune(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> tuple[float, int]:
        shrinkages = SHRINKAGES if self.shrinkage is None else [self.shrinkage]
        counts = SPREAD_FEATURES if self.d2 is None else [self.d2]
        searching = len(shrinkages) * len(counts) > 1
        folds = coded_folds(y, groups, self.random_state) if searching else []
        if not folds:
            untuned = UNTUNED_SHRINKAGE if self.shrinkage is None else self.shrinkage
            return float(untuned), int(counts[0])
        leads = []
        for train, test, y_train, y_test in folds:
            scatter = Scatter(X[train], y_train, self.weighted_entropy)
            rotated = X[test] @ scatter.vectors
            fold = np.empty((len(counts), len(shrinkages), len(test)))
            for column, shrinkage in enumerate(shrinkages):
                W1, W2, _ = scatter.features(shrinkage, self.d1, max(counts), self.scaling)
                first = squared_distances(rotated @ W1, scatter.means @ W1)
                T2, means = rotated @ W2, scatter.means @ W2
                for row, d2 in enumerate(counts):
                    second = squared_distances(T2[:, :d2], means[:, :d2])
                    fold[row, column] = margins(-first - second, y_test)
            leads.append(fold)
        errors = soft_error(np.concatenate(leads, axis=-1))
        best_count, best_shrinkage = np.unravel_index(errors.argmin(), errors.shape)
        return float(shrinkages[int(best_shrinkage)]), int(counts[int(best_count)])

    def _features(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ self.weights_[:, : self._n_features_out]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return -squared_distances(self._features(X), self.centroids_) / 2

    def _check_settings(self) -> None:
        check_count("d1", self.d1, 1)
        check_count("d2", self.d2, 0)
        check_number("shrinkage", self.shrinkage, 0, 1e6)
        check_choice("scaling", self.scaling, ("within", "printed"))
