"""What `compare` found."""

from dataclasses import dataclass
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


@dataclass(frozen=True, eq=False)
class FoldResult:
    """One fit. `seconds` is its processor time, with selection and prediction."""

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
    """One method after one selector, in every fold. `chain` is its fit in the first, to draw."""

    recipe: Recipe
    folds: list[FoldResult]
    chain: Chain

    @property
    def name(self) -> str:
        return " + ".join(filter(None, [self.recipe.select, self.recipe.method]))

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
        return {
            "method": self.recipe.method,
            "selector": self.recipe.select and self.recipe.select.partition(":")[0],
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
    """Methods scored on the same `splits` of `spectra`, which are as prepared for modelling."""

    spectra: LabelledSpectra
    split: str
    splits: list[Split]
    entries: list[Entry]

    def __getitem__(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    @property
    def notes(self) -> tuple[str, ...]:
        return self.spectra.notes

    @property
    def best(self) -> Entry:
        return max(self.entries, key=lambda entry: entry.prediction.accuracy)

    @cached_property
    def p_values(self) -> pd.DataFrame:
        """For each pair of entries, the chance of so large a difference by luck alone."""
        names = [entry.name for entry in self.entries]
        return pd.DataFrame(paired_p_values([e.prediction for e in self.entries]), names, names)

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
    def per_class(self) -> pd.DataFrame:
        """Sensitivity, precision and specificity of every entry for every class."""
        tables = {entry.name: entry.prediction.per_class for entry in self.entries}
        return pd.concat(tables, names=["name"]).reset_index()

    @property
    def counts(self) -> pd.DataFrame:
        """Per class, the samples and spectra on each side of the first split."""
        return split_counts(self.spectra.labels, self.spectra.groups, self.splits[0])

    @property
    def design(self) -> str:
        """How the methods were tested, in words."""
        tested = self.best.prediction
        size = f"{counted(tested.n_spectra)} of {counted(tested.n_groups, 'sample')}"
        if self.split != "cv":
            return (
                f"One {self.split} split, with {size} to predict. They lie inside the calibration "
                "set, so this flatters; cross-validation does not."
            )
        repeats = tested.rounds
        again = f", repeated {repeats} times" if repeats > 1 else ""
        return f"{len(self.splits) // repeats}-fold cross-validation by sample{again}, on {size}."

    @property
    def conclusion(self) -> str:
        """Which differences these data can show, in words."""
        best, table = self.best, self.table.drop(self.best.name)
        if table.empty:
            return f"{best.name} is {best.prediction.accuracy:.1%} accurate."
        sentences = [f"The highest accuracy is {best.prediction.accuracy:.1%}, by {best.name}."]
        if close := table.index[table["against_best"] != "worse"].tolist():
            sentences.append(
                f"The difference from {', '.join(close)} is too small for "
                f"{counted(best.prediction.n_groups, 'sample')} to show."
            )
        if worse := table.index[table["against_best"] == "worse"].tolist():
            sentences.append(f"It is better than {', '.join(worse)} (p < {LEVEL}).")
        return " ".join(sentences)

    def to_json(self) -> list[dict[str, Any]]:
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
        p_value = float(self.p_values.loc[self.best.name, entry.name])
        standing = "best" if entry is self.best else "worse" if p_value < LEVEL else "too close"
        return {"name": entry.name, **entry.summary(), "p_value": p_value, "against_best": standing}
