"""Baseline removal, one spectrum at a time, by pybaselines."""

import numpy as np
from numpy.typing import ArrayLike

from bandwise.errors import BandwiseError
from bandwise.preprocessing.base import Pretreatment
from bandwise.spectra.segments import by_segment
from bandwise.utils.quiet import ignoring_warnings

# Spelled out, so that a saved model does not follow a change of the library's defaults.
_SOLVER = {"diff_order": 2, "max_iter": 50, "tol": 1e-3}
PENALISED = {"arpls": _SOLVER, "asls": {**_SOLVER, "p": 0.01}, "airpls": _SOLVER}
BASELINES = (*PENALISED, "rubberband")
FEWEST_POINTS = 5


def default_stiffness(n_points: int) -> float:
    """1e5 at 1,000 points, scaled so that a finer axis gives the same curve."""
    return min(1e5 * (n_points / 1000) ** 4, 1e11)  # beyond that, the solver loses its precision


class BaselineRemoval(Pretreatment):
    """Subtract the baseline under each spectrum, whose peaks must point up.

    Parameters
    ----------
    method : {"arpls", "asls", "airpls", "rubberband"}, default="arpls"
        The method of pybaselines.
    stiffness : float, optional
        The lambda of the first three methods. By default 1e5 at 1,000 points, and scaled so that
        a finer axis gives the same curve.
    axis : array-like of shape (n_points,), optional
        The position of each point. Stretches with a gap between them are treated apart.
    """

    def __init__(
        self, method: str = "arpls", stiffness: float | None = None, axis: ArrayLike | None = None
    ) -> None:
        self.method = method
        self.stiffness = stiffness
        self.axis = axis

    def check(self) -> None:
        """Refuse settings that make no baseline."""
        if self.method not in BASELINES:
            raise BandwiseError(
                f"There is no baseline {self.method!r}.",
                f"It must be one of: {', '.join(BASELINES)}.",
            )
        if self.stiffness is None:
            return
        if self.method not in PENALISED:
            raise BandwiseError(f"The {self.method} baseline takes no stiffness.", "Leave it out.")
        if not 0 < self.stiffness <= 1e12:
            raise BandwiseError(
                f"The stiffness is {self.stiffness:g}.", "It must be above 0 and at most 1e12."
            )

    def _transform(self, X: np.ndarray) -> np.ndarray:
        self.check()
        stiffness = self.stiffness or default_stiffness(X.shape[1])
        settings = {}
        if self.method in PENALISED:
            settings = {"lam": stiffness, **PENALISED[self.method]}
        return by_segment(lambda part, axis: self._remove(part, axis, settings), X, self.axis)

    def _remove(self, X: np.ndarray, axis: np.ndarray, settings: dict[str, float]) -> np.ndarray:
        from pybaselines import Baseline

        if len(axis) < FEWEST_POINTS:
            return X - X.min(axis=1, keepdims=True)
        estimate = getattr(Baseline(axis), self.method)
        # A straight line is its own baseline, and has no hull for a rubber band to follow.
        first, last = X[:, :1], X[:, -1:]
        line = first + (last - first) * (axis - axis[0]) / (axis[-1] - axis[0])
        curved = np.abs(X - line).max(axis=1) > 1e-10 * np.abs(X).max(axis=1)
        corrected = np.zeros_like(X)
        # The iteration stops early there, with a sound baseline.
        with ignoring_warnings("almost all baseline points are below the data"):
            for row in np.flatnonzero(curved):
                baseline, _ = estimate(X[row], **settings)
                corrected[row] = X[row] - baseline
        return corrected
