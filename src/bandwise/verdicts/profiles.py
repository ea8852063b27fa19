"""What the training spectra look like as measured: their scale, and the shape of each class.

Pretreatment hides scale and offset, so these checks come before it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d

from bandwise.linalg.kernels import squared_distances
from bandwise.preprocessing.scatter import snv
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.assignments import assignment
from bandwise.spectra.binning import binned, bins
from bandwise.utils.codes import codes_of

SLACK = 3.0
"""How many times weaker, stronger or further from its class than in training a spectrum may be."""

OFF_SCALE = "not on the scale of the training data: "


@dataclass(frozen=True, eq=False)
class Profiles:
    """A shape is a binned spectrum after SNV. `means` and `spreads` have one row per class."""

    bin_starts: np.ndarray
    axis: np.ndarray
    unit: str | None
    means: np.ndarray
    spreads: np.ndarray
    levels: np.ndarray
    """The lowest, the usual and the highest mean value of a training spectrum."""
    amplitudes: np.ndarray
    """The same for its standard deviation."""
    reach: float
    """The largest mean squared difference from a class's shape that is any resemblance at all."""

    @classmethod
    def fit(cls, spectra: LabelledSpectra) -> Self:
        starts, _ = bins(spectra.axis)
        values = binned(spectra.values, starts)
        shapes, y = snv(values), np.unique(spectra.labels, return_inverse=True)[1]
        members = [np.flatnonzero(y == code) for code in range(y.max() + 1)]
        means = np.array([shapes[rows].mean(axis=0) for rows in members])
        # Without its own group, a class's mean would lie this much further from a row.
        pairs, in_class = codes_of(codes_of(spectra.groups) * len(means) + y), np.bincount(y)[y]
        further = in_class / np.maximum(in_class - np.bincount(pairs)[pairs], 1)
        distances = np.square(shapes - means[y]).mean(axis=1) * further**2
        widest = _extent(distances, members)[2]
        # 0.02 is a correlation of 0.99, and 2 is none.
        reach = min(max(SLACK**2 * widest, 0.02), max(widest, 1 + widest / 2))
        return cls(
            starts,
            binned(spectra.axis[None], starts)[0],
            spectra.unit,
            means,
            np.array([shapes[rows].std(axis=0) for rows in members]),
            _extent(values.mean(axis=1), members),
            _extent(values.std(axis=1), members),
            float(reach),
        )

    def shapes(self, values: np.ndarray) -> np.ndarray:
        return snv(binned(values, self.bin_starts))

    def check(self, values: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """For each row, whether it resembles any class, and why it is off scale (or empty text)."""
        values = binned(values, self.bin_starts)
        shapes = snv(values)
        upright, inverted = (
            squared_distances(shapes, means).min(axis=1) / len(self.axis)
            for means in (self.means, -self.means)
        )
        alike = upright <= self.reach
        upside_down = ~alike & (inverted < np.minimum(upright / 4, 0.3))
        levels, amplitudes = values.mean(axis=1), values.std(axis=1)
        return alike, list(map(self._off_scale, levels, amplitudes, alike, upside_down))

    def differences(self, values: np.ndarray, codes: np.ndarray) -> list[str]:
        """Where each row differs most from the class in `codes`, against that class's variation."""
        spreads = self.spreads + self.spreads.mean() + 1e-9
        excess = (self.shapes(values) - self.means[codes]) / spreads[codes]
        excess = uniform_filter1d(excess, 1 + len(self.axis) // 100, axis=1)
        return [self._place(row) for row in excess]

    def _place(self, excess: np.ndarray) -> str:
        peak = np.abs(excess).argmax()
        position = float(self.axis[peak])
        band = assignment(position, self.unit)
        place = f"{position:.4g} {self.unit or ''}".rstrip() + (f" ({band})" if band else "")
        return f"{'higher' if excess[peak] > 0 else 'lower'} around {place}"

    def _off_scale(self, level: float, amplitude: float, alike: bool, upside_down: bool) -> str:
        weakest, usual, strongest = self.amplitudes
        lowest, middle, highest = self.levels
        if upside_down:
            return (
                f"{OFF_SCALE}it is upside down, as transmittance is to absorbance; "
                "say what the values are with --kind"
            )
        if not weakest / SLACK <= amplitude <= strongest * SLACK:
            times = amplitude / (usual or 1)
            size = f"{times:.0f} times stronger" if times > 1 else f"{times:.1g} of the usual size"
            return f"{OFF_SCALE}its bands are {size}; {_cause(times, alike)}"
        margin = highest - lowest + SLACK * usual
        if not lowest - margin <= level <= highest + margin:
            cause = "check the background measurement" if alike else _cause(1, alike)
            return f"{OFF_SCALE}its values lie around {level:.3g}, not {middle:.3g}; {cause}"
        return ""


def _cause(times: float, alike: bool) -> str:
    if not alike:
        return "probably another material, a blank, or another kind of values (see --kind)"
    if 40 < max(times, 1 / (times or 1)) < 250:
        return "probably percent in one and fractions in the other (see --kind)"
    if times < 1:
        return "probably too little sample, or poor contact"
    return "probably a thicker sample, or another instrument setting"


def _extent(numbers: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
    """Low, usual and high, ignoring the odd faulty row but never a small class."""
    low, usual, high = np.quantile(numbers, [0.02, 0.5, 0.98], method="nearest")
    medians = [np.median(numbers[rows]) for rows in members]
    return np.array([min(low, *medians), usual, max(high, *medians)])
