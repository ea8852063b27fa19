"""Centring and scaling each point by the training spectra."""

import numpy as np

from bandwise.preprocessing.base import Pretreatment


class MeanCenter(Pretreatment):
    """Subtract the mean training spectrum."""

    stored = ("mean_",)
    pointwise = True

    def _fit(self, X: np.ndarray) -> None:
        self.mean_ = X.mean(axis=0)

    def _transform(self, X: np.ndarray) -> np.ndarray:
        return X - self.mean_


class Autoscale(Pretreatment):
    """Centre each point and divide it by its standard deviation, unless it is constant."""

    stored = ("mean_", "scale_")
    pointwise = True

    def _fit(self, X: np.ndarray) -> None:
        self.mean_, spreads = X.mean(axis=0), X.std(axis=0)
        self.scale_ = np.where(spreads > 1e-10 * np.abs(X).max(), spreads, 1)

    def _transform(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) / self.scale_
