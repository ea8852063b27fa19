"""The probability scale of a method that gives only scores, from refits on inner folds."""

import numpy as np

from bandwise.classifiers.probabilities import ProbabilityScale, log_gaps, usual_margin
from bandwise.linalg.softmax import probability_sharpness
from bandwise.model.recipe import Chain, Recipe
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.sampling import some_rows
from bandwise.utils.parallel import threaded
from bandwise.validation.splits import Split, tuning_folds


def probability_scale(chain: Chain, recipe: Recipe, spectra: LabelledSpectra) -> ProbabilityScale:
    """For the `chain` that `recipe` gave on `spectra`."""
    classes, y = np.unique(spectra.labels, return_inverse=True)

    def held_out_gaps(split: Split) -> np.ndarray:
        train, test = split
        known = spectra[train]
        refit = recipe.fit(known)
        gaps = log_gaps(refit.class_scores(spectra.values[test]), _margin(refit, known))
        # A class that the fold lacks is as far behind as the last one.
        of_all = np.repeat(gaps.min(axis=1, keepdims=True), len(classes), axis=1)
        of_all[:, np.searchsorted(classes, refit.classifier.classes_)] = gaps
        return of_all

    margin = _margin(chain, spectra)
    splits = tuning_folds(spectra.labels, spectra.groups, seed=recipe.seed)
    if not splits:
        return ProbabilityScale(margin, 1.0)
    gaps = np.vstack(threaded(held_out_gaps, splits))
    rows = np.concatenate([test for _, test in splits])
    return ProbabilityScale(margin, probability_sharpness(gaps, y[rows], spectra.groups))


def _margin(chain: Chain, training: LabelledSpectra) -> float:
    return usual_margin(chain.class_scores(some_rows(training.values)))
