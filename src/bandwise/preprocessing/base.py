"""What every pretreatment shares."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data


class Pretreatment(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, ABC):
    """A transformer that keeps the number of points."""

    stored: ClassVar[tuple[str, ...]] = ()
    """The fitted attributes that a model file holds. With none, each row is treated alone."""

    pointwise: ClassVar[bool] = False
    """Whether each output point depends on that input point only."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn what the step needs from the training spectra. Most steps need nothing.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.
        y : None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        self
        """
        self._fit(validate_data(self, X, dtype=np.float64))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Pretreat spectra.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.

        Returns
        -------
        ndarray of shape (n_spectra, n_points)
        """
        check_is_fitted(self)
        return self._transform(validate_data(self, X, dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = bool(self.stored)
        return tags

    def _fit(self, X: np.ndarray) -> None:
        """Most steps learn nothing."""

    @abstractmethod
    def _transform(self, X: np.ndarray) -> np.ndarray: ...
