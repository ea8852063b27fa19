"""What `compare` found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd

from bandwise.model.recipe import Chain, Recipe
from bandwise.model.reportable import Reportable
from bandwise.spectra import LabelledSpectra
from bandwise.utils.plain_values import records
from bandwise.utils.wording import counted
from bandwise.validation.kennard_stone import split_counts
from bandwise.validation.metrics import Performance
from bandwise.validation.significance import paired_p_values
from bandwise.validation.splits import Split

LEVEL = 0.05
_HEADINGS = {
    "calibration_accuracy": "calibration",
    "accuracy": "prediction",
    "balanced_accuracy": "balanced",
    "n_bands": "bands",
    "interval": "95% interval",
}
SHARE_HEADINGS = ("calibration", "prediction", "balanced")
"""The columns of the two overviews that are shown as percentages."""
_SINGLE_SPLITS = {
    "rank-ks": "They are the samples that differ most in each class, so the accuracy may be too "
    "low. Cross-validation avoids that.",
    "kennard-stone": "They lie inside the calibration set, so the accuracy may be too high. "
    "Cross-validation avoids that.",
}


@dataclass(frozen=True)
class PaperRecipe(Recipe):
    """A method as a paper printed it, which may fix the selector's parameters too."""

    selector_settings: Mapping[str, Any] = field(default_factory=dict)

    def new_selector(self) -> Any:
        selector = super().new_selector()
        return selector and selector.set_params(**self.selector_settings)


def parameters_in_words(chosen: Mapping[str, Any]) -> str:
    """A fit's settings, as one cell of a table."""
    return ", ".join(f"{name} {_rounded(value)}" for name, value in chosen.items())


