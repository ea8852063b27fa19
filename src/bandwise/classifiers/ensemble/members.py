"""The ensemble's members: kernel ridge on one view of the spectra, centred or autoscaled."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bandwise.linalg.kernels import squared_distances, typical_distance
from bandwise.linalg.ridge import kernel_ridge, landmark_ridge

Kernel = Callable[[np.ndarray], np.ndarray]

SCALINGS = ("centred", "autoscaled")
KERNELS: dict[str, tuple[Kernel, float]] = {
    "gaussian": (lambda distances: np.exp(-0.1 * distances), 1e-4),  # so wide it is nearly linear
    "cauchy": (lambda distances: 1 / (1 + distances), 3e-3),  # local, with long tails
}
"""Functions of the squared distance over its median, each with its ridge penalty."""


class Member(NamedTuple):
    view: str
    scaling: str
    kernel: str


class Fit(NamedTuple):
    """The gains scale the centred view so that the median squared distance is 1."""

    centre: np.ndarray
    gain: np.ndarray
    dual: np.ndarray
    bias: np.ndarray
    held_out: np.ndarray


def fit_members(
    members: list[Member],
    view: np.ndarray,
    landmarks: np.ndarray,
    targets: np.ndarray,
    group_rows: list[np.ndarray],
) -> list[Fit]:
    """Fit members of one view. Those of one scaling share their distances."""
    centre = view.mean(axis=0)
    centred = view - centre
    exact = len(landmarks) == len(view)
    fits = []
    for scaling, same_scaling in groupby(members, lambda member: member.scaling):
        gain = _autoscaling(centred) if scaling == "autoscaled" else np.ones_like(centre)
        scaled = centred * gain
        anchors = scaled if exact else scaled[landmarks]
        typical = typical_distance(squared_distances(anchors[:: 1 + len(anchors) // 64], anchors))
        scaled /= np.sqrt(typical)
        distances = squared_distances(scaled, scaled) if exact else _compact(scaled, landmarks)
        for member in same_scaling:
            kernel, penalty = KERNELS[member.kernel]
            if exact:
                ridge = kernel_ridge(kernel(distances), targets, penalty, group_rows)
            else:
                kernel_of = partial(_kernel_rows, kernel, distances)
                ridge = landmark_ridge(kernel_of, landmarks, targets, penalty, group_rows)
            fits.append(Fit(centre, gain / np.sqrt(typical), *ridge))
    return fits


def _autoscaling(centred: np.ndarray) -> np.ndarray:
    """The floor keeps a point that hardly varies from being blown up."""
    spreads = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    return 1 / (spreads + (0.05 * np.median(spreads) + 1e-3 * spreads.mean() or 1))


def _compact(scaled: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Distances to the landmarks in single precision: they are the largest array of a big fit."""
    anchors = scaled[landmarks]
    chunks = np.array_split(scaled, 1 + len(scaled) // 2048)
    return np.vstack([squared_distances(chunk, anchors).astype(np.float32) for chunk in chunks])


def _kernel_rows(kernel: Kernel, distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return kernel(distances[rows].astype(float))
