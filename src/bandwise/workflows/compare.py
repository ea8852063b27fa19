"""Any methods and selectors, on the same folds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from time import thread_time
from typing import Any

import numpy as np
import pandas as pd

from bandwise.catalog import METHODS
from bandwise.errors import BandwiseError, Option
from bandwise.model.recipe import Chain, Features, Recipe
from bandwise.preprocessing.ranges import RangesLike
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.parallel import cores, spread
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import listed
from bandwise.validation.column_split import column_and_value, held_out_groups
from bandwise.validation.kennard_stone import kennard_stone, rank_ks
from bandwise.validation.metrics import Performance
from bandwise.validation.splits import Split, outer_folds
from bandwise.workflows.compare_result import Comparison, Entry, FoldResult
from bandwise.workflows.papers import PAPERS
from bandwise.workflows.papers.paper import Paper, PaperComparison, Settings
from bandwise.workflows.preparation import Merge, narrowed, prepare

SINGLE_SPLITS = {"rank-ks": rank_ks, "kennard-stone": kennard_stone}
SPLITS = ("cv", *SINGLE_SPLITS)
Names = str | Sequence[str | None] | None


def compare(
    spectra: Spectra | pd.DataFrame,
    methods: Names = None,
    *,
    select: Names = None,
    paper: str | None = None,
    preprocess: str | None = None,
    ranges: RangesLike = (),
    split: str | None = None,
    folds: int = 3,
    settings: Settings | None = None,
    merge: Merge | None = None,
    average: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Score every method after every selector, with everything refitted in each fold.

    Parameters
    ----------
    spectra : Spectra or DataFrame
        Labelled spectra.
    methods : str or sequence of str, optional
        Such as "kl,svm". By default all that can take this much data.
    select : str or sequence of str, optional
        Band selectors, each "NAME" or "NAME:COUNT". "none", the default, is the full spectrum.
    paper : {"orchid", "karhunen-loeve"}, optional
        Run this paper's pretreatment, split, methods and settings, with Bandwise's defaults beside
        them. `preprocess`, `split` and `settings`, if given, take the place of the paper's.
    preprocess : str, optional
        The pretreatment, such as "snv,d1:15", or "none". By default each method's own.
    ranges : str, pair of float, or list of either, default=()
        The parts of the axis to use, such as "900:1800,2800:3000". By default all of it.
    split : str, optional
        "cv", the default, is cross-validation. "rank-ks" tests on the samples of each class that
        differ most, and "kennard-stone" trains on those that differ most of all. Or a column of
        the metadata that says "calibration" or "test", or "COLUMN=VALUE" to test on that value.
    folds : int, default=3
        The number of folds of the cross-validation. Replicates stay in one fold.
    settings : mapping, optional
        Parameters to fix, by method, as in ``{"kl": {"d2": 3}}``.
    merge : mapping, optional
        Each new class, and the classes that it replaces, as in ``{"ab": ["a", "b"]}``.
    average : bool, default=False
        Use the mean of each sample's replicates.
    seed : int, default=0
        The seed of the folds and the fits.
    jobs : int, optional
        The number of cores to use. By default all.
    progress : callable, optional
        Called with the name of the stage, the steps done and the steps in all.

    Returns
    -------
    Comparison
        Its `table` has a row for each method and selector, and its `conclusion` says which
        differences these data can show. With `paper`, it also has `paper_tables`.
    """
    settings = settings or {}
    printed = None if paper is None else _paper(paper, methods, select)
    named = list(printed.methods) if printed else split_names(methods)
    _check_settings(settings, named or list(METHODS))
    if printed:
        recipes, swept = printed.recipes(preprocess, settings, seed)
    else:
        recipes, swept = _recipes(named, select, preprocess, settings, seed), []
    if split is None:
        split = printed.split if printed else "cv"

    prepared = prepare(spectra, merge=merge)
    held_out = None if split in SPLITS else _held_out_by_column(prepared, split)
    spectra = narrowed(prepared, ranges, average)
    texts = dict.fromkeys(recipe.pretreatment for recipe in recipes)
    pretreated = {text: _Pretreated(spectra, text) for text in texts}
    if held_out is not None:
        tested = np.isin(spectra.groups, held_out)
        splits = [(np.flatnonzero(~tested), np.flatnonzero(tested))]
        spectra = spectra.noting(*_one_sided_classes(spectra.labels, tested))
    elif split == "cv":
        splits = outer_folds(spectra, folds, seed, repeated=printed is None)
    else:  # on one pretreatment, so that the split does not depend on the methods
        text = "snv" if preprocess is None else preprocess
        data = pretreated.get(text) or _Pretreated(spectra, text)
        splits = [_single_split(data.spectra, split)]

    entries, left_out = _score([*recipes, *swept], pretreated, splits, bool(named), jobs, progress)
    spectra = spectra.noting(*left_out)
    if printed is None:
        return Comparison(spectra, split, splits, entries)
    spectra = spectra.noting(*printed.notes_on(preprocess, split, folds, settings))
    compared, sweep = entries[: len(recipes)], entries[len(recipes) :]
    return PaperComparison(spectra, split, splits, compared, printed, sweep)