def _joined(names: list[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _rounded(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"


@dataclass(frozen=True, eq=False)
class FoldResult:
    """One fit.

    Attributes
    ----------
    calibration, prediction : Performance
        On the spectra that the fit has seen, and on the held-out ones.
    parameters : dict
        The settings in use after tuning.
    bands : ndarray or None
        The positions of the chosen bands, if there is a selector.
    seconds : float
        The processor time, with selection and prediction.
    """

    calibration: Performance
    prediction: Performance
    parameters: dict[str, Any]
    bands: np.ndarray | None
    seconds: float

    def to_json(self) -> dict[str, Any]:
        return {
            "calibration_accuracy": self.calibration.accuracy,
            "accuracy": self.prediction.accuracy,
            "parameters": self.parameters,
            "bands": None if self.bands is None else self.bands.tolist(),
            "seconds": self.seconds,
        }


@dataclass(frozen=True, eq=False)
class Entry:
    """One method after one selector, in every fold.

    Attributes
    ----------
    name : str
        Such as "kl", "forward:20 + kl" or "kl (paper)".
    recipe : Recipe
        The method, pretreatment, selector, seed and fixed settings.
    folds : list of FoldResult
    calibration, prediction : Performance
        Those of all folds together.
    n_bands : int or None
        The median number of chosen bands.
    chain : Chain
        The fit in the first fold, to draw.
    """

    recipe: Recipe
    folds: list[FoldResult]
    chain: Chain

    @property
    def name(self) -> str:
        name = " + ".join(filter(None, [self.recipe.select, self.recipe.method]))
        return f"{name} (paper)" if isinstance(self.recipe, PaperRecipe) else name

    @property
    def n_bands(self) -> int | None:
        counts = [len(fold.bands) for fold in self.folds if fold.bands is not None]
        return median_low(counts) if counts else None

    @cached_property
    def calibration(self) -> Performance:
        return Performance.pooled([fold.calibration for fold in self.folds])

    @cached_property
    def prediction(self) -> Performance:
        return Performance.pooled([fold.prediction for fold in self.folds])

    def summary(self) -> dict[str, Any]:
        select = self.recipe.select
        return {
            "method": self.recipe.method,
            "selector": select.partition(":")[0] if select else None,
            "n_bands": self.n_bands,
            "pretreatment": self.recipe.pretreatment,
            "calibration_accuracy": self.calibration.accuracy,
            "accuracy": self.prediction.accuracy,
            "interval": self.prediction.interval,
            "balanced_accuracy": self.prediction.balanced_accuracy,
            "seconds": sum(fold.seconds for fold in self.folds),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Reportable):
    """Methods scored on the same splits. ``comparison[name]`` is the entry of that name.

    Attributes
    ----------
    table : DataFrame
        One row per entry, with its accuracies and how it stands against the best.
    conclusion, design : str
        Which differences these data can show, and how the methods were tested.
    entries : list of Entry
    leaders : list of Entry
        Those with the highest held-out accuracy: several, if they tie.
    best : Entry
        The first of them.
    per_fold, per_class, predictions, p_values, counts : DataFrame
        The details.
    tables : dict of str to DataFrame
        The tables by title, with plain cells for a spreadsheet.
    spectra : Spectra
        As prepared for modelling.
    split : str
        "cv", "rank-ks", "kennard-stone", or the column that gave the split.
    splits : list of tuple of ndarray
        The row numbers to train on and those held out, for each fold.
    notes : tuple of str
        What was assumed or left out.
    """

    spectra: LabelledSpectra
    split: str
    splits: list[Split]
    entries: list[Entry]

    def __getitem__(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    @property
    def notes(self) -> tuple[str, ...]:
        return self.spectra.notes

    @cached_property
    def leaders(self) -> list[Entry]:
        highest = max(entry.prediction.accuracy for entry in self.entries)
        return [entry for entry in self.entries if entry.prediction.accuracy == highest]

    @property
    def best(self) -> Entry:
        return self.leaders[0]

    @cached_property
    def p_values(self) -> pd.DataFrame:
        """For each pair of entries, the chance of so large a difference by luck alone."""
        names = [entry.name for entry in self.entries]
        p_values = paired_p_values([entry.prediction for entry in self.entries])
        return pd.DataFrame(p_values, index=names, columns=names)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row per entry, in the order asked for."""
        return pd.DataFrame(map(self._summary, self.entries)).set_index("name")

    @property
    def per_fold(self) -> pd.DataFrame:
        """Calibration and prediction accuracy, and the chosen parameters, of every fit."""
        return pd.DataFrame(
            {"name": entry.name, "fold": number, **fold.to_json()}
            for entry in self.entries
            for number, fold in enumerate(entry.folds, start=1)
        ).drop(columns="bands")

    @property
    def overview(self) -> pd.DataFrame:
        """`table` as the terminal and the report show it."""
        table = self.table.reset_index().drop(columns=["method", "selector", "p_value"])
        table["interval"] = [f"{low:.1%} to {high:.1%}" for low, high in table["interval"]]
        table["seconds"] = table["seconds"].round(1)
        table["n_bands"] = table["n_bands"].astype(float)
        if table["n_bands"].isna().all():
            table = table.drop(columns="n_bands")
        return table.rename(columns=_HEADINGS)

    @property
    def fold_overview(self) -> pd.DataFrame:
        """`per_fold` as the terminal and the report show it."""
        table = self.per_fold.drop(columns="seconds").rename(columns=_HEADINGS)
        return table.assign(parameters=table["parameters"].map(parameters_in_words))

    @property
    def per_class(self) -> pd.DataFrame:
        """Sensitivity, precision and specificity of every entry for every class."""
        tables = {entry.name: entry.prediction.per_class for entry in self.entries}
        return pd.concat(tables, names=["name"]).reset_index()

    @property
    def counts(self) -> pd.DataFrame:
        """Per class, the samples and spectra on each side of the first split."""
        return split_counts(self.spectra.labels, self.spectra.groups, self.splits[0])

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each test of a spectrum, with a column for what each entry took it for."""
        tested = self.best.prediction
        sizes = [len(test) for _, test in self.splits]
        return pd.DataFrame(
            {
                "name": tested.names,
                "group": tested.groups,
                "label": tested.labels,
                "fold": np.repeat(np.arange(len(sizes)) + 1, sizes),
                **{entry.name: entry.prediction.predicted for entry in self.entries},
            }
        )

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        methods = self.table.reset_index().astype({"n_bands": "Int64"})
        place = list(methods).index("interval")
        low, high = zip(*methods.pop("interval"), strict=True)
        methods.insert(place, "high", high)
        methods.insert(place, "low", low)
        tables = {
            "Methods": methods,
            "Per class": self.per_class,
            "Per fold": self.fold_overview,
            "Predictions": self.predictions,
        }
        if self.split != "cv":
            tables["Split"] = self.counts.reset_index()
        return tables

    @property
    def design(self) -> str:
        """How the methods were tested, in words."""
        tested = self.best.prediction
        size = f"{counted(tested.n_spectra)} of {counted(tested.n_groups, 'sample')}"
        if self.split in _SINGLE_SPLITS:
            return f"One {self.split} split, with {size} to predict. {_SINGLE_SPLITS[self.split]}"
        if self.split != "cv":
            return f"Your own split, by '{self.split}', with {size} to predict."
        repeats = tested.rounds
        again = f", repeated {repeats} times" if repeats > 1 else ""
        return f"{len(self.splits) // repeats}-fold cross-validation by sample{again}, on {size}."

    @property
    def conclusion(self) -> str:
        """Which differences these data can show, in words."""
        best = self.best
        accuracy = f"{best.prediction.accuracy:.1%}"
        leaders = [entry.name for entry in self.leaders]
        if len(self.entries) == 1:
            sentences = [f"{best.name} is {accuracy} accurate."]
        elif len(leaders) == 1:
            sentences = [f"The highest accuracy is {accuracy}, by {best.name}."]
        else:
            sentences = [f"The highest accuracy is {accuracy}, a tie between {_joined(leaders)}."]
        table = self.table.drop(leaders)
        is_worse = table["against_best"] == "worse"
        close = table.index[~is_worse].tolist()
        worse = table.index[is_worse].tolist()
        if close:
            sentences.append(
                f"The difference from {_joined(close)} is too small for "
                f"{counted(best.prediction.n_groups, 'sample')} to show."
            )
        if worse:
            subject = "It is" if len(leaders) == 1 else "They are"
            sentences.append(f"{subject} better than {_joined(worse)} (p < {LEVEL}).")
        return " ".join([*sentences, self.missed_in_words]).rstrip()

    @property
    def missed_in_words(self) -> str:
        """The classes that the leaders seldom or never find, if any."""
        missing: dict[str, list[str]] = {}
        for entry in self.leaders:
            if missed := entry.prediction.missed_in_words:
                missing.setdefault(missed, []).append(entry.name)
        return " ".join(f"With {_joined(names)}, {missed}." for missed, names in missing.items())

    def to_json(self) -> list[dict[str, Any]]:
        """One record of plain values for each entry."""
        shared = {"split": self.split, "seed": self.best.recipe.seed}
        if self.split != "cv":
            shared["counts"] = records(self.counts.reset_index())
        return [
            self._summary(entry)
            | entry.prediction.to_json()
            | shared
            | {"folds": [fold.to_json() for fold in entry.folds]}
            for entry in self.entries
        ]

    def __repr__(self) -> str:
        shares = dict.fromkeys(["calibration_accuracy", "accuracy"], "{:.1%}".format)
        formats = shares | {"seconds": "{:.1f}".format}
        table = self.table.rename_axis(None).to_string(
            columns=[*formats, "against_best"], formatters=formats
        )
        return f"{self.design}\n\n{table}\n\n{self.conclusion}"

    def _summary(self, entry: Entry) -> dict[str, Any]:
        # An entry is worse only if it is worse than every one of the leaders.
        p_value = float(self.p_values[entry.name][[each.name for each in self.leaders]].max())
        if entry in self.leaders:
            standing = "best" if len(self.leaders) == 1 else "tied"
        elif p_value < LEVEL:
            standing = "worse"
        else:
            standing = "too close"
        return {"name": entry.name, **entry.summary(), "p_value": p_value, "against_best": standing}
