"""How unlike every known class a spectrum is, judged by the members of an ensemble.

For a sample of a known class, each member's output lies near that class's corner of the one-hot
labels. For a stranger the outputs fall between the corners or beyond them, and they disagree.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.classifiers.ensemble.scalings import DIRECTION
from bandwise.utils.codes import codes_of
from bandwise.verdicts.usual import rejection_limit

PRIOR_GROUPS = 15
"""A class's own usual score counts half when the class has this many groups."""
WIDEST = 1.3
"""A few rows may widen the limit this many times. Further out, other materials begin to pass."""


@dataclass(frozen=True, eq=False)
class Strangeness:
    """A score that is 0 for the median held-out spectrum, and 1 at the limit of rejection."""

    usual: np.ndarray
    """Per class and sign of strangeness."""
    weights: np.ndarray
    median: float
    limit: float

    @classmethod
    def fit(
        cls, ensemble: EnsembleClassifier, labels: np.ndarray, groups: np.ndarray, alpha: float
    ) -> Self:
        """Set the limit that a share `alpha` of held-out groups exceeds."""
        outputs = ensemble.held_out_outputs_
        best = ensemble.scores_from(outputs).argmax(axis=1)
        signs = _signs(ensemble, outputs, best)
        right = ensemble.classes_[best] == labels
        usual = np.tile(signs[right if right.any() else ...].mean(axis=0), (outputs.shape[2], 1))
        for code in np.unique(best[right]):
            rows = right & (best == code)
            count = len(np.unique(groups[rows]))
            usual[code] += (signs[rows].mean(axis=0) - usual[code]) * count / (count + PRIOR_GROUPS)
        weights = 1 / np.maximum((signs - usual[best]).std(axis=0), 0.1)
        scores = (signs - usual[best]) @ weights
        limit = rejection_limit(scores, codes_of(groups), alpha)
        return cls(usual, weights, min(float(np.median(scores)), limit - 1), limit)

    def widened_for(self, ensemble: EnsembleClassifier, rows: np.ndarray, alpha: float) -> Self:
        """With a limit that also suits some held-out rows, such as those of a second instrument."""
        outputs = ensemble.held_out_outputs_[:, rows]
        own = self.of(ensemble, outputs, ensemble.scores_from(outputs).argmax(axis=1))
        width = np.clip(np.quantile(own, 1 - alpha), 1, WIDEST)
        return replace(self, limit=self.median + float(width) * (self.limit - self.median))

    def of(self, ensemble: EnsembleClassifier, outputs: np.ndarray, best: np.ndarray) -> np.ndarray:
        scores = (_signs(ensemble, outputs, best) - self.usual[best]) @ self.weights
        return (scores - self.median) / (self.limit - self.median)


def _signs(ensemble: EnsembleClassifier, outputs: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Logarithms of three means of the distance to the corner, and of the members' variance.

    The Gaussian members have a mean to themselves: being nearly linear, they run off furthest.
    Members that see only a direction are left out. They enlarge what is near the mean, so that
    a spectrum with less noise than usual would look strange.
    """
    members = ensemble.members_
    weights = _only(ensemble.weights_, [member.scaling.name != DIRECTION for member in members])
    gaussian = _only(weights, [member.kernel.shape == "gaussian" for member in members])
    corner, mean = np.eye(outputs.shape[2])[best], np.tensordot(weights, outputs, 1)
    misses = np.stack([np.square(member - corner).sum(axis=1) for member in outputs]) + 1e-9
    variance = weights @ [np.square(member - mean).sum(axis=1) for member in outputs] + 1e-9
    logs = np.log(misses)
    return np.c_[np.log(weights @ misses), weights @ logs, gaussian @ logs, np.log(variance)]


def _only(weights: np.ndarray, wanted: list[bool]) -> np.ndarray:
    """The weights of the wanted members, summing to 1. If they have none, those of all."""
    kept = weights * wanted
    return kept / kept.sum() if kept.any() else weights
