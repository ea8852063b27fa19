"""Probabilities for any method, from its scores on held-out groups."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.kinds import some_rows
from bandwise.linalg.softmax import calibrate, softmax
from bandwise.model.recipe import Chain, Recipe
from bandwise.parallel import threaded
from bandwise.spectra import Spectra
from bandwise.validation.splits import Split, tuning_folds


@dataclass(frozen=True)
class Calibration:
    """A class's odds fall as a power of how far its score is behind the best.

    A power, not an exponential: the scores of distance methods have tails so long that one
    mislabelled sample would flatten every probability.
    """

    margin: float
    """The classifier's usual lead of the best class, since tuning changes the scores' scale."""
    sharpness: float

    @classmethod
    def fit(cls, chain: Chain, recipe: Recipe, spectra: Spectra) -> Self:
        """For the `chain` that `recipe` gave, which is refitted whole on inner folds."""
        assert spectra.labels is not None and spectra.groups is not None
        classes, y = np.unique(spectra.labels, return_inverse=True)

        def held_out_scores(split: Split) -> np.ndarray:
            known, new = spectra[split[0]], spectra.values[split[1]]
            refit = recipe.fit(known)
            some = _tamed(refit.class_scores(new), _margin(refit, known))
            scores = np.repeat(some.min(axis=1, keepdims=True), len(classes), axis=1)
            scores[:, np.searchsorted(classes, refit.classifier.classes_)] = some
            return scores

        splits = tuning_folds(spectra.labels, spectra.groups, seed=recipe.seed)
        if not splits:
            return cls(_margin(chain, spectra), 1.0)
        scores = np.vstack(threaded(held_out_scores, splits))
        rows = np.concatenate([test for _, test in splits])
        return cls(_margin(chain, spectra), calibrate(scores, y[rows], spectra.groups))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.sharpness * _tamed(scores, self.margin))


def _margin(chain: Chain, training: Spectra) -> float:
    ranked = np.sort(chain.class_scores(some_rows(training.values)), axis=1)
    return float(np.median(ranked[:, -1] - ranked[:, -2])) or 1.0


def _tamed(scores: np.ndarray, margin: float) -> np.ndarray:
    return -np.log1p((scores.max(axis=1, keepdims=True) - scores) / margin)
