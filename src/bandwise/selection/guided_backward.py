"""SSAE-GB: the bands to which a trained auto-encoder's answer is most sensitive."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import find_peaks

from bandwise.classifiers.settings import check_number
from bandwise.classifiers.ssae.classifier import SSAEClassifier
from bandwise.preprocessing.scatter import unit_norm
from bandwise.selection.base import BandSelector, Selected
from bandwise.spectra.sampling import sample_rows

_MAX_ROWS = 1000
_DISTINCT_PEAKS = 80
"""Peaks closer than one part in this many of the axis are a band and its shoulder."""


def ranked_peaks(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct peaks, highest first; and all columns: those, then ever closer peaks."""
    padded = np.pad(curve, 1, constant_values=-1)  # so that an end can be a peak
    spacing = max(1, len(curve) // _DISTINCT_PEAKS)
    tiers = []
    while spacing:
        peaks, _ = find_peaks(padded, distance=spacing)
        tiers.append(peaks - 1)
        spacing //= 2
    tiers.append(np.arange(len(curve)))
    ranked = [tier[np.argsort(-curve[tier], kind="stable")] for tier in tiers]
    without_repeats = dict.fromkeys(np.concatenate(ranked))
    return ranked[0], np.array(list(without_repeats))


class GuidedBackwardSelector(BandSelector):
    """Takes the peaks of the mean size of an SSAE's gradient with respect to the spectrum.

    Parameters
    ----------
    n_bands : int, optional
        How many of the highest peaks to keep. By default those that reach `threshold`.
    threshold : float, default=0.5
        Without `n_bands`, the share of the highest peak that a peak must reach.
    guided : bool, default=False
        Clip the gradient at each hidden layer, as in guided backpropagation.
    hidden_layer_sizes : sequence of int, default=(2048, 13)
        The widths of the SSAE's layers.
    random_state : int or None, default=0
        The seed of the SSAE.
    form : {"row-space", "paper"}, default="row-space"
        The form of the SSAE.

    Attributes
    ----------
    bands_ : ndarray of int
        The column numbers of the chosen points, ascending.
    importances_ : ndarray of shape (n_points,)
        The mean size of the gradient, from 0 to 1.
    """

    def __init__(
        self,
        n_bands: int | None = None,
        threshold: float = 0.5,
        guided: bool = False,
        hidden_layer_sizes: Sequence[int] = (2048, 13),
        random_state: int | None = 0,
        form: str = "row-space",
    ) -> None:
        self.n_bands = n_bands
        self.threshold = threshold
        self.guided = guided
        self.hidden_layer_sizes = hidden_layer_sizes
        self.random_state = random_state
        self.form = form

    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Selected:
        check_number("threshold", self.threshold, 0, 1)
        ssae = SSAEClassifier(
            self.hidden_layer_sizes, form=self.form, random_state=self.random_state
        )
        ssae.fit(X, y)
        rows = sample_rows(_MAX_ROWS, y)
        curve = np.zeros(X.shape[1])
        for network in range(len(ssae.networks_)):
            # Each spectrum counts the same, and signs, which cancel between classes, are dropped.
            gradients = ssae.input_gradients(X[rows], y[rows], network, self.guided)
            curve += np.abs(unit_norm(gradients)).mean(axis=0)
        peaks, order = ranked_peaks(curve)
        high = int(np.sum(curve[peaks] >= self.threshold * curve.max()))
        return curve, [order[: count or high] for count in counts]
