"""Training a model, and measuring it on samples that no part of it has seen."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.model.fitting import fit_identifier
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.model.model import Model
from bandwise.model.recipe import Recipe
from bandwise.model.results import Challenge, Validation
from bandwise.model.training_set import TrainingSet
from bandwise.model.unseen import estimated_challenge
from bandwise.preprocessing.ranges import RangesLike
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.spectra.segments import segments
from bandwise.utils.parallel import cores, spread
from bandwise.utils.progress import Progress, silent
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted, listed, span
from bandwise.validation.across import confounded, splits_across, untested
from bandwise.validation.permutation import PermutationTest, permutation_test
from bandwise.validation.splits import Split, group_folds, outer_folds
from bandwise.workflows.preparation import Merge, as_spectra, narrowed, prepare


def train(
    spectra: Spectra | pd.DataFrame,
    method: str = "ensemble",
    *,
    preprocess: str | None = None,
    ranges: RangesLike = (),
    select: str | None = None,
    settings: Mapping[str, Any] | None = None,
    average: bool = False,
    merge: Merge | None = None,
    alpha: float | None = None,
    validate: bool = True,
    folds: int = 3,
    across: str | None = None,
    challenge: bool = False,
    permutations: int = 0,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Model:
    """Fit a model to labelled spectra, and cross-validate everything that the fit does.

    Parameters
    ----------
    spectra : Spectra or DataFrame
        With labels, and with groups if some are replicates. A single class will do.
    method : str
        "ensemble", "ssae", "kl", "simca", "lssvm", "svm", "knn" or "plsda".
    preprocess : str, optional
        Steps such as "snv,d1:15", or "none". By default SNV, or none for the ensemble.
    ranges : str, pair of numbers, or a list of either
        The parts of the axis to use, such as "900:1800".
    select : str, optional
        A band selector and perhaps a number of bands, such as "forward:38".
    settings : dict, optional
        Parameters of the method that are fixed, and not tuned.
    average : bool
        Whether to train on the mean of each sample's replicates.
    merge : dict, optional
        Classes to take as one, such as ``{"PE": ["HDPE", "LDPE"]}``.
    alpha : float, optional
        The share of genuine samples that may be called unknown. By default 0.05, or 0.1 for a
        single class, where nothing else keeps other materials out.
    validate : bool
        Whether to cross-validate.
    folds : int
        The folds of the cross-validation.
    across : str, optional
        A column of the metadata, such as the day or the instrument. Validation then holds out each
        of its values whole, in place of the usual folds.
    challenge : bool
        Whether to train again without each class, to see if it would pass as another. Without it,
        that is estimated, except in a small set of three classes.
    permutations : int
        How often to validate with shuffled labels, to see if the accuracy could be luck.
    seed : int
        For the folds, and for everything that draws random numbers.
    jobs : int, optional
        The cores to use. By default all.
    progress : callable, optional
        Called with a stage's name, the steps done and the steps in all.

    Returns
    -------
    Model
    """
    _check_options(alpha, permutations)
    if across is not None and not validate:
        cause = "Holding out whole days or instruments is a validation, and that is turned off."
        raise BandwiseError(cause, "Validate, or leave out {}.", Option("across"))
    recipe = Recipe(method, preprocess, select, seed, dict(settings or {}))
    spectra = as_spectra(spectra)
    measured = prepare(spectra, merge=merge, one_class=recipe.takes_one_class)
    modelled = narrowed(measured, ranges, average)
    alpha = alpha or default_alpha(modelled)
    if permutations and len(set(modelled.labels.tolist())) == 1:
        raise BandwiseError(
            "has one class, so there are no labels to shuffle.",
            "Leave out {}.",
            Option("permutations"),
            source=modelled.source,
        )
    refits = challenge or (validate and _too_few_to_estimate(modelled))
    class_splits = _class_splits(modelled) if refits else []
    splits = []
    if across is not None:
        splits = splits_across(modelled, across)
        modelled = modelled.noting(*untested(modelled, splits, across))
    elif validate:
        splits = outer_folds(modelled, folds, seed)
    modelled = modelled.noting(*confounded(modelled, across))
    options = {
        "alpha": alpha,
        "folds": min(folds, len(set(modelled.groups))) if validate and across is None else None,
        "across": across,
        "averaged": average,
        "merged": as_lists(merge or {}),
    }
    with cores(jobs):
        model = fitted_model(recipe, measured, modelled, options, splits, class_splits, progress)
        if permutations:
            model.permutation = _permutation_test(recipe, modelled, folds, permutations, progress)
    model.intake = replace(model.intake, converted_from=spectra.kind)
    return model


def fitted_model(
    recipe: Recipe,
    measured: LabelledSpectra,
    modelled: LabelledSpectra,
    options: dict[str, Any],
    splits: list[Split],
    class_splits: list[Split],
    progress: Progress,
) -> Model:
    """`modelled` is `measured` within the ranges, and perhaps averaged."""
    fit = partial(_fit, recipe, modelled, options["alpha"])
    stage = "Training and validating" if splits else "Training"
    identifier, *answers = spread(fit, [None, *splits, *class_splits], None, progress, stage)
    modelled = modelled.noting(*_notes_on(identifier, modelled))
    features = identifier.chain.features
    in_ranges = np.searchsorted(measured.axis, modelled.axis)
    ranges = [span(modelled.axis[part], None) for part in segments(modelled.axis)]
    model = Model(
        recipe=recipe,
        intake=Intake.of(measured, in_ranges[features.needed]),
        identifier=identifier,
        training=TrainingSet.of(modelled, measured.at(in_ranges), features.needed),
        options=options | {"ranges": ranges},
        bands=None if recipe.select is None else modelled.axis[features.selector.bands_],
        versions=versions(),
    )
    if splits:
        held_out = pd.concat(answers[: len(splits)])
        one_class = len(model.classes) == 1
        model.validation = Validation.of_answers(modelled, _held_out(splits), held_out, one_class)
    if class_splits:
        labels = modelled.labels[_held_out(class_splits)]
        model.challenge = Challenge.of_answers(labels, pd.concat(answers[len(splits) :]))
    else:
        model.challenge = estimated_challenge(identifier, modelled)
    return model


def default_alpha(spectra: LabelledSpectra) -> float:
    """With one class, nothing but this limit keeps other materials out."""
    return 0.1 if len(set(spectra.labels.tolist())) == 1 else 0.05


def _check_options(alpha: float | None, permutations: int) -> None:
    if alpha is not None and not 0 < alpha < 0.5:
        remedy = "Give {} a share between 0 and 0.5, such as 0.05."
        raise BandwiseError(f"alpha is {alpha:g}.", remedy, Option("alpha"))
    if permutations < 0:
        cause = f"{permutations} permutations cannot be run."
        raise BandwiseError(cause, "Give {} 0 or more.", Option("permutations"))


def _fit(recipe: Recipe, spectra: LabelledSpectra, alpha: float, split: Split | None) -> Any:
    """The answers for a split's held-out rows or, without a split, the final identifier."""
    if split is None:
        return fit_identifier(recipe, spectra, alpha)
    train, test = split
    identifier = fit_identifier(recipe, spectra[train], alpha)
    values = spectra.values[test][:, identifier.chain.features.needed]
    return identifier.answers(values)


