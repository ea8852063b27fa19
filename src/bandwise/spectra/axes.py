"""Moving spectra to another unit or axis, without inventing values."""

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.spectra.interpolation import cubic_weights
from bandwise.spectra.spectra import AnySpectra
from bandwise.utils.wording import span

WIDEST_STRETCH = 4.5
"""How many steps of the new axis one interval of the old may span. Zero filling often gives 4."""


def in_unit(spectra: AnySpectra, unit: str | None) -> AnySpectra:
    """The same spectra on an axis in `unit`. An undeclared unit is taken to be that one."""
    if unit is None or spectra.unit in (None, unit):
        return spectra.replace(unit=unit)
    if spectra.axis[0] <= 0:
        raise BandwiseError(
            f"an axis of {span(spectra.axis, spectra.unit)} cannot be converted to {unit}.",
            "Check that it is the same kind of measurement as the others.",
            source=spectra.source,
        )
    return spectra.replace(values=spectra.values[:, ::-1], axis=reciprocal(spectra.axis), unit=unit)


def reciprocal(axis: np.ndarray) -> np.ndarray:
    """From nm to cm-1, or back."""
    return 1e7 / axis[::-1]


def local_steps(axis: np.ndarray) -> np.ndarray:
    """Each point's distance to its nearer neighbour, so that a gap does not count as a step."""
    if len(axis) < 2:
        return np.zeros(len(axis))
    steps = np.diff(axis)
    nearer = np.minimum(np.r_[steps[0], steps], np.r_[steps, steps[-1]])
    # Where two detectors' ranges overlap, points crowd without the resolution being any finer.
    return np.maximum(nearer, np.median(steps) / 2)


def within(axis: np.ndarray, target: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Which target points lie inside the range of `axis`."""
    slack = _slack(target, steps)
    return (target >= axis[0] - slack) & (target <= axis[-1] + slack)


def reachable(axis: np.ndarray, target: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Which target points were measured, or lie between two close points that were."""
    left, right, between = _neighbours(axis, target, steps)
    nearest = np.minimum(np.abs(target - axis[left]), np.abs(axis[right] - target))
    return between | (nearest <= _slack(target, steps))


def resampled(spectra: AnySpectra, target: np.ndarray, steps: np.ndarray) -> AnySpectra:
    """The spectra at the target points, all of which must be `reachable`."""
    axis, values = spectra.axis, spectra.values
    if np.array_equal(axis, target):
        return spectra
    left, right, between = _neighbours(axis, target, steps)
    nearest = np.where(target - axis[left] <= axis[right] - target, left, right)
    if not between.any():
        return spectra.replace(values=values.take(nearest, axis=1), axis=target)
    weights = cubic_weights(axis, np.where(between, target, axis[nearest]), left)
    moved = (weights @ values.T).T
    return spectra.replace(values=np.ascontiguousarray(moved), axis=target)


def _slack(target: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Rounding in an export, or a laser's calibration, moves a point this far at most."""
    return np.minimum(steps / 2, 0.002 * np.abs(target))


def _neighbours(
    axis: np.ndarray, target: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    after = np.searchsorted(axis, target)
    left, right = np.maximum(after - 1, 0), np.minimum(after, len(axis) - 1)
    return left, right, (left < right) & (axis[right] - axis[left] <= WIDEST_STRETCH * steps)