def split_names(given: Names) -> list[str]:
    """The distinct names in lower case, from a list or from text with commas."""
    if given is None:
        return []
    items = [given] if isinstance(given, str) else given
    words = (word.strip().lower() for item in items for word in str(item).split(","))
    return list(dict.fromkeys(word for word in words if word))


def _paper(name: str, methods: Names, select: Names) -> Paper:
    if name.lower() not in PAPERS:
        raise BandwiseError(
            f"There is no paper {name!r}.",
            "For {}, choose from: {}.",
            Option("paper"),
            ", ".join(PAPERS),
        )
    if split_names(methods) or split_names(select):
        raise BandwiseError(
            "A paper has its own methods and selectors.",
            "Give {} without {} and {}.",
            Option("paper"),
            Option("methods"),
            Option("select"),
        )
    return PAPERS[name.lower()]


def _check_settings(settings: Settings, methods: list[str]) -> None:
    if stray := set(settings) - set(methods):
        raise BandwiseError(
            f"There are settings for {min(stray)!r}, which is not compared.",
            "Give {} only for {}.",
            Option("settings"),
            ", ".join(methods),
        )


def _recipes(
    named: list[str], select: Names, preprocess: str | None, settings: Settings, seed: int
) -> list[Recipe]:
    selectors = [None if name == "none" else name for name in split_names(select)]
    return [
        Recipe(method, preprocess, selector, seed, settings.get(method, {}))
        for selector, method in product(selectors or [None], named or METHODS)
    ]


def _held_out_by_column(spectra: LabelledSpectra, split: str) -> np.ndarray:
    found = column_and_value(spectra, split)
    if found is None:
        columns = f" The columns are {listed(spectra.metadata, 30)}." if spectra.metadata else ""
        raise BandwiseError(
            f"there is no split or column {split!r}.{columns}",
            "For {}, name a column, or choose from: {}.",
            Option("split"),
            ", ".join(SPLITS),
            source=spectra.source,
        )
    return held_out_groups(spectra, *found)


def _one_sided_classes(labels: np.ndarray, tested: np.ndarray) -> Iterator[str]:
    if len(unlearnt := np.setdiff1d(labels[tested], labels[~tested])):
        yield f"The calibration set has no {listed(unlearnt)}, so those spectra count as wrong."
    if len(untested := np.setdiff1d(labels[~tested], labels[tested])):
        yield f"The test set has no {listed(untested)}, so only the other classes are tested."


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
        train, _ = split
        start = thread_time()
        with cores(1):  # so that this thread's time is all of it
            features = replace(recipe, preprocess=self.rest).fit_features(self.spectra[train])
        return features, thread_time() - start

    def score(
        self, recipe: Recipe, split: Split, features: Features, seconds: float
    ) -> tuple[FoldResult, Chain]:
        spectra = self.spectra
        train, test = split
        start = thread_time()
        with cores(1):
            chain = recipe.fit(spectra[train], features)
            predicted = chain.predict(spectra.values)
        seconds += thread_time() - start
        calibration = Performance.of(spectra, train, predicted[train])
        prediction = Performance.of(spectra, test, predicted[test])
        bands = None
        if features.selector is not None:
            bands = np.sort(spectra.axis[features.selector.bands_])
        whole = chain.after(self.shared.steps)
        return FoldResult(calibration, prediction, chain.classifier.chosen(), bands, seconds), whole


def _score(
    recipes: list[Recipe],
    pretreated: dict[str, _Pretreated],
    splits: list[Split],
    all_needed: bool,
    jobs: int | None,
    progress: Progress,
) -> tuple[list[Entry], list[str]]:
    """An entry for each recipe. Unless `all_needed`, one that refuses the data gets a note."""
    features = _fit_features(recipes, pretreated, splits, jobs, progress)

    def score(task: tuple[int, Recipe]) -> tuple[FoldResult, Chain | None] | BandwiseError:
        fold, recipe = task
        fitted, seconds = features[recipe.pretreatment, recipe.select, fold]
        data = pretreated[recipe.pretreatment]
        try:
            result, chain = data.score(recipe, splits[fold], fitted, seconds)
        except BandwiseError as refusal:
            if all_needed or recipe.settings:
                raise refusal.about(data.spectra.source) from None
            return refusal.with_traceback(None)  # which would hold the fit's arrays
        return result, chain if fold == 0 else None

    tasks = list(product(range(len(splits)), recipes))
    outcomes: list[Any] = spread(score, tasks, jobs, progress, "Comparing")
    entries = []
    left_out = {}
    for index, recipe in enumerate(recipes):
        per_fold = outcomes[index :: len(recipes)]
        refusals = [outcome for outcome in per_fold if isinstance(outcome, BandwiseError)]
        if refusals:
            left_out[recipe.method] = f"Left out {recipe.method}. {refusals[0]}"
        else:
            _, first_chain = per_fold[0]
            entries.append(Entry(recipe, [result for result, _ in per_fold], first_chain))
    return entries, list(left_out.values())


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
        recipe, split = task
        return pretreated[recipe.pretreatment].fit_features(recipe, split)

    fitted = spread(fit, list(tasks.values()), jobs, progress, stage)
    return dict(zip(tasks, fitted, strict=True))
