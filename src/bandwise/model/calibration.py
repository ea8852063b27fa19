"""Probabilities for any method, from its scores on held-out groups."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.linalg.softmax import calibrate, softmax
from bandwise.model.recipe import Recipe
from bandwise.parallel import threaded
from bandwise.spectra import Spectra
from bandwise.validation.splits import Split, tuning_folds


@dataclass(frozen=True)
class Calibration:
    """A class's odds fall as a power of how far its score is behind the best.

    A power, not an exponential: the scores of distance methods have tails so long that one
    mislabelled sample would flatten every probability.
    """

    margin: float = 1.0
    sharpness: float = 1.0

    @classmethod
    def fit(cls, recipe: Recipe, spectra: Spectra) -> Self:
        """Refit the whole recipe, band selection included, on inner folds."""
        assert spectra.labels is not None and spectra.groups is not None
        classes, y = np.unique(spectra.labels, return_inverse=True)

        def held_out_gaps(split: Split) -> np.ndarray:
            train, test = split
            chain = recipe.fit(spectra[train])
            known = _gaps(chain.class_scores(spectra.values[test]))
            gaps = np.repeat(known.max(axis=1, keepdims=True), len(classes), axis=1)
            gaps[:, np.searchsorted(classes, chain.classifier.classes_)] = known
            return gaps

        splits = tuning_folds(spectra.labels, spectra.groups, seed=recipe.seed)
        if not splits:
            return cls()
        gaps = np.vstack(threaded(held_out_gaps, splits))
        rows = np.concatenate([test for _, test in splits])
        margin = float(np.median(np.sort(gaps, axis=1)[:, 1])) or 1.0
        return cls(margin, calibrate(-np.log1p(gaps / margin), y[rows], spectra.groups))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(-self.sharpness * np.log1p(_gaps(scores) / self.margin))


def _gaps(scores: np.ndarray) -> np.ndarray:
    return scores.max(axis=1, keepdims=True) - scores
