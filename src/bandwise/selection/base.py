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

Choices = tuple[np.ndarray, list[np.ndarray]]
"""Each column's importance, and the columns chosen for each number of bands that was asked for."""


class BandSelector(SelectorMixin, BaseEstimator):
    """Chooses columns. `n_bands` is capped at their number.

    After fitting, `bands_` holds the chosen column numbers, ascending, and `importances_` one
    value from 0 to 1 per input column.
    """

    stored: ClassVar[tuple[str, ...]] = ("bands_", "importances_")
    n_bands: int | None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self.fit_path(X, y, groups)
        return self

    def fit_path(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        counts: Sequence[int] = (),
    ) -> list[np.ndarray]:
        """Fit, and return the bands that each of `counts` would give, at little further cost."""
        for count in (self.n_bands, *counts):
            check_count("The number of bands", count, 1)
        values, labels, group_codes = training_data(self, X, y, groups)
        wanted = [count and min(count, values.shape[1]) for count in (self.n_bands, *counts)]
        with one_blas_thread():
            importances, choices = self._select(values, codes_of(labels), group_codes, wanted)
        self.importances_ = importances / (importances.max() or 1.0)
        self.bands_, *path = map(np.sort, choices)
        return path

    @abstractmethod
    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Choices:
        """A count of None asks for the selector's own rule. Classes are coded as they appear."""

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(len(self.importances_)), self.bands_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
