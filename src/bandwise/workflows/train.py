"""Training a model, and measuring it on samples that no part of it has seen."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.model.model import Model
from bandwise.model.recipe import Recipe
from bandwise.model.results import Challenge, Validation
from bandwise.model.training_set import TrainingSet
from bandwise.preprocessing.ranges import RangesLike, points_in
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.spectra.segments import segments
from bandwise.utils.parallel import cores, spread
from bandwise.utils.progress import Progress, silent
from bandwise.utils.versions import versions
from bandwise.utils.wording import span
from bandwise.validation.permutation import permutation_test
from bandwise.validation.splits import Split, group_folds, outer_folds
from bandwise.workflows.preparation import Merge, narrowed, prepare


def train(
    spectra: Spectra,
    method: str = "ensemble",
    *,
    preprocess: str | None = None,
    ranges: RangesLike = (),
    select: str | None = None,
    settings: Mapping[str, Any] | None = None,
    average: bool = False,
    merge: Merge | None = None,
    alpha: float = 0.05,
    validate: bool = True,
    folds: int = 3,
    challenge: bool = False,
    permutations: int = 0,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Model:
    """Fit a model to labelled spectra, and cross-validate everything that the fit does.

    `preprocess`, `ranges` and `select` take the text of the command line's options. `settings`
    fixes parameters of the method. `average` trains on the mean of each sample's replicates.
    `alpha` is the share of genuine samples that may be called unknown. `challenge` leaves each
    class out in turn, to see whether it would pass as another.
    """
    if not 0 < alpha < 0.5:
        raise BandwiseError(f"alpha is {alpha:g}. Give a share between 0 and 0.5, such as 0.05.")
    if permutations < 0:
        raise BandwiseError(f"{permutations} permutations cannot be run. Give 0 or more.")
    recipe = Recipe(method, preprocess, select, seed, dict(settings or {}))
    measured = prepare(spectra, merge=merge)
    spectra = narrowed(measured, ranges, average)
    strangers = _class_splits(spectra) if challenge else []
    splits = outer_folds(spectra, folds, seed) if validate else []

    with cores(jobs):
        shared, rest = recipe.split_shared_steps(spectra)
        treated = spectra.replace(values=shared.transform(spectra.values))
        fit = partial(_fit, recipe, spectra, treated, alpha)
        stage = "Training and validating" if validate else "Training"
        identifier, *answers = spread(fit, [None, *splits, *strangers], None, progress, stage)
        features = identifier.chain.features
        needed = points_in(measured.axis, ranges)[features.needed]
        model = Model(
            recipe,
            Intake.of(measured, needed),
            identifier,
            TrainingSet.of(spectra, measured.at(needed).values),
            {
                "alpha": alpha,
                "folds": min(folds, len(set(spectra.groups))) if validate else None,
                "ranges": [span(spectra.axis[part], None) for part in segments(spectra.axis)],
                "averaged": average,
                "merged": {
                    new: np.ravel(olds).astype(str).tolist() for new, olds in (merge or {}).items()
                },
            },
            features.selector and spectra.axis[features.selector.bands_],
            versions(),
            spectra=spectra,
        )
        if splits:
            model.validation = Validation.of_answers(
                spectra, _held_out(splits), pd.concat(answers[: len(splits)])
            )
        if strangers:
            model.challenge = Challenge.of_answers(
                spectra.labels[_held_out(strangers)], pd.concat(answers[len(splits) :])
            )
        if permutations:
            accuracy = partial(_accuracy, rest, treated, folds)
            model.permutation = permutation_test(
                accuracy, spectra.labels, spectra.groups, permutations, seed, progress
            )
    return model


def _fit(
    recipe: Recipe,
    spectra: LabelledSpectra,
    treated: LabelledSpectra,
    alpha: float,
    split: Split | None,
) -> Any:
    """The answers for a split's held-out rows or, without a split, the final identifier."""
    if split is None:
        return Identifier.fit(recipe, spectra, alpha, treated)
    train, test = split
    known = spectra[train]
    untreated = treated.values is spectra.values
    identifier = Identifier.fit(recipe, known, alpha, known if untreated else treated[train])
    values = spectra.values[test][:, identifier.chain.features.needed]
    return identifier.examine(values).table(identifier.classes)


def _held_out(splits: list[Split]) -> np.ndarray:
    return np.concatenate([test for _, test in splits])


def _class_splits(spectra: LabelledSpectra) -> list[Split]:
    members = [spectra.labels == label for label in np.unique(spectra.labels)]
    if len(members) < 3:
        raise BandwiseError(
            f"{spectra.source}: --challenge leaves one class out, so it needs three or more. "
            "With two, give other materials to the validate command instead."
        )
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in members]


def _accuracy(recipe: Recipe, spectra: LabelledSpectra, folds: int, labels: np.ndarray) -> float:
    """Of one round of cross-validation with these labels."""
    spectra = spectra.replace(labels=labels)
    right = [
        recipe.fit(spectra[train]).predict(spectra.values[test]) == labels[test]
        for train, test in group_folds(labels, spectra.groups, max(folds, 2), recipe.seed)
    ]
    return float(np.concatenate(right).mean())
