"""How well predictions match labels. One type serves calibration, cross-validation and tests."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import pandas as pd

from bandwise.spectra import LabelledSpectra
from bandwise.utils.plain_values import records
from bandwise.utils.wording import listed


def wilson_interval(share: float, count: float, confidence: float = 0.95) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = share + z**2 / (2 * count)
    margin = z * (share * (1 - share) / count + z**2 / (4 * count**2)) ** 0.5
    scale = 1 + z**2 / count
    low = max(0, centre - margin) / scale
    high = min(1, (centre + margin) / scale)
    return min(share, low), max(share, high)  # round-off must not leave the share outside


@dataclass(frozen=True, eq=False)
class Performance:
    """Predictions beside the truth, one entry per prediction.

    In a repeated cross-validation a spectrum has one entry per repeat, all with one row number.

    Attributes
    ----------
    rows : ndarray of int
        The row number of the spectrum that was predicted.
    names, groups, labels : ndarray of str
        Its name, its sample and its true class.
    predicted : ndarray of str
        The class that it was taken for.
    """

    rows: np.ndarray
    names: np.ndarray
    groups: np.ndarray
    labels: np.ndarray
    predicted: np.ndarray

    @classmethod
    def of(cls, spectra: LabelledSpectra, rows: np.ndarray, predicted: np.ndarray) -> Self:
        """The predictions for the given row numbers of labelled, grouped spectra."""
        return cls(rows, spectra.names[rows], spectra.groups[rows], spectra.labels[rows], predicted)

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        """The predictions of several folds, as one."""
        joined = {
            field.name: np.concatenate([getattr(part, field.name) for part in parts])
            for field in fields(cls)
        }
        return cls(**joined)

    @property
    def correct(self) -> np.ndarray:
        return self.labels == self.predicted

    @property
    def n_spectra(self) -> int:
        return len(np.unique(self.rows))

    @property
    def rounds(self) -> int:
        """How often each spectrum was predicted."""
        return len(self.rows) // self.n_spectra

    @property
    def n_groups(self) -> int:
        return len(np.unique(self.groups))

    @cached_property
    def classes(self) -> list[str]:
        return np.union1d(self.labels, self.predicted).tolist()

    @property
    def accuracy(self) -> float:
        """The share of right answers, also called the correct classification rate (CCR)."""
        return float(self.correct.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the accuracy, in which replicates and repeats add no certainty.

        Groups of unequal size count for less than their number (Kish's effective sample size).
        """
        _, sizes = np.unique(self.groups, return_counts=True)
        effective_size = float(sizes.sum() ** 2 / np.square(sizes).sum())
        return wilson_interval(self.accuracy, effective_size)

    @property
    def balanced_accuracy(self) -> float:
        """The mean sensitivity of the classes that are present."""
        return float(self.per_class["sensitivity"].mean())

    @property
    def missed_classes(self) -> list[str]:
        """The classes that are found less than half of the time, the worst first."""
        sensitivity = self.per_class["sensitivity"].sort_values(kind="stable")
        return sensitivity.index[sensitivity < 0.5].tolist()

    @property
    def missed_in_words(self) -> str:
        """A clause that names `missed_classes`, or nothing."""
        missed = self.missed_classes
        if not missed:
            return ""
        never = not self.per_class.loc[missed, "sensitivity"].any()
        verb = "is" if len(missed) == 1 else "are"
        how = "never found" if never else "found less than half of the time"
        return f"{listed(missed, 5)} {verb} {how}"

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Counts of predictions: true classes in rows, predicted ones in columns."""
        true = np.searchsorted(self.classes, self.labels)
        taken_for = np.searchsorted(self.classes, self.predicted)
        counts = np.zeros((len(self.classes), len(self.classes)), dtype=int)
        np.add.at(counts, (true, taken_for), 1)
        return pd.DataFrame(counts, index=self.classes, columns=self.classes)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """Sensitivity, precision and specificity; NaN where there is nothing to divide by."""
        hits = pd.Series(np.diag(self.confusion), index=self.classes)
        actual, claimed = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        spectra = pd.Series(self.rows).groupby(self.labels).nunique()
        table = {
            "spectra": spectra.reindex(self.classes, fill_value=0),
            "sensitivity": hits / actual,
            "precision": hits / claimed,
            "specificity": 1 - (claimed - hits) / (len(self.rows) - actual),
        }
        return pd.DataFrame(table).rename_axis("class")

    @cached_property
    def misclassified(self) -> pd.DataFrame:
        """Each spectrum that was ever wrong: what it was taken for most, and how often wrong."""
        entries = pd.DataFrame(
            {
                "row": self.rows,
                "name": self.names,
                "group": self.groups,
                "label": self.labels,
                "predicted": self.predicted,
                "times_wrong": np.bincount(self.rows, ~self.correct)[self.rows].astype(int),
                "times_tested": np.bincount(self.rows)[self.rows],
            }
        )[~self.correct]
        entries["votes"] = entries.groupby(["row", "predicted"])["row"].transform("size")
        ranked = entries.sort_values(
            ["times_wrong", "row", "votes"], ascending=[False, True, False]
        )
        return ranked.drop_duplicates("row").drop(columns="votes").set_index("row")

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "interval": list(self.interval),
            "balanced_accuracy": self.balanced_accuracy,
            "n_spectra": self.n_spectra,
            "n_groups": self.n_groups,
            "classes": self.classes,
            "per_class": records(self.per_class.reset_index()),
            "confusion": self.confusion.to_numpy().tolist(),
            "misclassified": records(self.misclassified),
        }
