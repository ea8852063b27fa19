"""Choosing a few bands, and measuring what is lost by it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bandwise.classifiers.settings import check_count
from bandwise.errors import BandwiseError, Option
from bandwise.model.recipe import Features, Recipe
from bandwise.preprocessing.ranges import RangesLike
from bandwise.selection.even import evenly
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.parallel import spread
from bandwise.utils.progress import Progress, silent
from bandwise.validation.metrics import Performance
from bandwise.validation.splits import Split, outer_folds
from bandwise.workflows.compare import Names, split_names
from bandwise.workflows.preparation import Merge, narrowed, prepare
from bandwise.workflows.select_result import CONTROL, Choice, Selection

COUNTS = (2, 5, 10, 20, 38, 75)
"""The numbers of bands on the accuracy curve, besides those that were asked for."""


class _FittedSelectors(NamedTuple):
    """Selectors fitted to one set of rows, and the bands that each gives for each count."""

    pretreatment: Features
    selectors: dict[str, Any]
    paths: dict[str, list[np.ndarray]]


def select(
    spectra: Spectra | pd.DataFrame,
    method: Names = "forward",
    count: int | None = None,
    *,
    classifier: str = "svm",
    preprocess: str | None = None,
    ranges: RangesLike = (),
    merge: Merge | None = None,
    average: bool = False,
    folds: int = 3,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Selection:
    """Choose bands with one selector or several, and cross-validate the choosing.

    Parameters
    ----------
    spectra : Spectra or DataFrame
        Labelled spectra.
    method : str or sequence of str, default="forward"
        The selectors, each "NAME" or "NAME:COUNT", from "forward", "ssae-gb", "cars",
        "pca-loading" and "even".
    count : int, optional
        The number of bands, for selectors named without one. By default each follows its own rule.
    classifier : str, default="svm"
        The method that scores the bands. The SVM uses its coarse grid, as it is fitted many times.
    preprocess : str, optional
        The pretreatment, such as "snv,d1:15", or "none". By default "snv".
    ranges : str, pair of float, or list of either, default=()
        The parts of the axis to use, such as "900:1800,2800:3000". By default all of it.
    merge : mapping, optional
        Each new class, and the classes that it replaces, as in ``{"ab": ["a", "b"]}``.
    average : bool, default=False
        Use the mean of each sample's replicates.
    folds : int, default=3
        The number of folds of the cross-validation. Replicates stay in one fold.
    seed : int, default=0
        The seed of the folds and the fits.
    jobs : int, optional
        The number of cores to use. By default all.
    progress : callable, optional
        Called with the name of the stage, the steps done and the steps in all.

    Returns
    -------
    Selection
        Its `bands` lists the bands, and its `table` their held-out accuracy.
    """
    check_count("The count", count, 1)
    texts = _selector_texts(method, count)
    settings = {"grid": "coarse"} if classifier == "svm" else {}
    recipes = {
        name: Recipe(classifier, preprocess, text, seed, settings) for name, text in texts.items()
    }
    first = next(iter(recipes.values()))
    scorer = replace(first, preprocess=first.pretreatment, select=None)
    spectra = narrowed(prepare(spectra, merge=merge), ranges, average)
    if spectra.unit is None:
        spectra = spectra.noting(
            f"The axis has no unit, so bands are not assigned. Give {Option('unit')}."
        )
    asked = {recipe.new_selector().n_bands for recipe in recipes.values()} - {None}
    counts = sorted(size for size in {*COUNTS, *asked} if size < len(spectra.axis))
    splits = outer_folds(spectra, folds, seed)

    fit = partial(_fit, scorer, recipes, spectra, counts)
    rows = [np.arange(len(spectra)), *(train for train, _ in splits)]
    final, *fitted = spread(fit, rows, jobs, progress, "Selecting bands")
    kept = {len(selector.bands_) for selector in final.selectors.values()}
    score = partial(_score, scorer, first, spectra, counts, kept)
    scores = spread(score, list(zip(splits, fitted, strict=True)), jobs, progress, "Scoring")
    pooled = {key: Performance.pooled([fold[key] for fold in scores]) for key in scores[0]}

    choices = {
        name: Choice(
            selector.bands_,
            selector.importances_,
            [fold.selectors[name].bands_ for fold in fitted],
            pooled[name, "chosen"],
            pooled[CONTROL, len(selector.bands_)],
        )
        for name, selector in final.selectors.items()
    }
    curves = {name: {size: pooled[name, size] for size in counts} for name in [*recipes, CONTROL]}
    any_selector = next(iter(final.selectors.values()))
    alone = Features(final.pretreatment.steps, any_selector).needs_only_bands
    return Selection(spectra, scorer, splits, choices, curves, pooled["full"], alone)


def _selector_texts(method: Names, count: int | None) -> dict[str, str]:
    """Each selector's name, and its text as a recipe takes it."""
    texts: dict[str, str] = {}
    for text in split_names(method) or ["forward"]:
        name, colon, _ = text.partition(":")
        if name in texts:
            raise BandwiseError(
                f"{name} is named twice.",
                "Name it once in {}: the curve shows other counts.",
                Option("method"),
            )
        texts[name] = text if colon or count is None else f"{name}:{count}"
    return texts


def _fit(
    scorer: Recipe,
    recipes: dict[str, Recipe],
    spectra: LabelledSpectra,
    counts: Sequence[int],
    rows: np.ndarray,
) -> _FittedSelectors:
    known = spectra[rows]
    pretreatment = scorer.fit_features(known)
    values = pretreatment.transform(known.values)
    selectors = {name: recipe.new_selector() for name, recipe in recipes.items()}
    paths = {
        name: selector.fit_path(values, known.labels, known.groups, counts)
        for name, selector in selectors.items()
    }
    return _FittedSelectors(pretreatment, selectors, paths)


def _score(
    on_all: Recipe,
    on_bands: Recipe,
    spectra: LabelledSpectra,
    counts: Sequence[int],
    kept: set[int],
    fold: tuple[Split, _FittedSelectors],
) -> dict[Any, Performance]:
    """One fold's performances, by (selector, count or "chosen"), and "full".

    The even control is also scored at the numbers of bands that were `kept` on all of the data.
    """
    (train, test), fitted = fold
    values = fitted.pretreatment.transform(spectra.values)

    def held_out(classifier: Any, X: np.ndarray) -> Performance:
        classifier.fit(X[train], spectra.labels[train], spectra.groups[train])
        return Performance.of(spectra, test, classifier.predict(X[test]))

    n_points = len(spectra.axis)
    wanted: dict[Any, np.ndarray] = {
        (CONTROL, size): evenly(n_points, size) for size in {*counts, *kept}
    }
    for name, selector in fitted.selectors.items():
        wanted |= {
            (name, size): bands for size, bands in zip(counts, fitted.paths[name], strict=True)
        }
        wanted[name, "chosen"] = selector.bands_
    distinct = {tuple(bands): bands for bands in wanted.values()}
    by_bands = {
        key: held_out(on_bands.new_classifier(), values[:, bands])
        for key, bands in distinct.items()
    }
    full = held_out(on_all.new_classifier(spectra.axis), values)
    return {key: by_bands[tuple(bands)] for key, bands in wanted.items()} | {"full": full}
