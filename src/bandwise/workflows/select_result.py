"""Which bands were chosen, how steadily, and how well they classify."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import Option
from bandwise.model.recipe import Recipe
from bandwise.model.reportable import Reportable
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.assignments import assign
from bandwise.utils.plain_values import records
from bandwise.utils.wording import counted
from bandwise.validation.metrics import Performance
from bandwise.validation.splits import Split

FULL = "full spectrum"
CONTROL = "even"


@dataclass(frozen=True, eq=False)
class Choice:
    """One selector's work.

    Attributes
    ----------
    bands : ndarray of int
        Chosen on all of the data, as ascending indices into the result's axis.
    importances : ndarray
        From 0 to 1, at every point of the axis.
    fold_bands : list of ndarray
        Chosen on each fold's training spectra.
    performance : Performance
        Held out, with each fold's own bands.
    control : Performance
        Held out, with as many evenly spaced bands as `bands` holds.
    """

    bands: np.ndarray
    importances: np.ndarray
    fold_bands: list[np.ndarray]
    performance: Performance
    control: Performance


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Reportable):
    """The result of `select`. Its tables give positions in the axis' own unit.

    Attributes
    ----------
    bands : DataFrame
        The chosen bands, with their importance, frequency and assignment.
    table : DataFrame
        Each selector's held-out accuracy, beside the controls.
    conclusion : str
        The same in words.
    accuracy_by_count, agreement, importances : DataFrame
        The details.
    tables : dict of str to DataFrame
        The tables by title, with plain cells for a spreadsheet.
    choices : dict of str to Choice
        By selector.
    curves : dict
        For each selector and the even control, the held-out `Performance` by number of bands.
    full : Performance
        Held out, with the full spectrum.
    needs_only_bands : bool
        Whether the pretreatment works without the rest of the spectrum.
    spectra : Spectra
        As prepared and cut to the ranges, before the pretreatment.
    recipe : Recipe
        The pretreatment, and the classifier that scored the bands.
    splits : list of tuple of ndarray
        The row numbers to train on and those held out, for each fold.
    notes : tuple of str
        What was assumed or left out.
    """

    spectra: LabelledSpectra
    recipe: Recipe
    splits: list[Split]
    choices: dict[str, Choice]
    curves: dict[str, dict[int, Performance]]
    full: Performance
    needs_only_bands: bool

    @property
    def notes(self) -> tuple[str, ...]:
        return self.spectra.notes

    @property
    def axis(self) -> np.ndarray:
        return self.spectra.axis

    @cached_property
    def tolerance(self) -> float:
        """Bands this close count as the same: about a four-hundredth of the axis."""
        steps = np.diff(self.axis)
        if not steps.size:
            return 0.0
        points = round(len(self.axis) / 400) + 0.25
        return float(points * np.median(steps))

    @cached_property
    def importances(self) -> pd.DataFrame:
        """One curve per selector, indexed by position."""
        curves = {name: choice.importances for name, choice in self.choices.items()}
        return pd.DataFrame(curves, index=pd.Index(self.axis, name="position"))

    @cached_property
    def bands(self) -> pd.DataFrame:
        """The chosen bands. `frequency` is the share of folds that chose the band as well."""
        tables = []
        for name, choice in self.choices.items():
            positions = self.axis[choice.bands]
            found = [self._near(positions, self.axis[bands]) for bands in choice.fold_bands]
            columns = {
                "selector": name,
                "position": positions,
                "importance": choice.importances[choice.bands],
                "frequency": np.mean(found, axis=0),
                "assignment": assign(positions, self.spectra.unit),
            }
            tables.append(pd.DataFrame(columns))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each selector's held-out accuracy and 95% interval, beside the controls."""
        rows = [
            _row(name, len(choice.bands), choice.performance)
            | {"even_accuracy": choice.control.accuracy}
            for name, choice in self.choices.items()
        ]
        return pd.DataFrame([*rows, _row(FULL, len(self.axis), self.full)])

    @cached_property
    def accuracy_by_count(self) -> pd.DataFrame:
        """Held-out accuracy and its interval per selector and count. CARS may keep fewer."""
        rows = [
            _row(name, count, performance)
            for name, curve in self.curves.items()
            for count, performance in curve.items()
        ]
        return pd.DataFrame([*rows, _row(FULL, len(self.axis), self.full)])

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """The regions in which two or more selectors, the even control aside, chose a band."""
        bands = self.bands[self.bands["selector"] != CONTROL].sort_values("position")
        positions = bands["position"].to_numpy()
        names = bands["selector"].to_numpy()
        agreed = np.zeros(len(bands), dtype=bool)
        for name in set(names):
            agreed |= (names != name) & self._near(positions, positions[names == name])
        bands, positions = bands[agreed], positions[agreed]
        starts_region = np.diff(positions, prepend=-np.inf) > 2 * self.tolerance
        region = np.cumsum(starts_region)
        rows = [
            (
                part["position"].min(),
                part["position"].max(),
                [name for name in self.choices if name in set(part["selector"])],
                "; ".join(text for text in part["assignment"].unique() if text),
            )
            for _, part in bands.groupby(region)
        ]
        return pd.DataFrame(rows, columns=["low", "high", "selectors", "assignment"])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        selectors = self.agreement["selectors"].map(", ".join)
        return {
            "Bands": self.bands,
            "Selectors": self.table,
            "Accuracy by count": self.accuracy_by_count,
            "Agreement": self.agreement.assign(selectors=selectors),
            "Importances": self.importances.reset_index(),
        }

    @property
    def conclusion(self) -> str:
        return f"{self.accuracy_in_words}\n{self.measuring_in_words}"

    @property
    def accuracy_in_words(self) -> str:
        """A line for each selector, and one for the full spectrum."""
        lines = []
        for name, choice in self.choices.items():
            low, high = choice.performance.interval
            line = (
                f"{name} keeps {counted(len(choice.bands), 'band')} of {len(self.axis):,}: "
                f"{choice.performance.accuracy:.1%} right ({low:.1%} to {high:.1%}), against "
                f"{choice.control.accuracy:.1%} with as many evenly spaced."
            )
            sizes = sorted({len(bands) for bands in choice.fold_bands})
            if sizes != [len(choice.bands)]:
                kept = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
                line += f" In the folds it kept {kept}."
            if missed := choice.performance.missed_in_words:
                line += f" With these bands, {missed}."
            lines.append(line)
        lines.append(
            f"The full spectrum gives {self.full.accuracy:.1%}. All are held-out accuracies of "
            f"{self.recipe.method} over {len(self.splits)} folds, with bands chosen anew in each."
        )
        return "\n".join(lines)

    @property
    def measuring_in_words(self) -> str:
        """Whether the bands can be measured without the rest of the spectrum."""
        if self.needs_only_bands:
            return "The bands can be measured alone, as on a filter instrument."
        return (
            f"The pretreatment ({self.recipe.pretreatment}) needs the whole spectrum. For "
            f"bands that can be measured alone, use {Option('preprocess', 'none')}."
        )

    def to_json(self) -> dict[str, Any]:
        """The tables and the conclusion as plain values."""
        return {
            "unit": self.spectra.unit,
            "n_spectra": self.full.n_spectra,
            "n_groups": self.full.n_groups,
            "classes": self.full.classes,
            "classifier": self.recipe.method,
            "preprocess": self.recipe.pretreatment,
            "seed": self.recipe.seed,
            "needs_only_bands": self.needs_only_bands,
            "tolerance": self.tolerance,
            "bands": records(self.bands),
            "selectors": records(self.table),
            "accuracy_by_count": records(self.accuracy_by_count),
            "agreement": records(self.agreement),
            "conclusion": self.conclusion,
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        shown = self.bands.round({"importance": 2, "frequency": 2})
        return f"{shown.to_string(index=False, max_rows=120)}\n\n{self.conclusion}"

    def _near(self, positions: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Whether each position has one of the ascending `others` within the tolerance."""
        below = np.searchsorted(others, positions - self.tolerance)
        return np.searchsorted(others, positions + self.tolerance, side="right") > below


def _row(selector: str, n_bands: int, performance: Performance) -> dict[str, Any]:
    low, high = performance.interval
    return {
        "selector": selector,
        "n_bands": n_bands,
        "accuracy": performance.accuracy,
        "low": low,
        "high": high,
    }
