"""The ensemble's members: kernel ridge regression on one view of the spectra, in one scaling."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bandwise.classifiers.ensemble.readouts import Readout
from bandwise.classifiers.ensemble.scalings import (
    BOUNDED,
    CENTRED,
    DIRECTION,
    WHITENED,
    Scaling,
    fit_scalings,
)
from bandwise.classifiers.ensemble.views import View
from bandwise.linalg.kernels import squared_distances, typical_distance
from bandwise.linalg.ridge import Ridge, kernel_ridge, landmark_ridge
from bandwise.utils.chunks import chunks


@dataclass(frozen=True)
class Kernel:
    """A function of `rate` times the squared distance, and the ridge penalty that goes with it."""

    shape: str
    rate: float
    penalty: float

    def __call__(self, distances: np.ndarray) -> np.ndarray:
        match self.shape:
            case "gaussian":
                exponents = -self.rate * distances
                return np.exp(exponents, out=exponents)
            case "laplace":
                exponents = np.sqrt(distances)
                exponents *= -(self.rate**0.5)
                return np.exp(exponents, out=exponents)
            case "cauchy":  # in models of format 1
                return 1 / (1 + self.rate * distances)
        raise ValueError(f"no kernel is called {self.shape}")


NEARLY_LINEAR = Kernel("gaussian", 0.1, 1e-4)
MODERATE = Kernel("gaussian", 0.1, 3e-3)
SMOOTH = Kernel("gaussian", 0.1, 2e-2)
LOCAL = Kernel("laplace", 0.09, 1e-3)


class Design(NamedTuple):
    """A member before it is fitted."""

    view: View
    scaling: str
    kernel: Kernel


@dataclass(frozen=True, eq=False)
class Member:
    """Its output, `kernel(distances to the landmarks) @ dual + bias`, estimates one-hot labels."""

    view: View
    scaling: Scaling
    kernel: Kernel
    dual: np.ndarray
    bias: np.ndarray
    readouts: list[Readout]
    landmarks: np.ndarray | None = field(default=None, metadata={"derived": True})
    """In its view and scaling. A model file leaves them out, and `with_landmarks` restores them."""

    @property
    def design(self) -> Design:
        return Design(self.view, self.scaling.name, self.kernel)

    @property
    def weight(self) -> float:
        return sum(readout.weight for readout in self.readouts)


def all_designs(main_views: list[View], other_views: list[View]) -> list[Design]:
    """Members that go wrong in different places, which counts for more than each one's accuracy."""
    pairs = [
        (CENTRED, NEARLY_LINEAR),
        (CENTRED, SMOOTH),
        (CENTRED, LOCAL),
        (BOUNDED, NEARLY_LINEAR),
        (WHITENED, LOCAL),
        (DIRECTION, MODERATE),
    ]
    return [
        *(Design(view, scaling, kernel) for view in main_views for scaling, kernel in pairs),
        *(Design(view, CENTRED, NEARLY_LINEAR) for view in other_views),
    ]


def fit_members(
    designs: list[Design],
    values: np.ndarray,
    landmarks: np.ndarray,
    targets: np.ndarray,
    group_rows: list[np.ndarray],
) -> Iterator[tuple[Member, np.ndarray]]:
    """Members without read-outs, and their held-out outputs. `values` is their shared view."""
    scalings = fit_scalings(values[landmarks], {design.scaling for design in designs})
    for name, same_scaling in groupby(designs, lambda design: design.scaling):
        scaled = scalings[name](values)
        distances, size = _distances(scaled, landmarks)
        scaling = replace(scalings[name], size=size)
        known = scaled[landmarks] / size
        for view, _, kernel in same_scaling:
            ridge = _ridge(kernel, distances, landmarks, targets, group_rows)
            member = Member(view, scaling, kernel, ridge.dual, ridge.bias, [], known)
            yield member, ridge.held_out


def with_landmarks(members: list[Member], values: np.ndarray) -> list[Member]:
    """Members of one view, given that view of the landmarks."""
    return [
        replace(member, landmarks=scaled)
        for sharing, scaled in _scaled(members, values)
        for member in sharing
    ]


def member_kernels(
    members: list[Member], values: np.ndarray, among_themselves: bool = False
) -> Iterator[tuple[Member, np.ndarray]]:
    """For members of one view, from that view of spectra to the landmarks, or to each other."""
    for sharing, scaled in _scaled(members, values):
        known = scaled if among_themselves else sharing[0].landmarks
        assert known is not None
        distances = squared_distances(scaled, known)
        yield from ((member, member.kernel(distances)) for member in sharing)


def _scaled(members: list[Member], values: np.ndarray) -> Iterator[tuple[list[Member], np.ndarray]]:
    for _, same_scaling in groupby(members, lambda member: member.scaling.name):
        sharing = list(same_scaling)
        yield sharing, sharing[0].scaling(values)


def _distances(scaled: np.ndarray, landmarks: np.ndarray) -> tuple[np.ndarray, float]:
    """Squared, to the landmarks, in units of the typical distance; and that unit.

    In a big fit they are the largest array, and so in single precision.
    """
    anchors = scaled[landmarks]
    among_anchors = squared_distances(anchors, anchors)
    typical = typical_distance(among_anchors[:: 1 + len(anchors) // 64])
    if len(anchors) == len(scaled):
        np.fill_diagonal(among_anchors, 0)  # the root of a round-off error is not small
        among_anchors /= typical
        return among_anchors, typical**0.5
    distances = np.empty((len(scaled), len(anchors)), np.float32)
    for rows in chunks(len(scaled), 2048):
        distances[rows] = squared_distances(scaled[rows], anchors) / typical
    return distances, typical**0.5


def _ridge(
    kernel: Kernel,
    distances: np.ndarray,
    landmarks: np.ndarray,
    targets: np.ndarray,
    group_rows: list[np.ndarray],
) -> Ridge:
    if len(landmarks) == len(distances):
        return kernel_ridge(kernel(distances), targets, kernel.penalty, group_rows)
    kernel_of = partial(_kernel_rows, kernel, distances)
    return landmark_ridge(kernel_of, landmarks, targets, kernel.penalty, group_rows)


def _kernel_rows(kernel: Kernel, distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return kernel(distances[rows].astype(float))
