"""What every band selector shares."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from bandwise.classifiers.base import training_data
from bandwise.classifiers.settings import check_count
from bandwise.utils.blas import one_blas_thread
from bandwise.utils.codes import codes_of

DEFAULT_BANDS = 38
"""As many as the orchid paper kept."""

Selected = tuple[np.ndarray, list[np.ndarray]]
"""Each column's importance, and the columns chosen for each number of bands that was asked for."""


class BandSelector(SelectorMixin, BaseEstimator):
    """Chooses points of the spectrum. `n_bands` is capped at their number.

    Attributes
    ----------
    bands_ : ndarray of int
        The column numbers of the chosen points, ascending.
    importances_ : ndarray of shape (n_points,)
        From 0 to 1.
    """

    stored: ClassVar[tuple[str, ...]] = ("bands_", "importances_")
    n_bands: int | None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose the bands.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.
        y : array-like of shape (n_spectra,)
            The class of each spectrum.
        groups : array-like of shape (n_spectra,), optional
            The sample of each spectrum. Replicates of a sample stay on one side of every split. By
            default each spectrum is a sample of its own.

        Returns
        -------
        self
        """
        self.fit_path(X, y, groups)
        return self

    def fit_path(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        counts: Sequence[int] = (),
    ) -> list[np.ndarray]:
        """Fit, and find the bands for other counts too, at little further cost.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.
        y : array-like of shape (n_spectra,)
            The class of each spectrum.
        groups : array-like of shape (n_spectra,), optional
            The sample of each spectrum. Replicates of a sample stay on one side of every split. By
            default each spectrum is a sample of its own.
        counts : sequence of int, default=()
            The other numbers of bands.

        Returns
        -------
        list of ndarray
            For each of `counts`, the column numbers of its bands, ascending.
        """
        asked = [self.n_bands, *counts]
        for count in asked:
            check_count("The number of bands", count, 1)
        values, labels, group_codes = training_data(self, X, y, groups)
        n_points = values.shape[1]
        wanted = [None if count is None else min(count, n_points) for count in asked]
        with one_blas_thread():
            importances, choices = self._select(values, codes_of(labels), group_codes, wanted)
        self.importances_ = importances / (importances.max() or 1.0)
        self.bands_ = np.sort(choices[0])
        return [np.sort(bands) for bands in choices[1:]]

    @abstractmethod
    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Selected:
        """A count of None asks for the selector's own rule. Classes are coded as they appear."""

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(len(self.importances_)), self.bands_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
