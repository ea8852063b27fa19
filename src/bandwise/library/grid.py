"""The points on which references and samples are compared: what they share, in bins."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.spectra import Spectra, axes
from bandwise.spectra.binning import binned
from bandwise.spectra.segments import segments

MOST_BINS = 512
FEWEST_BINS = 16
FINEST_WAVENUMBERS = 6.0
"""The bands of solids and liquids are wider than this, so narrower bins would only add noise."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Some points of the references' axis, and the bins that they fall in."""

    points: np.ndarray
    unit: str | None
    bin_starts: np.ndarray
    segment_starts: np.ndarray
    """The first bin after each gap."""

    @classmethod
    def shared(cls, references: Spectra, axis: np.ndarray) -> Self | None:
        """Where the references meet `axis`, no finer than either. None if that is too little."""
        points = references.axis[covered(axis, references.axis)]
        if len(points) < FEWEST_BINS:
            return None
        width = _bin_width(points, references.unit, _step_near(axis, points))
        starts = [np.arange(part.start, part.stop, width) for part in segments(points)]
        segment_starts = np.cumsum([0, *map(len, starts[:-1])])
        grid = cls(points, references.unit, np.concatenate(starts), segment_starts)
        return grid if len(grid) >= FEWEST_BINS else None

    def __len__(self) -> int:
        return len(self.bin_starts)

    @property
    def axis(self) -> np.ndarray:
        """The middle of each bin."""
        return binned(self.points[None], self.bin_starts)[0]

    @property
    def key(self) -> bytes:
        """The same for equal grids."""
        return self.points.tobytes() + self.bin_starts.tobytes()

    def values_of(self, spectra: Spectra) -> np.ndarray:
        """Spectra x bins, for spectra that cover the grid."""
        if not np.isin(self.points, spectra.axis).all():
            spectra = self._no_finer(spectra)
            spectra = axes.resampled(spectra, self.points, _steps(spectra.axis, self.points))
        at_points = spectra.at(np.searchsorted(spectra.axis, self.points))
        return binned(at_points.values, self.bin_starts)

    def _no_finer(self, spectra: Spectra) -> Spectra:
        """Means of neighbours, since interpolation would keep all the noise of a fine axis."""
        width = int(np.median(np.diff(self.points)) / _step_near(spectra.axis, self.points))
        if width < 2:
            return spectra
        parts = segments(spectra.axis)
        starts = np.concatenate([np.arange(part.start, part.stop, width) for part in parts])
        axis = binned(spectra.axis[None], starts)[0]
        return spectra.replace(values=binned(spectra.values, starts), axis=axis)


def covered(axis: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Which `points` lie in a measured stretch of `axis`, and not beyond it or in a gap."""
    slack = np.minimum(axes.local_steps(points) / 2, 0.002 * np.abs(points))
    inside = np.zeros(len(points), dtype=bool)
    for part in segments(axis):
        low, high = axis[part][[0, -1]]
        inside |= (points >= low - slack) & (points <= high + slack)
    return inside


def extent(axis: np.ndarray) -> float:
    """The length of an axis without its gaps."""
    return float(sum(np.ptp(axis[part]) for part in segments(axis)))


def _bin_width(points: np.ndarray, unit: str | None, sample_step: float) -> int:
    step = np.median(np.diff(points))
    widths = [-(-len(points) // MOST_BINS), round(sample_step / step)]
    if unit == "cm-1":
        widths.append(min(int(FINEST_WAVENUMBERS / step), len(points) // 100))
    return max(widths)


def _step_near(axis: np.ndarray, points: np.ndarray) -> float:
    return float(np.median(np.interp(points, axis, axes.local_steps(axis))))


def _steps(axis: np.ndarray, points: np.ndarray) -> np.ndarray:
    """At each of the `points`, the coarser of the two spacings."""
    return np.maximum(axes.local_steps(points), np.interp(points, axis, axes.local_steps(axis)))
