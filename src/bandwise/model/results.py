"""What validation found, kept with the model."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from bandwise.spectra import LabelledSpectra
from bandwise.utils.plain_values import records
from bandwise.validation.metrics import Performance
from bandwise.verdicts.findings import FAR_OUT, IDENTIFIED, MIXTURE, SURE, VERDICTS


def verdict_shares(verdicts: np.ndarray) -> dict[str, float]:
    return {verdict: float(np.mean(verdicts == verdict)) for verdict in VERDICTS}


@dataclass(frozen=True, eq=False)
class Validation(Performance):
    """Held-out predictions with their verdicts. `accuracy` counts the best class regardless."""

    verdicts: np.ndarray
    probabilities: np.ndarray
    strangeness: np.ndarray
    reasons: np.ndarray
    one_class: bool = False
    """A model of one class always names it, so `accuracy` is then the share that is identified."""

    @classmethod
    def of_answers(
        cls, spectra: LabelledSpectra, rows: np.ndarray, answers: pd.DataFrame, one_class: bool
    ) -> Self:
        return cls(
            one_class=one_class,
            **vars(Performance.of(spectra, rows, answers["label"].fillna("").to_numpy(str))),
            verdicts=answers["verdict"].to_numpy(str),
            probabilities=answers["probability"].to_numpy(),
            strangeness=answers["strangeness"].to_numpy(),
            reasons=answers["reason"].where(answers["verdict"] != IDENTIFIED, "").to_numpy(object),
        )

    def __getitem__(self, entries: np.ndarray) -> Self:
        columns = {name: cells for name, cells in vars(self).items() if name in _COLUMNS}
        return replace(self, **{name: cells[entries] for name, cells in columns.items()})

    @property
    def correct(self) -> np.ndarray:
        return self.verdicts == IDENTIFIED if self.one_class else super().correct

    @property
    def shares(self) -> dict[str, float]:
        """Of each verdict. Those of `unknown` and `mixture` are the rates of false alarms."""
        return verdict_shares(self.verdicts)

    @property
    def rejected(self) -> float:
        """The share that was not identified: with one class, the false-reject rate."""
        return 1 - self.shares[IDENTIFIED]

    @property
    def error_among_identified(self) -> float | None:
        identified = self.verdicts == IDENTIFIED
        return float(np.mean(~self.correct[identified])) if identified.any() else None

    @cached_property
    def suspects(self) -> pd.DataFrame:
        """Spectra that, every time they were held out, looked mislabelled or faulty."""
        sure_of_another = (self.labels != self.predicted) & ~(self.probabilities < SURE)
        faulty = ~(self.strangeness <= FAR_OUT)  # a flat spectrum has NaN
        odd = sure_of_another | faulty
        always = np.bincount(self.rows, ~odd)[self.rows] == 0
        problems = [
            f"may be faulty: {self.reasons[entry]}"
            if faulty[entry]
            else f"may be mislabelled: it looks like '{self.predicted[entry]}'"
            for entry in np.flatnonzero(always)
        ]
        columns = {"name": self.names, "group": self.groups, "label": self.labels}
        table = pd.DataFrame(columns, index=self.rows)[always].assign(problem=problems)
        return table[~table.index.duplicated()].sort_index()

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "verdicts": self.shares,
            "false_mixture_rate": self.shares[MIXTURE],
            "false_reject_rate": self.rejected,
            "error_among_identified": self.error_among_identified,
            "suspects": records(self.suspects),
        }


_COLUMNS = {field.name for field in fields(Validation)} - {"one_class"}


@dataclass(frozen=True, eq=False)
class Changes:
    """One entry per spectrum of an updated model, before the update and after it.

    No answer is from a model that learnt from that sample. A blank verdict was never measured.
    """

    classes_before: list[str]
    before: Validation
    after: Validation
    is_new: np.ndarray

    @property
    def overview(self) -> pd.DataFrame:
        """The accuracy and the share of each verdict, for the earlier and the new spectra."""
        rows = []
        for which, entries in (("earlier", ~self.is_new), ("new", self.is_new)):
            for when, result in (("before", self.before), ("after", self.after)):
                part = result[entries & (result.verdicts != "")]
                if len(part.rows):
                    facts = {"spectra": which, "when": when, "count": len(part.rows)}
                    rows.append(facts | {"accuracy": part.accuracy} | part.shares)
        return pd.DataFrame(rows)

    @property
    def changed(self) -> pd.DataFrame:
        """The spectra whose answer is another now. Those that got worse come first."""
        before, after = _in_words(self.before), _in_words(self.after)
        columns = {"name": self.after.names, "label": self.after.labels, "new": self.is_new}
        table = pd.DataFrame(columns | {"before": before, "after": after})
        is_right = (self.after.verdicts == IDENTIFIED) & self.after.correct
        table = table.iloc[np.argsort(is_right, kind="stable")]
        return table[(table["before"] != "") & (table["before"] != table["after"])]

    def to_json(self) -> dict[str, Any]:
        return {
            "classes_before": self.classes_before,
            "overview": records(self.overview),
            "changed": records(self.changed),
        }


def _in_words(result: Validation) -> list[str]:
    answers = zip(result.verdicts, result.predicted, strict=True)
    return [
        f"{verdict} as {label}" if verdict == IDENTIFIED else verdict for verdict, label in answers
    ]


@dataclass(frozen=True, eq=False)
class Challenge:
    """What became of spectra whose class the model did not know. Each ought to be rejected."""

    labels: np.ndarray
    predicted: np.ndarray
    verdicts: np.ndarray
    estimated: bool = False
    """Whether the verdicts come from a short cut, and not from training again."""

    @classmethod
    def of_answers(cls, labels: np.ndarray, answers: pd.DataFrame) -> Self:
        return cls(labels, answers["label"].to_numpy(str), answers["verdict"].to_numpy(str))

    @property
    def shares(self) -> dict[str, float]:
        return verdict_shares(self.verdicts)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """The share of each verdict, and the class that those which passed were taken for."""
        rows = []
        for label in np.unique(self.labels):
            own = self.labels == label
            passed = pd.Series(self.predicted[own & (self.verdicts == IDENTIFIED)])
            rows.append(
                {"class": str(label), "spectra": int(own.sum())}
                | verdict_shares(self.verdicts[own])
                | {"passes_as": passed.mode()[0] if len(passed) else None}
            )
        return pd.DataFrame(rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "n_spectra": len(self.labels),
            "estimated": self.estimated,
            **self.shares,
            "per_class": records(self.per_class),
        }
