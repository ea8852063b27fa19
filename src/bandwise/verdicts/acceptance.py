"""The limit of a model of one class: how far from that class a genuine spectrum may lie."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.one_class import robust_spread
from bandwise.classifiers.simca import SIMCAClassifier


@dataclass(frozen=True, eq=False)
class Acceptance:
    median: float
    limit: float

    @classmethod
    def fit(cls, classifier: SpectralClassifier, n_groups: int, alpha: float) -> Self:
        """From the bulk of the held-out distances, so that a few odd samples cannot widen it."""
        distances = _held_out_distances(classifier)
        median = float(np.median(distances))
        spread = max(float(robust_spread(distances)), 1e-3)
        return cls(median, median + stdtrit(max(n_groups - 1, 1), 1 - alpha) * spread)

    def strangeness(self, classifier: SpectralClassifier, features: np.ndarray) -> np.ndarray:
        """0 for the median held-out spectrum, and 1 at the limit."""
        return (_distances(classifier, features) - self.median) / (self.limit - self.median)


def _held_out_distances(classifier: SpectralClassifier) -> np.ndarray:
    if isinstance(classifier, SIMCAClassifier):
        return _simca_distances(classifier, *classifier.held_out_.T)
    return classifier.held_out_


def _distances(classifier: SpectralClassifier, features: np.ndarray) -> np.ndarray:
    if isinstance(classifier, SIMCAClassifier):
        Q, T2 = classifier.distances(features)
        return _simca_distances(classifier, Q[:, 0], T2[:, 0])
    return -classifier.class_scores(features)[:, 0]


def _simca_distances(simca: SIMCAClassifier, Q: np.ndarray, T2: np.ndarray) -> np.ndarray:
    q_limit, t2_limit = simca.limits_[0]
    return np.log(Q / q_limit + T2 / t2_limit + 1e-12)
