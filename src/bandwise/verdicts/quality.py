"""Faults of a measurement that show in the spectrum alone: saturation, padding and noise."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from bandwise.spectra import LabelledSpectra
from bandwise.spectra.kinds import FLOOR
from bandwise.spectra.noise import noise_levels
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.chunks import cached_rows, spreads
from bandwise.utils.codes import codes_of
from bandwise.verdicts.findings import Fault
from bandwise.verdicts.usual import usual_extent

FLAT = Fault("flat", "flat, with one value throughout: nothing was measured")
TOO_NOISY = "too noisy"
FITTED_ROWS = 300
NOISE_SLACK = 2.0
"""From this many times the most that is usual, noise can be why a spectrum does not fit."""


class _Runs(NamedTuple):
    """How many points of a spectrum lie in runs of one value."""

    saturated: int
    padded: int


@dataclass(frozen=True, eq=False)
class Quality:
    """The most of each fault that the training spectra usually have."""

    saturated: float
    padded: float
    noise: float
    """As a share of the spectrum's standard deviation."""
    usual_noise: float

    @classmethod
    def fit(cls, spectra: LabelledSpectra, instruments: np.ndarray | int = 0) -> Self:
        """What is usual for any class on any of the `instruments` is no fault."""
        kinds = codes_of(spectra.labels) + len(spectra) * instruments
        rows = sample_rows(FITTED_ROWS, kinds, spectra.groups)
        values, kinds = spectra.values[rows], kinds[rows]
        saturated, padded = np.transpose(_runs(values))
        _, usual_noise, noise = usual_extent(relative_noise(values), kinds, 0.05)
        return cls(
            usual_extent(saturated, kinds, 0.1)[2],
            usual_extent(padded, kinds, 0.1)[2],
            noise,
            usual_noise,
        )

    def faults(self, values: np.ndarray) -> list[Fault | None]:
        """Why each row is no sound measurement, whatever the model makes of it; or None."""
        return [self._fault(runs, row) for runs, row in zip(_runs(values), values, strict=True)]

    def too_noisy(self, values: np.ndarray) -> np.ndarray:
        return relative_noise(values) > NOISE_SLACK * self.noise + 1e-9

    def noise_fault(self, row: np.ndarray) -> Fault:
        """For a row that is too noisy."""
        noise = noise_levels(row[None])[0]
        levels = np.unique(row)
        step = np.quantile(np.diff(levels), 0.1, method="lower")
        # Rounding to a step adds noise of step / 3.5, and makes values repeat.
        if step > 1.5 * noise or len(levels) < len(row) / 4:
            return Fault(
                "rounded too coarsely",
                f"rounded too coarsely for this model, to steps of about {step:.1g}: export it "
                "with more digits",
            )
        times = min(noise / row.std() / max(self.usual_noise, 1e-12), 1000)
        return Fault(
            TOO_NOISY,
            f"too noisy for this model, with {times:.0f} times the usual noise or more: measure "
            "again with more scans or more sample",
        )

    def _fault(self, runs: _Runs, row: np.ndarray) -> Fault | None:
        if runs.padded > 2 * self.padded + max(3, len(row) // 200):
            return Fault(
                "padded",
                f"padded with zeros or another constant at {runs.padded:,} points, where nothing "
                "was measured: measure or export the whole range again",
            )
        if runs.saturated > 2 * self.saturated:
            return Fault(
                "saturated",
                f"saturated, with {runs.saturated:,} points cut off where it is strongest: measure "
                "again with less sample or less signal",
            )
        return None


def spike_fault(row: np.ndarray) -> Fault | None:
    """One point that stands far out of its neighbours, as no band does."""
    bumps = np.abs(np.diff(row, 2)) / 2
    peak = int(bumps.argmax())
    around = np.pad(row, 1, "reflect")[peak : peak + 5]
    height = abs(around[2] - np.median(around[1:4]))  # 0 at a step, such as a detector's splice
    shoulders = abs(around[[1, 3]].mean() - around[[0, 4]].mean())
    if height < max(0.3 * row.std(), 10 * shoulders, 20 * np.quantile(bumps, 0.9)):
        return None
    return Fault(
        "spiked", "has a spike, one point far from its neighbours: measure or export it again"
    )


def relative_noise(values: np.ndarray) -> np.ndarray:
    return noise_levels(values) / (spreads(values) + 1e-300)


def _runs(values: np.ndarray) -> list[_Runs]:
    return [runs for rows in cached_rows(values) for runs in _runs_of_batch(values[rows])]


def _runs_of_batch(values: np.ndarray) -> list[_Runs]:
    steps = np.abs(np.diff(values))
    level = steps <= 1e-10 * np.ptp(values, axis=1, keepdims=True)
    found = [_Runs(0, 0)] * len(values)
    for row in np.flatnonzero((level[:, 1:] & level[:, :-1]).any(axis=1)):
        found[row] = _runs_in(values[row], steps[row], level[row])
    return found


def _runs_in(row: np.ndarray, steps: np.ndarray, level: np.ndarray) -> _Runs:
    """Of three points or more. Rounding makes runs too, but many, and they end in small steps."""
    if level.all():
        return _Runs(0, 0)
    firsts, lasts = np.flatnonzero(np.diff(np.r_[False, level, False])).reshape(-1, 2).T
    around = np.pad(steps, 2)
    jumps = np.max(
        [around[firsts], around[firsts + 1], around[lasts + 2], around[lasts + 3]], axis=0
    )
    lengths = lasts - firsts + 1
    abrupt = (lengths >= 3) & (jumps > 6 * np.quantile(steps[~level], 0.05))
    long_among_few = (lengths >= 12) & (len(lengths) <= 4)
    kept = abrupt | long_among_few
    firsts, lasts, lengths = firsts[kept], lasts[kept], lengths[kept]
    heights = row[firsts]

    at_an_end = (firsts == 0) | (lasts == len(row) - 1)
    # Interpolation from another grid overshoots beside each cut.
    at_the_top = row.max() - heights <= 0.15 * steps.max()
    no_light = np.isclose(heights, -np.log10(FLOOR))
    zeros = np.abs(heights) <= 1e-10 * np.ptp(row)
    padded = (lengths > 3) & (zeros | (at_an_end & (no_light | ~at_the_top)))
    if _baseline_at_zero(row):
        padded &= ~zeros
    return _Runs(int(lengths[at_the_top & ~padded].sum()), int(lengths[padded].sum()))


def _baseline_at_zero(row: np.ndarray) -> bool:
    """Whether a baseline correction has cut it off at zero, which it then meets again and again."""
    at_zero = row <= 1e-10 * np.ptp(row)
    stretches = np.count_nonzero(np.diff(np.r_[False, at_zero, False])) // 2
    return bool(stretches > 4 and row.min() >= -0.01 * np.ptp(row))
