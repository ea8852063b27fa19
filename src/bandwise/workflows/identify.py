"""The verdicts on one batch, kept together with the model and the spectra behind them."""

from dataclasses import dataclass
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
    model: Model
    answers: pd.DataFrame
    """From `identify` or `verify`, with the hashes of file and model, and the date."""
    shapes: list[np.ndarray | None]
    """What to draw for each row, if that was asked for and the row has a spectrum."""
    drift: Drift | None
    """The course over time, if the spectra have dates."""

    @classmethod
    def of(cls, model: Model, found: AnswerCollector, answers: pd.DataFrame) -> Self:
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
        counts = ", ".join(
            f"{n:,} {outcome}" for outcome, n in self.outcomes.value_counts().items()
        )
        noun = "sample" if "sample" in self.answers else "spectrum"
        return f"{counted(len(self.outcomes), noun)}: {counts}."


def identify(
    model: Model,
    spectra: Spectra | Batches,
    with_labels: bool = False,
    keep_shapes: bool = False,
    progress: Progress = silent,
) -> BatchRecord:
    """`with_labels` adds each spectrum's own label, and whether it is identified as another."""
    found = model.collected(spectra, progress, keep_shapes)
    return BatchRecord.of(model, found, found.table(with_labels))
