"""What the training spectra look like as measured: their scale, and the shape of each class.

Pretreatment hides scale and offset, so these checks come before it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d

from bandwise.errors import Option
from bandwise.linalg.kernels import squared_distances
from bandwise.preprocessing.scatter import snv
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.assignments import assignment
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.kinds import upside_down
from bandwise.utils.codes import codes_of
from bandwise.verdicts.findings import Fault
from bandwise.verdicts.usual import usual_extent

SLACK = 3.0
"""How many times weaker, stronger or further from its class than in training a spectrum may be."""
FOREIGN_SLACK = 20.0
"""The same for a spectrum that resembles no class: other materials have other strengths."""

USUAL_SPREADS = 2
"""A class is drawn as its mean and this many standard deviations."""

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
        shapes = snv(values)
        _, y = np.unique(spectra.labels, return_inverse=True)
        members = [np.flatnonzero(y == code) for code in range(y.max() + 1)]
        means = np.array([shapes[rows].mean(axis=0) for rows in members])
        distances = (
            np.square(shapes - means[y]).mean(axis=1) * _without_group(y, spectra.groups) ** 2
        )
        widest = usual_extent(distances, y)[2]
        # 0.02 is a correlation of 0.99, and 2 is none.
        reach = min(max(SLACK**2 * widest, 0.02), max(widest, 1 + widest / 2))
        return cls(
            bin_starts=starts,
            axis=binned(spectra.axis[None], starts)[0],
            unit=spectra.unit,
            means=means,
            spreads=np.array([shapes[rows].std(axis=0) for rows in members]),
            levels=usual_extent(values.mean(axis=1), y),
            amplitudes=usual_extent(values.std(axis=1), y),
            reach=float(reach),
        )

    def tolerating(self, spectra: LabelledSpectra) -> Self:
        """For spectra of other instruments: their reach, and half or twice the strength."""
        lowest, usual, highest = self.levels
        return replace(
            self,
            levels=np.array([min(lowest, 2 * lowest), usual, max(highest, 2 * highest)]),
            amplitudes=self.amplitudes * [0.5, 1, 2],
            reach=self.fit(spectra).reach,
        )

    def shapes(self, values: np.ndarray) -> np.ndarray:
        return snv(binned(values, self.bin_starts))

    def distances(self, values: np.ndarray) -> np.ndarray:
        """Each row's mean squared difference from each class's shape."""
        return squared_distances(self.shapes(values), self.means) / len(self.axis)

    def scale_faults(self, values: np.ndarray, alike: np.ndarray) -> list[Fault | None]:
        """Why each row is off scale, or None. `alike` says whether it resembles a class."""
        values = binned(values, self.bin_starts)
        mirrored = upside_down(values, self.means)
        nearest = squared_distances(snv(values[mirrored]), self.means).min(axis=1) / len(self.axis)
        mirrored[mirrored] = nearest > self.reach
        levels, amplitudes = values.mean(axis=1), values.std(axis=1)
        causes = map(self._off_scale, levels, amplitudes, alike, mirrored)
        return [Fault("off scale", OFF_SCALE + cause) if cause else None for cause in causes]

    def departures(self, values: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """How each row differs from the class in `codes`, against that class's variation."""
        return self._departures(self.shapes(values), codes)

    def differences(self, values: np.ndarray, codes: np.ndarray) -> list[str]:
        """Where each row departs most from the class in `codes`."""
        shapes = self.shapes(values)
        differences = []
        for shape, code, excess in zip(shapes, codes, self._excess(shapes, codes), strict=True):
            peak = int(np.abs(excess).argmax())
            place = self._place(excess, peak)
            if abs(shape[peak] - self.means[code, peak]) < USUAL_SPREADS * self.spreads[code, peak]:
                differences.append(f"different in small details, and slightly {place}")
            else:
                band = assignment(float(self.axis[peak]), self.unit)
                differences.append(f"{place} ({band})" if band else place)
        return differences

    def region(self, shape: np.ndarray, code: int) -> tuple[tuple[float, float], str]:
        """The ends of the region that `differences` names for a shape, and its words for it."""
        (excess,) = self._excess(shape[None], np.array([code]))
        peak = int(np.abs(excess).argmax())
        points = np.arange(len(excess))
        weaker = excess * excess[peak] < 0.8 * excess[peak] ** 2
        first = points[weaker & (points < peak)].max(initial=0)
        last = points[weaker & (points > peak)].min(initial=points[-1])
        return (float(self.axis[first]), float(self.axis[last])), self._place(excess, peak)

    def _departures(self, shapes: np.ndarray, codes: np.ndarray) -> np.ndarray:
        spreads = self.spreads + self.spreads.mean() + 1e-9
        return (shapes - self.means[codes]) / spreads[codes]

    def _excess(self, shapes: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Smoothed, so that a band counts for more than one noisy point."""
        return uniform_filter1d(self._departures(shapes, codes), 1 + len(self.axis) // 100, axis=1)

    def _place(self, excess: np.ndarray, peak: int) -> str:
        position = float(f"{self.axis[peak]:.4g}")
        direction = "higher" if excess[peak] > 0 else "lower"
        return f"{direction} around {position:g} {self.unit or ''}".rstrip()

    def _off_scale(self, level: float, amplitude: float, alike: bool, mirrored: bool) -> str:
        weakest, usual, strongest = self.amplitudes
        lowest, middle, highest = self.levels
        if mirrored:
            return (
                "it is upside down, as transmittance is to absorbance; "
                f"say what the values are with {Option('kind')}"
            )
        slack = SLACK if alike else FOREIGN_SLACK
        if not weakest / slack <= amplitude <= strongest * slack:
            times = amplitude / (usual or 1)
            size = f"{times:.0f} times stronger" if times > 1 else f"{times:.1g} of the usual size"
            return f"its signal is {size}; {_cause(times, alike)}"
        margin = highest - lowest + slack * (usual + abs(middle) / 12)
        if not lowest - margin <= level <= highest + margin:
            cause = "check the background measurement" if alike else _cause(1, alike)
            return f"its values lie around {level:.3g}, not {middle:.3g}; {cause}"
        return ""


def _without_group(y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """How many times further from each row its class's mean would lie without the row's group."""
    pairs = codes_of(codes_of(groups) * (y.max() + 1) + y)
    in_class = np.bincount(y)[y]
    return in_class / np.maximum(in_class - np.bincount(pairs)[pairs], 1)


def _cause(times: float, alike: bool) -> str:
    if not alike:
        return f"probably a blank, or another kind of values (see {Option('kind')})"
    if 40 < max(times, 1 / (times or 1)) < 250:
        other = "no sample" if times < 1 else "another instrument setting"
        return f"probably {other}, or percent in one and fractions in the other ({Option('kind')})"
    if times < 1:
        return "probably too little sample, or poor contact"
    return "probably a thicker sample, or another instrument setting"
