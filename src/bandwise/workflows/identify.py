"""The verdicts on one batch, kept together with the model and the spectra behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from bandwise.model.answers import AnswerCollector, Batches
from bandwise.model.model import Model
from bandwise.model.reportable import Reportable
from bandwise.spectra import Spectra
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import counted
from bandwise.verdicts.drift import Drift


@dataclass(frozen=True, eq=False, repr=False)
class BatchRecord(Reportable):
    """The answers for some spectra, and all that their printable record needs.

    Parameters
    ----------
    model : Model
    answers : DataFrame
        From `identify` or `verify`, with the hashes of file and model, and the date.
    shapes : list of ndarray or None
        What to draw for each row, if that was asked for and the row has a spectrum.
    drift : Drift or None
        The course over time, if the spectra have dates.
    """

    model: Model
    answers: pd.DataFrame
    shapes: list[np.ndarray | None]
    drift: Drift | None

    @classmethod
    def of(cls, model: Model, found: AnswerCollector, answers: pd.DataFrame) -> Self:
        """Stamp some answers with the hashes and the date.

        Parameters
        ----------
        model : Model
        found : AnswerCollector
            What the model found.
        answers : DataFrame
            One of its tables.
        """
        stamped = model.stamped(answers.assign(file_sha256=found.file_hashes))
        return cls(model, stamped, found.shapes, found.drift)

    @property
    def per_sample(self) -> pd.DataFrame:
        """A row for each sample, where the spectra have groups."""
        samples = self.answers.filter(regex="^sample|^claim$").drop_duplicates("sample")
        return samples.rename(columns=lambda name: name.removeprefix("sample_"))

    @property
    def outcomes(self) -> pd.Series:
        """The result or else the verdict of each sample, or of each spectrum without groups."""
        rows = self.per_sample if "sample" in self.answers else self.answers
        return rows["result" if "result" in rows else "verdict"]

    @property
    def totals(self) -> str:
        """The outcomes counted, as a sentence."""
        counts = ", ".join(
            f"{n:,} {outcome}" for outcome, n in self.outcomes.value_counts().items()
        )
        noun = "sample" if "sample" in self.answers else "spectrum"
        return f"{counted(len(self.outcomes), noun)}: {counts}."

    def at(self, rows: Sequence[int]) -> Self:
        """The record of only some spectra.

        Parameters
        ----------
        rows : list of int
        """
        answers = self.answers.iloc[list(rows)].reset_index(drop=True)
        shapes = [self.shapes[row] for row in rows] if self.shapes else []
        return replace(self, answers=answers, shapes=shapes)

    def followed_by(self, later: Self) -> Self:
        """One record of two, without a course over time.

        Parameters
        ----------
        later : BatchRecord
            By the same model, and with the same columns.
        """
        answers = pd.concat([self.answers, later.answers], ignore_index=True)
        answers.attrs = {
            name: list(dict.fromkeys([*items, *later.answers.attrs[name]]))
            for name, items in self.answers.attrs.items()
        }
        return replace(self, answers=answers, shapes=[*self.shapes, *later.shapes], drift=None)


def identify(
    model: Model,
    spectra: Spectra | Batches,
    with_labels: bool = False,
    keep_shapes: bool = False,
    progress: Progress = silent,
) -> BatchRecord:
    """Tell what each spectrum is.

    Parameters
    ----------
    model : Model
    spectra : Spectra, or the batches of `bandwise.io.read_batches`
    with_labels : bool
        Whether to add each spectrum's own label, and whether it is identified as another.
    keep_shapes : bool
        Whether to keep what figures need.
    progress : callable, optional
        Called with a stage's name, the steps done and the steps in all.
    """
    found = model.collected(spectra, progress, keep_shapes)
    return BatchRecord.of(model, found, found.table(with_labels))
