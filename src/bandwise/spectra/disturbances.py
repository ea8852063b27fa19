"""What an instrument in good order does to a spectrum, as a sum of small terms."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.ndimage import correlate1d, gaussian_filter1d

from bandwise.spectra.noise import noise_levels
from bandwise.spectra.segments import by_segment
from bandwise.utils.chunks import chunks

CO2_POSITIONS = np.r_[2300:2390:10, 667]
VAPOUR_RANGES = ((1300, 2000), (3450, 3980), (5100, 5600), (7000, 7450))
"""Where the water in the air has its lines, in cm-1."""
OTHER_GAINS = (0.7, 0.3, 0.12)
"""How the logarithm of the gain differs between instruments: its level, slope and curve."""
OTHER_BASELINES = (0.4, 0.3, 0.2, 0.15, 0.1, 0.08, 0.06)
MORE_NOISE = 0.7
FIVE_DIGITS = 1.5e-5
"""The error of rounding to five digits, as a share of the largest value."""


@dataclass(frozen=True, eq=False)
class Disturbances:
    """The usual size, or standard deviation, of each disturbance on one axis."""

    axis: np.ndarray
    wavenumbers: np.ndarray
    """The same points in cm-1, to place the gases of the air."""
    shift: float
    """In the unit of the axis."""
    blur: float = 0.15
    """Times the second difference. Straight lines between points give up to 0.125."""
    gain: float = 0.1
    tilt: float = 0.01
    baseline: tuple[float, ...] = (0.05, 0.03, 0.015, 0.005)
    """Level, slope, curve and cubic, in standard deviations of the spectrum, as is `co2`."""
    co2: float = 0.1
    line_width: float = 1.7
    """Of water vapour at the usual resolution of 4 cm-1."""

    @classmethod
    def on(cls, axis: np.ndarray, unit: str | None) -> Self:
        step = float(np.median(np.diff(axis)))
        wavenumbers = 1e7 / np.maximum(axis, 1) if unit == "nm" else axis
        # An undeclared axis that ends this low may be in nm, with real bands in the place of CO2.
        may_be_nm = unit is None and axis[-1] < 2700
        return cls(axis, wavenumbers, shift=0.3 * min(step, 1.0), co2=0.0 if may_be_nm else cls.co2)

    def own_terms(self, values: np.ndarray) -> np.ndarray:
        """Terms x rows x points. Each is linear in the spectrum; the first is a shift upwards.

        A shift, a blur and a gain may each differ along the axis. The third and fourth differences
        are what the first and second leave over at sharp bands.
        """
        ramp = np.linspace(-1, 1, len(self.axis))
        first = by_segment(_first_difference, values, self.axis)
        second = by_segment(_second_difference, values, self.axis)
        third = by_segment(_first_difference, second, self.axis)
        fourth = by_segment(_second_difference, second, self.axis)
        steps = by_segment(_first_difference, self.axis[None], self.axis)
        shift = (third / 6 - first) * self.shift / np.where(steps > 0, steps, np.inf)
        return np.stack(
            [
                shift,
                shift * ramp / 2,
                second * self.blur,
                second * self.blur * ramp / 5,
                third * self.blur / 8,
                fourth * self.blur / 15,
                values * self.gain,
                values * self.tilt * ramp,
            ]
        )

    def common_terms(self) -> np.ndarray:
        """Terms x points: baselines and CO2, for a spectrum whose standard deviation is 1."""
        ramp = np.linspace(-1, 1, len(self.axis))
        baselines = legvander(ramp, len(self.baseline) - 1) * self.baseline
        return np.vstack([baselines.T, self.co2 * self._bands(CO2_POSITIONS, 7.0)])

    def smooth_changes(self, values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """For each row, a random sum of the own and the common terms."""
        changes = np.zeros_like(values)
        for rows in chunks(len(values), 256):
            terms = self.own_terms(values[rows])
            changes[rows] = (rng.standard_normal((*terms.shape[:2], 1)) * terms).sum(axis=0)
        common = self.common_terms()
        sizes = values.std(axis=1, keepdims=True) * rng.standard_normal((len(values), len(common)))
        return changes + sizes @ common

    def rough_changes(self, values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """For each row, what no term describes: more noise, rounding, and another grid.

        Straight lines onto another grid blur most where its points fall between the old ones, which
        comes and goes along the axis.
        """
        count, length = values.shape
        rounding = FIVE_DIGITS * np.abs(values).max(axis=1)
        noise = MORE_NOISE * np.hypot(noise_levels(values), rounding) * rng.standard_normal(count)
        paces = rng.uniform(0.01, 0.1, (count, 1)).astype(np.float32)
        places = paces * np.arange(length, dtype=np.float32)
        places += rng.random((count, 1))
        places -= np.floor(places)
        blurs = places * (1 - places) - 1 / 6
        blurs *= rng.standard_normal((count, 1)) / 2
        changes = by_segment(_second_difference, values, self.axis)
        changes *= blurs
        changes += noise[:, None] * rng.standard_normal(values.shape, dtype=np.float32)
        return changes

    def on_other_instruments(self, values: np.ndarray, width: float, seed: int) -> np.ndarray:
        """Each row as some other instrument might give it. At `width` 1 they differ as labs do."""
        rng = np.random.default_rng(seed)
        count = len(values)
        blurred = by_segment(lambda rows, _: gaussian_filter1d(rows, 1.5), values, self.axis)
        changed = values + width * rng.uniform(-0.5, 1, (count, 1)) * (blurred - values)
        slopes = by_segment(_first_difference, changed, self.axis)
        changed += width * rng.normal(0, 0.3, (count, 1)) * slopes
        curves = legvander(np.linspace(-1, 1, len(self.axis)), len(OTHER_BASELINES) - 1).T
        gains = rng.normal(0, OTHER_GAINS, (count, len(OTHER_GAINS))) @ curves[: len(OTHER_GAINS)]
        changed *= np.exp(width * gains)
        baselines = rng.normal(0, OTHER_BASELINES, (count, len(curves))) @ curves
        return changed + width * changed.std(axis=1, keepdims=True) * baselines

    def vapour_points(self) -> np.ndarray:
        """Which points lie where water vapour has lines."""
        inside = [
            (self.wavenumbers >= low) & (self.wavenumbers <= high) for low, high in VAPOUR_RANGES
        ]
        return np.any(inside, axis=0)

    def vapour_spacing(self) -> int:
        """How many points make up the width of one line, if there are vapour points."""
        step = np.median(np.abs(np.diff(self.wavenumbers[self.vapour_points()])))
        return max(1, int(1.2 * self.line_width / step))

    def vapour_terms(self) -> np.ndarray:
        """Terms x points, of height 1: lines side by side, and the humps that crowds of them make.

        Which lines show depends on the resolution, so these stand for any pattern of lines.
        """
        centres = self.wavenumbers[self.vapour_points()][:: self.vapour_spacing()]
        humps = np.concatenate([np.arange(low, high, 50) for low, high in VAPOUR_RANGES])
        return np.vstack([self._bands(centres, self.line_width), self._bands(humps, 40.0)])

    def _bands(self, centres: np.ndarray, width: float) -> np.ndarray:
        """Gaussians of height 1, without those that lie off the axis."""
        offsets = np.minimum(np.abs(self.wavenumbers - centres[:, None]) / width, 10)
        bands = np.exp(-0.5 * offsets**2)
        return bands[bands.max(axis=1) > 1e-3]


def _first_difference(values: np.ndarray, axis: np.ndarray) -> np.ndarray:
    if len(axis) < 3:
        return np.zeros_like(values)
    return np.gradient(values, axis=1, edge_order=2)


def _second_difference(values: np.ndarray, axis: np.ndarray) -> np.ndarray:
    if len(axis) < 3:
        return np.zeros_like(values)
    differences = correlate1d(values, [1.0, -2.0, 1.0], axis=1)
    differences[:, [0, -1]] = differences[:, [1, -2]]
    return differences
