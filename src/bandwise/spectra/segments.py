"""The unbroken stretches of an axis, which filters and baselines must stay inside."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from bandwise.errors import BandwiseError
from bandwise.spectra.metadata import SPLICES, distinct
from bandwise.spectra.spectra import AnySpectra
from bandwise.utils.wording import listed

GAP = 3.5
"""A step this many times its neighbours is a gap. One or two dropped points are not."""

NEIGHBOURS = 5


def segments(axis: ArrayLike) -> list[slice]:
    """Split the axis at its gaps.

    Each step is compared with the median of those around it, which follows both a slow drift
    (nm converted to cm-1) and a sudden change of step from one detector to the next.
    """
    points = np.asarray(axis, dtype=float)
    if len(points) < 3:
        return [slice(0, len(points))]
    steps = np.abs(np.diff(points))
    around = sliding_window_view(
        np.pad(steps, NEIGHBOURS, constant_values=np.nan), 2 * NEIGHBOURS + 1
    )
    middle = (np.isfinite(around).sum(axis=1) - 1) // 2
    usual = np.sort(around, axis=1)[np.arange(len(steps)), middle]  # the padding sorts last
    starts = np.flatnonzero(steps > GAP * usual) + 1
    return [slice(a, b) for a, b in pairwise([0, *starts.tolist(), len(points)])]


def cut_at_splices(spectra: AnySpectra) -> AnySpectra:
    """With a gap wherever the files state that the detector changes, since the values jump there.

    The two points on each side are left out.
    """
    stated = " ".join(distinct(spectra.metadata.get(SPLICES, np.array([])))).split()
    splices = sorted({float(word) for word in stated if word.replace(".", "", 1).isdecimal()})
    kept = np.ones(len(spectra.axis), dtype=bool)
    for wavelength in filter(None, splices):
        position = 1e7 / wavelength if spectra.unit == "cm-1" else wavelength
        after = int(np.searchsorted(spectra.axis, position, side="right"))
        if 2 < after < len(kept) - 2:
            kept[after - 2 : after + 2] = False
    if kept.all():
        return spectra
    where = listed(f"{wavelength:g} nm" for wavelength in splices)
    return spectra.at(np.flatnonzero(kept)).noting(f"Left a gap at the detector splices, {where}.")


def checked_axis(axis: ArrayLike | None, n_points: int) -> np.ndarray:
    """The axis of spectra with `n_points`. Without one, the points are numbered from 0."""
    points = np.asarray(np.arange(n_points) if axis is None else axis, dtype=float)
    if points.shape != (n_points,):
        raise BandwiseError(f"The axis has {points.size} points, but the spectra have {n_points}.")
    return points


def by_segment(
    treat: Callable[[np.ndarray, np.ndarray], np.ndarray], X: np.ndarray, axis: ArrayLike | None
) -> np.ndarray:
    """Apply `treat(values, axis)` to each segment alone."""
    points = checked_axis(axis, X.shape[1])
    parts = [treat(X[:, part], points[part]) for part in segments(points)]
    return parts[0] if len(parts) == 1 else np.hstack(parts)
