"""SSAE-GB: the bands to which a trained auto-encoder's answer is most sensitive."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import find_peaks

from bandwise.classifiers.settings import check_number
from bandwise.classifiers.ssae.classifier import SSAEClassifier
from bandwise.preprocessing.scatter import unit_norm
from bandwise.selection.base import BandSelector, Choices
from bandwise.spectra.sampling import sample_rows

_MAX_ROWS = 1000
_DISTINCT_PEAKS = 80
"""Peaks closer than one part in this many of the axis are a band and its shoulder."""


def ranked_peaks(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct peaks, highest first; and all columns: those, then ever closer peaks."""
    tiers, spacing = [], max(1, len(curve) // _DISTINCT_PEAKS)
    while spacing:
        tiers.append(find_peaks(np.pad(curve, 1, constant_values=-1), distance=spacing)[0] - 1)
        spacing //= 2
    ranked = [
        tier[np.argsort(-curve[tier], kind="stable")] for tier in [*tiers, np.arange(len(curve))]
    ]
    return ranked[0], np.array(list(dict.fromkeys(np.concatenate(ranked))))


class GuidedBackwardSelector(BandSelector):
    """Takes the peaks of the mean size of the SSAE's gradient with respect to the spectrum.

    With `n_bands` the highest ones, and without it those that reach `threshold` times the highest.
    `guided` clips the gradient at each hidden layer, as in guided backpropagation.
    """

    def __init__(
        self,
        n_bands: int | None = None,
        threshold: float = 0.5,
        guided: bool = False,
        hidden_layer_sizes: Sequence[int] = (2048, 13),
        random_state: int | None = 0,
    ) -> None:
        self.n_bands = n_bands
        self.threshold = threshold
        self.guided = guided
        self.hidden_layer_sizes = hidden_layer_sizes
        self.random_state = random_state

    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Choices:
        check_number("threshold", self.threshold, 0, 1)
        ssae = SSAEClassifier(self.hidden_layer_sizes, random_state=self.random_state).fit(X, y)
        rows, curve = sample_rows(_MAX_ROWS, y), np.zeros(X.shape[1])
        for network in range(len(ssae.networks_)):
            # Each spectrum counts the same, and signs, which cancel between classes, are dropped.
            gradients = ssae.input_gradients(X[rows], y[rows], network, self.guided)
            curve += np.abs(unit_norm(gradients)).mean(axis=0)
        peaks, order = ranked_peaks(curve)
        high = int(np.sum(curve[peaks] >= self.threshold * curve.max()))
        return curve, [order[: count or high] for count in counts]
