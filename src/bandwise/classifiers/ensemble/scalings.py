"""How much each direction of a view counts in the distance between two spectra."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from bandwise.linalg.row_space import RowSpace
from bandwise.preprocessing.centering import autoscaling
from bandwise.preprocessing.scatter import unit_norm

CENTRED = "centred"
BOUNDED = "bounded"
"""Autoscaled and then limited by tanh, so that a few far points cannot decide a distance."""
WHITENED = "whitened"
"""Autoscaled principal scores, of which the first few are shrunk to the size of the next."""
DIRECTION = "direction"
"""Whitened, and then at length 1: which way a spectrum lies from the mean, and not how far."""

COMPONENTS = 100
SHRUNK_COMPONENTS = 8


@dataclass(frozen=True, eq=False)
class Scaling:
    """Centres, multiplies by `gain`, projects on `basis`, applies `shape`, divides by `size`."""

    name: str
    centre: np.ndarray
    gain: np.ndarray
    basis: np.ndarray | None = None
    shape: str = "straight"
    size: float = 1.0

    def __call__(self, values: np.ndarray) -> np.ndarray:
        scaled = values - self.centre
        scaled *= self.gain
        if self.basis is not None:
            scaled = scaled @ self.basis
        scaled = _SHAPES[self.shape](scaled)
        scaled /= self.size
        return scaled


def _tanh(values: np.ndarray) -> np.ndarray:
    """In place, through single precision, which is five times as fast."""
    return np.tanh(values, out=values, dtype=np.float32)


_SHAPES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "straight": np.asarray,
    "tanh": _tanh,
    "unit": unit_norm,
}


def fit_scalings(values: np.ndarray, names: Collection[str]) -> dict[str, Scaling]:
    """At least the named scalings, for the rows of one view."""
    centre = values.mean(axis=0)
    gain = autoscaling(values - centre)
    scalings = [
        Scaling(CENTRED, centre, np.ones_like(centre)),
        Scaling(BOUNDED, centre, gain, shape="tanh"),
    ]
    if WHITENED in names or DIRECTION in names:
        space = RowSpace((values - centre) * gain, COMPONENTS, rough=True)
        floor = space.variances[:SHRUNK_COMPONENTS][-1]
        basis = space.basis() / np.sqrt(space.variances + floor)
        whitened = Scaling(WHITENED, centre, gain, basis.astype(np.float32))
        scalings += [whitened, replace(whitened, name=DIRECTION, shape="unit")]
    return {scaling.name: scaling for scaling in scalings}
