"""Any methods and selectors, on the same folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from time import thread_time
from typing import Any

import numpy as np

from bandwise.catalog import METHODS
from bandwise.errors import BandwiseError, Option
from bandwise.model.recipe import Chain, Features, Recipe
from bandwise.preprocessing.ranges import RangesLike
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.parallel import cores, spread
from bandwise.utils.progress import Progress, silent
from bandwise.validation.kennard_stone import kennard_stone, rank_ks
from bandwise.validation.metrics import Performance
from bandwise.validation.splits import Split, outer_folds
from bandwise.workflows.compare_result import Comparison, Entry, FoldResult
from bandwise.workflows.preparation import Merge, narrowed, prepare

SINGLE_SPLITS = {"rank-ks": rank_ks, "kennard-stone": kennard_stone}
Names = str | Sequence[str | None] | None


def compare(
    spectra: Spectra,
    methods: Names = None,
    *,
    select: Names = None,
    preprocess: str | None = None,
    ranges: RangesLike = (),
    split: str = "cv",
    folds: int = 3,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    merge: Merge | None = None,
    average: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Score every method after every selector, with everything refitted in each fold.

    `methods` defaults to all that can take this much data. `select` lists "NAME" or "NAME:COUNT",
    and "none" for the full spectrum. `settings` fixes parameters, as in {"kl": {"d2": 3}}.
    """
    if split not in (splits_known := ("cv", *SINGLE_SPLITS)):
        raise BandwiseError(
            f"There is no split {split!r}.",
            "For {}, choose from: {}.",
            Option("split"),
            ", ".join(splits_known),
        )
    named, settings = split_names(methods), settings or {}
    if stray := set(settings) - set(named or METHODS):
        raise BandwiseError(
            f"There are settings for {min(stray)!r}, which is not compared.",
            "Add it to {}, or leave them out.",
            Option("methods"),
        )
    recipes = [
        Recipe(
            method, preprocess, None if bands == "none" else bands, seed, settings.get(method, {})
        )
        for bands, method in product(split_names(select) or ["none"], named or METHODS)
    ]
    spectra = narrowed(prepare(spectra, merge=merge), ranges, average)

    texts = dict.fromkeys(recipe.pretreatment for recipe in recipes)
    pretreated = {text: _Pretreated(spectra, text) for text in texts}
    if split == "cv":
        splits = outer_folds(spectra, folds, seed)
    else:  # on one pretreatment, so that the split does not depend on the methods
        text = "snv" if preprocess is None else preprocess
        splits = [
            _single_split((pretreated.get(text) or _Pretreated(spectra, text)).spectra, split)
        ]

    features = _fit_features(recipes, pretreated, splits, jobs, progress)
    refusals: dict[str, str] = {}

    def score(task: tuple[int, Recipe]) -> tuple[FoldResult, Chain | None] | str:
        fold, recipe = task
        shared = features[recipe.pretreatment, recipe.select, fold]
        try:
            result, chain = pretreated[recipe.pretreatment].score(recipe, splits[fold], *shared)
        except BandwiseError as refusal:
            if named or recipe.settings:
                raise BandwiseError(f"{spectra.source}: {refusal}") from None
            return f"Left out {recipe.method}. {refusal}"
        return result, chain if fold == 0 else None

    tasks = list(product(range(len(splits)), recipes))
    results: list[Any] = spread(score, tasks, jobs, progress, "Comparing")
    entries = []
    for index, recipe in enumerate(recipes):
        fits = results[index :: len(recipes)]
        if reasons := [fit for fit in fits if isinstance(fit, str)]:
            refusals[recipe.method] = reasons[0]
        else:
            entries.append(Entry(recipe, [result for result, _ in fits], chain=fits[0][1]))
    return Comparison(spectra.noting(*refusals.values()), split, splits, entries)


def split_names(given: Names) -> list[str]:
    items = [given] if isinstance(given, str) else given if given is not None else []
    words = (word.strip().lower() for item in items for word in str(item).split(","))
    return list(dict.fromkeys(filter(None, words)))


def _single_split(spectra: LabelledSpectra, name: str) -> Split:
    train, test = SINGLE_SPLITS[name](spectra.values, spectra.labels, spectra.groups)
    if not len(test):
        raise BandwiseError(
            f"the {name} split leaves no sample to predict.",
            "Add samples, or use {}.",
            Option("split", "cv"),
            source=spectra.source,
        )
    return train, test


class _Pretreated:
    """Spectra after the steps that learn nothing, which are the same in every fold."""

    def __init__(self, spectra: LabelledSpectra, pretreatment: str) -> None:
        self.shared, rest = Recipe(preprocess=pretreatment).split_shared_steps(spectra)
        self.rest = rest.preprocess
        self.spectra = spectra.replace(values=self.shared.transform(spectra.values))

    def fit_features(self, recipe: Recipe, split: Split) -> tuple[Features, float]:
        start = thread_time()
        with cores(1):  # so that this thread's time is all of it
            features = replace(recipe, preprocess=self.rest).fit_features(self.spectra[split[0]])
        return features, thread_time() - start

    def score(
        self, recipe: Recipe, split: Split, features: Features, seconds: float
    ) -> tuple[FoldResult, Chain]:
        start, spectra = thread_time(), self.spectra
        with cores(1):
            chain = recipe.fit(spectra[split[0]], features)
            predicted = chain.predict(spectra.values)
        seconds += thread_time() - start
        calibration, prediction = (Performance.of(spectra, rows, predicted[rows]) for rows in split)
        bands = (
            None if features.selector is None else np.sort(spectra.axis[features.selector.bands_])
        )
        whole = chain.after(self.shared.steps)
        return FoldResult(calibration, prediction, chain.classifier.chosen(), bands, seconds), whole


def _fit_features(
    recipes: list[Recipe],
    pretreated: dict[str, _Pretreated],
    splits: list[Split],
    jobs: int | None,
    progress: Progress,
) -> dict[tuple[str, str | None, int], tuple[Features, float]]:
    """Each pretreatment and selector once per fold, for the methods to share."""
    tasks = {
        (recipe.pretreatment, recipe.select, fold): (recipe, split)
        for recipe, (fold, split) in product(recipes, enumerate(splits))
    }
    stage = "Selecting bands" if any(recipe.select for recipe in recipes) else "Pretreating"

    def fit(task: tuple[Recipe, Split]) -> tuple[Features, float]:
        return pretreated[task[0].pretreatment].fit_features(*task)

    return dict(zip(tasks, spread(fit, list(tasks.values()), jobs, progress, stage), strict=True))
