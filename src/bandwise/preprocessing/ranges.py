"""Keeping only some ranges of the axis."""

import re
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from bandwise.errors import BandwiseError, Option
from bandwise.spectra.segments import checked_axis

RangesLike = str | Sequence[float] | Sequence[str | Sequence[float]]
"""Text such as "900:1800,2800:3000", a pair of numbers, or a list of either."""


def points_in(axis: ArrayLike, ranges: RangesLike) -> np.ndarray:
    """Column numbers of the points inside any of the ranges, ends included.

    The ends may come in either order. An empty list of ranges keeps every point.
    """
    points = np.asarray(axis, dtype=float)
    kept = []
    slack = 1e-7 * np.abs(points)  # an axis stored in single precision misses round numbers
    for low, high in _limits(ranges):
        inside = (points >= low - slack) & (points <= high + slack)
        kept.append(inside)
        if not inside.any():
            raise BandwiseError(
                f"The range {low:g}:{high:g} holds no point of the spectra, which run from "
                f"{points.min():g} to {points.max():g}.",
                "Give {} in the unit of that axis.",
                Option("ranges"),
            )
    return np.flatnonzero(np.any(kept, axis=0)) if kept else np.arange(len(points))


def _limits(ranges: Any) -> Iterator[tuple[float, float]]:
    if isinstance(ranges, str):
        for text in ranges.split(","):
            separator = ":" if ":" in text else "[-\u2013]"
            yield _ordered(re.split(separator, text), ranges)
    elif not np.iterable(ranges):
        yield _ordered([ranges], ranges)
    elif any(isinstance(item, Real) for item in ranges):
        yield _ordered(ranges, ranges)
    else:
        for item in ranges:
            yield from _limits(item)


def _ordered(ends: Any, typed: object) -> tuple[float, float]:
    try:
        low, high = sorted(float(end) for end in ends)
    except (TypeError, ValueError):
        low = high = np.nan
    if not low <= high:
        raise BandwiseError(
            f"{typed!r} is not a range.",
            "Write LO:HI, as in {}.",
            Option("ranges", "900:1800,2800:3000.5"),
        )
    return low, high


class Ranges(SelectorMixin, BaseEstimator):
    """Keep only the points inside some ranges. Later steps take ``axis[get_support()]``.

    Parameters
    ----------
    ranges : str, pair of float, or list of either, default=()
        Such as "900:1800,2800:3000", in the unit of the axis. Empty keeps every point.
    axis : array-like of shape (n_points,), optional
        The position of each point.

    Attributes
    ----------
    support_ : ndarray of bool, of shape (n_points,)
        Which points are kept.
    """

    def __init__(self, ranges: RangesLike = (), axis: ArrayLike | None = None) -> None:
        self.ranges = ranges
        self.axis = axis

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the points to keep.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.
        y : None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        self
        """
        n_points = validate_data(self, X).shape[1]
        axis = checked_axis(self.axis, n_points)
        self.support_ = np.isin(np.arange(n_points), points_in(axis, self.ranges))
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_
