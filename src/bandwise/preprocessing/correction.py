"""Removing from a spectrum what the instrument, and not the sample, can explain.

A new spectrum is taken as one like the training spectra, plus the terms of `Disturbances`. Their
most probable sizes are subtracted. So a change is removed only as far as the training spectra do
not vary in that way themselves.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bandwise.linalg.factors import Factors
from bandwise.linalg.row_space import eigenpairs, squared_norms
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.disturbances import Disturbances
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.chunks import chunks, spreads

FEWEST_POINTS = 20
FITTED_ROWS = 400
COMPONENTS = 30
CHUNK_ROWS = 512


@dataclass(frozen=True, eq=False)
class Correction:
    disturbances: Disturbances
    factors: Factors
    amplitude: float
    """The mean standard deviation of a training spectrum."""
    roughness: np.ndarray | None = None
    """The most that is usual, where vapour has lines and elsewhere. None if it has none here."""
    vapour_excess: float = 1.5
    """From this many times the usual roughness, lines count as vapour."""
    most_vapour: float = 0.05
    """As a share of the amplitude. Stronger lines are the sample's own."""

    @classmethod
    def fit(cls, spectra: LabelledSpectra) -> Self:
        values = spectra.values[sample_rows(FITTED_ROWS, spectra.labels, spectra.groups)]
        disturbances = Disturbances.on(spectra.axis, spectra.unit)
        correction = cls(disturbances, Factors.fit(values, COMPONENTS), spreads(values).mean())
        if np.count_nonzero(disturbances.vapour_points()) < FEWEST_POINTS:
            return correction
        return replace(
            correction, roughness=np.quantile(correction._roughness(values), 0.9, axis=0)
        )

    def __call__(self, values: np.ndarray) -> np.ndarray:
        if len(values) <= CHUNK_ROWS:
            return self._corrected(values)
        corrected = np.empty_like(values)
        for rows in chunks(len(values), CHUNK_ROWS):
            corrected[rows] = self._corrected(values[rows])
        return corrected

    def shifts(self, values: np.ndarray) -> np.ndarray:
        """How far each spectrum lies above the training spectra, in the unit of the axis."""
        sizes, _ = self._estimate(values)
        return sizes[:, 0] * self.disturbances.shift

    def _corrected(self, values: np.ndarray) -> np.ndarray:
        corrected = self._without_terms(values)
        heights = self._vapour_heights(corrected)
        damp = np.flatnonzero(heights)
        vapour = np.zeros((len(damp), values.shape[1]))
        # Each of the two estimates is better once the other has been taken off.
        for _ in range(2 if len(damp) else 0):
            vapour = self._vapour(corrected[damp] + vapour, heights[damp])
            corrected[damp] = self._without_terms(values[damp] - vapour)
        return corrected

    def _without_terms(self, values: np.ndarray) -> np.ndarray:
        _, weights = self._estimate(values)
        terms = weights @ self._curves
        return np.subtract(values, terms, out=terms)

    def _estimate(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's terms in units of their usual sizes, and the same as weights on the curves."""
        evidence = values @ self._weighted_curves.T - self._weighted_curves @ self.factors.mean
        coefficients = as_measured = self.factors.coefficients(values)
        # The own terms are those of the undisturbed spectrum, which the first round estimates.
        for _ in range(2):
            sizes = self._sizes(evidence, coefficients)
            own, common = np.split(sizes, [self._n_own], axis=1)
            per_curve = own[:, :, None] * coefficients[:, None, :]
            weights = np.hstack([per_curve.reshape(len(values), -1), common])
            coefficients = as_measured - weights @ self._curve_coefficients
        return sizes, weights

    def _sizes(self, evidence: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """A ridge regression for each row."""
        evidence = self._per_term(evidence[:, None, :], coefficients)
        products = self._per_term(self._products[None], coefficients)
        products = self._per_term(products.mT, coefficients)
        return np.linalg.solve(products + np.eye(products.shape[1]), evidence.mT)[..., 0]

    def _per_term(self, per_curve: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Sum the last axis from curves to terms, with each row's own coefficients."""
        count, length = coefficients.shape
        own, common = np.split(per_curve, [self._n_own * length], axis=2)
        own = own.reshape(len(own), -1, length)
        own = coefficients @ own[0].T if len(own) == 1 else own @ coefficients[:, :, None]
        common = np.broadcast_to(common, (count, *common.shape[1:]))
        return np.concatenate([own.reshape(count, -1, self._n_own), common], axis=2)

    @cached_property
    def _own_curves(self) -> np.ndarray:
        """The terms of the mean and of each component. A spectrum's own are sums of these."""
        return self.disturbances.own_terms(self.factors.curves)

    @property
    def _n_own(self) -> int:
        return len(self._own_curves)

    @cached_property
    def _curves(self) -> np.ndarray:
        return np.vstack([*self._own_curves, self.amplitude * self.disturbances.common_terms()])

    @cached_property
    def _weighted_curves(self) -> np.ndarray:
        return self.factors.times_precision(self._curves)

    @cached_property
    def _curve_coefficients(self) -> np.ndarray:
        """How much each curve changes a spectrum's coefficients."""
        return np.c_[np.zeros(len(self._curves)), self.factors.scores(self._curves)]

    @cached_property
    def _products(self) -> np.ndarray:
        return self._weighted_curves @ self._curves.T

    def _roughness(self, values: np.ndarray) -> np.ndarray:
        """Rows x 2: narrow lines that the components leave over, in the vapour's range and out."""
        # One point to the width of a line is enough.
        points = slice(None, None, self.disturbances.vapour_spacing())
        explained = self.factors.coefficients(values) @ self.factors.curves[:, points].copy()
        lines = np.abs(_lines(values[:, points] - explained, lag=1))
        inside = self.disturbances.vapour_points()[points]
        # The mean of the roots minds neither a few strong lines nor stretches that have none.
        parts = [np.sqrt(lines[:, part]) for part in (inside, ~inside)]
        return np.column_stack([part.sum(axis=1) / max(part.shape[1], 1) for part in parts]) ** 2

    def _vapour_heights(self, values: np.ndarray) -> np.ndarray:
        """For each row, the size of its vapour lines, or 0 if it has no more than is usual."""
        if self.roughness is None:
            return np.zeros(len(values))
        roughness = self._roughness(values)
        inside, outside = (roughness / (self.roughness + 1e-9 * self.amplitude)).T
        damp = inside > self.vapour_excess * np.maximum(outside, 1)
        return np.where(damp, np.minimum(2 * roughness[:, 0], self.most_vapour * self.amplitude), 0)

    def _vapour(self, values: np.ndarray, heights: np.ndarray) -> np.ndarray:
        strengths, patterns, weighted = self._vapour_patterns
        evidence = (values - self.factors.mean) @ weighted.T
        vapour = evidence / (strengths + heights[:, None] ** -2) @ patterns
        # Lines side by side can imitate any band, so what is strong or smooth is left alone.
        weak = np.abs(vapour).max(axis=1) <= 4 * self.most_vapour * self.amplitude
        lines = _lines(vapour, self.disturbances.vapour_spacing())
        narrow = squared_norms(lines) >= 0.1 * squared_norms(vapour)
        return vapour * (weak & narrow)[:, None]

    @cached_property
    def _vapour_patterns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Sums of lines whose sizes can be estimated one by one, whatever the vapour's height."""
        lines = self.disturbances.vapour_terms()
        weighted = self.factors.times_precision(lines)
        strengths, rotation = eigenpairs(weighted @ lines.T)
        return strengths, rotation.T @ lines, rotation.T @ weighted


def _lines(values: np.ndarray, lag: int) -> np.ndarray:
    """Second differences over `lag` points, the width of a line of vapour."""
    padded = np.pad(values, [(0, 0), (lag, lag)], "edge")
    return 2 * values - padded[:, 2 * lag :] - padded[:, : -2 * lag]
