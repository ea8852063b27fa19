"""How much each direction of a view counts in the distance between two spectra."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandwise.linalg.row_space import squared_norms


@dataclass(frozen=True, eq=False)
class Scaling:
    name: str
    centre: np.ndarray
    gain: np.ndarray

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (values - self.centre) * self.gain

    def divided_by(self, size: float) -> Self:
        return replace(self, gain=self.gain / size)


def fit_scalings(values: np.ndarray, names: Collection[str]) -> dict[str, Scaling]:
    centre = values.mean(axis=0)
    gains = {"centred": np.ones_like(centre), "autoscaled": _autoscaling(values - centre)}
    return {name: Scaling(name, centre, gains[name]) for name in names}


def _autoscaling(centred: np.ndarray) -> np.ndarray:
    spreads = np.sqrt(squared_norms(centred.T))
    floor = 0.05 * np.median(spreads) + 1e-3 * spreads.mean()  # or a constant point is blown up
    return 1 / (spreads + (floor or 1))