def _notes_on(identifier: Identifier, spectra: LabelledSpectra) -> list[str]:
    if not identifier.set_aside:
        return []
    names = spectra.names[identifier.set_aside]
    return [
        f"Did not train on {counted(len(names))} that looked faulty, or far from all others: "
        f"{listed(names)}. They still count in the validation."
    ]


def as_lists(merge: Merge) -> dict[str, list[str]]:
    return {new: np.ravel(olds).astype(str).tolist() for new, olds in merge.items()}


def _held_out(splits: list[Split]) -> np.ndarray:
    return np.concatenate([test for _, test in splits])


def _too_few_to_estimate(spectra: LabelledSpectra) -> bool:
    """A model of two classes is not like one of three, and a small set is quick to fit again."""
    return len(np.unique(spectra.labels)) == 3 and len(spectra) <= 1200


def _class_splits(spectra: LabelledSpectra) -> list[Split]:
    members = [spectra.labels == label for label in np.unique(spectra.labels)]
    if len(members) < 3:
        raise BandwiseError(
            "the challenge leaves one class out, so it needs three or more.",
            "Leave out {}, and give other materials to validate instead.",
            Option("challenge"),
            source=spectra.source,
        )
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in members]


def _permutation_test(
    recipe: Recipe, spectra: LabelledSpectra, folds: int, count: int, progress: Progress
) -> PermutationTest:
    """Of the method alone, without the checks behind the verdicts."""
    shared, rest = recipe.split_shared_steps(spectra)
    treated = spectra.replace(values=shared.transform(spectra.values))
    accuracy = partial(_accuracy, rest, treated, folds)
    return permutation_test(accuracy, spectra.labels, spectra.groups, count, recipe.seed, progress)


def _accuracy(recipe: Recipe, spectra: LabelledSpectra, folds: int, labels: np.ndarray) -> float:
    """Of one round of cross-validation with these labels."""
    spectra = spectra.replace(labels=labels)
    right = [
        recipe.fit(spectra[train]).predict(spectra.values[test]) == labels[test]
        for train, test in group_folds(labels, spectra.groups, max(folds, 2), recipe.seed)
    ]
    return float(np.concatenate(right).mean())
