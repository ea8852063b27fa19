"""How the training spectra of a model vary, in the views that show more than the eye sees."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from bandwise.classifiers.ensemble.views import View, main_views, other_views
from bandwise.model.model import Model
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.sampling import sample_rows

MOST_ROWS = 1000
FEWEST_POINTS = 20
INSIDE = 0.9
"""The share of the known spectra that lie inside the limit at every point."""
PRIOR_ROWS = 5
"""The spread of all classes counts as this many spectra of each, which steadies small classes."""


@dataclass(frozen=True, eq=False)
class KnownView:
    """`means` and `spreads` have one row per class."""

    view: View
    segment_starts: np.ndarray
    means: np.ndarray
    spreads: np.ndarray
    limit: float
    """In standard deviations. It is well over 2, since a spectrum has many points."""

    @classmethod
    def fit(cls, view: View, shapes: np.ndarray, y: np.ndarray, segment_starts: np.ndarray) -> Self:
        values = view.of(shapes, segment_starts)
        members = np.eye(y.max() + 1)[y].T
        counts = members.sum(axis=1, keepdims=True)
        means = members @ values / counts
        squares = np.square(values - means[y])
        sums = members @ squares + PRIOR_ROWS * squares.mean(axis=0) + 1e-30
        freedom = counts - 1 + PRIOR_ROWS
        # Each row against the rest of its class, as a new spectrum would be.
        further = (counts / np.maximum(counts - 1, 1))[y]
        of_the_rest = np.maximum(sums[y] - further * squares, 1e-30) / (freedom[y] - 1)
        worst = np.sqrt((further**2 * squares / of_the_rest).max(axis=1))
        limit = max(2.0, float(np.quantile(worst, INSIDE)))
        return cls(view, segment_starts, means, np.sqrt(sums / freedom), limit)

    def of(self, shape: np.ndarray) -> np.ndarray:
        return self.view.of(shape[None], self.segment_starts)[0]

    def deviations(self, values: np.ndarray, code: int) -> np.ndarray:
        """From the mean of a class, in its standard deviations."""
        return (values - self.means[code]) / self.spreads[code]

    def excess(self, values: np.ndarray, code: int) -> float:
        """Past 1, the values leave the limit of the class somewhere."""
        return float(np.abs(self.deviations(values, code)).max()) / self.limit


@lru_cache(maxsize=2)
def known_views(model: Model) -> list[KnownView]:
    """SNV and the derivatives. There are none for a few bands, or without training spectra."""
    identifier, spectra = model.identifier, model.spectra
    n_points = len(identifier.profiles.axis)
    if spectra is None or n_points < FEWEST_POINTS or identifier.chain.features.needs_only_bands:
        return []
    rows = np.delete(np.arange(len(spectra)), identifier.set_aside)
    count = max(MOST_ROWS, 3 * len(model.classes))
    rows = rows[sample_rows(count, spectra.labels[rows], spectra.groups[rows])]
    shapes = identifier.profiles.shapes(identifier.corrected(spectra.values[rows]))
    y = np.searchsorted(model.classes, spectra.labels[rows])
    _, segment_starts = bins(spectra.axis)
    # These do not depend on scale or offset, which a shape has lost.
    views = [*main_views(n_points), *other_views(n_points)]
    views = [replace(view, stride=1) for view in views if view.contrast in ("snv", "unit")]
    return [KnownView.fit(view, shapes, y, segment_starts) for view in views]


@lru_cache(maxsize=2)
def training_range(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest training value at each point of the model's profiles."""
    identifier, spectra = model.identifier, model.spectra
    profiles = identifier.profiles
    if spectra is None:  # the class means then stand in, at the lowest and the highest level
        extremes = zip(profiles.levels, profiles.amplitudes, strict=True)
        values = np.vstack([level + amplitude * profiles.means for level, amplitude in extremes])
    else:
        needed = spectra.values[:, identifier.chain.features.needed]
        values = np.delete(binned(needed, profiles.bin_starts), identifier.set_aside, axis=0)
    return values.min(axis=0), values.max(axis=0)
