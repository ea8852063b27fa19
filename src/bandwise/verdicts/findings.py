"""From what was found in spectra to verdicts, for each spectrum and for each sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

VERDICTS = IDENTIFIED, AMBIGUOUS, UNKNOWN = "identified", "ambiguous", "unknown"

SURE = 0.9
"""The probability from which a class counts as identified."""


@dataclass(frozen=True, eq=False)
class Findings:
    """One row per spectrum. An unusable spectrum has NaN for its numbers."""

    probabilities: np.ndarray
    strangeness: np.ndarray
    """Past 1, the spectrum is unknown."""
    objections: list[str]
    """Why it is unknown or unusable, or else empty text."""

    @classmethod
    def unusable(cls, reasons: list[str], n_classes: int) -> Self:
        count = len(reasons)
        return cls(np.full((count, n_classes), np.nan), np.full(count, np.nan), reasons)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.vstack([part.probabilities for part in parts]),
            np.concatenate([part.strangeness for part in parts]),
            [objection for part in parts for objection in part.objections],
        )

    def pooled(self, codes: np.ndarray) -> Self:
        """One row per code: the mean probabilities and median strangeness of its usable rows."""
        probabilities = pd.DataFrame(self.probabilities).groupby(codes).mean().to_numpy()
        strangeness = pd.Series(self.strangeness).groupby(codes).median().to_numpy()
        strangest = pd.Series(self.strangeness).fillna(-np.inf).groupby(codes).idxmax()
        objections = [
            "" if score <= 1 else self.objections[row]
            for row, score in zip(strangest, strangeness, strict=True)
        ]
        return type(self)(probabilities, strangeness, objections)

    def table(self, classes: np.ndarray) -> pd.DataFrame:
        """The verdict, the best class and the runner-up, the probability, and the reason."""
        order = np.argsort(-self.probabilities, axis=1, kind="stable")[:, :2]
        first, second = np.take_along_axis(self.probabilities, order, axis=1).T
        label, runner_up = classes[order].T
        verdict = np.select(
            [~(self.strangeness <= 1), first < SURE], [UNKNOWN, AMBIGUOUS], IDENTIFIED
        )
        usable = ~np.isnan(self.strangeness)
        return pd.DataFrame(
            {
                "verdict": verdict,
                "label": np.where(usable, label.astype(object), None),
                "probability": first,
                "runner_up": np.where(usable, runner_up.astype(object), None),
                "strangeness": self.strangeness,
                "reason": list(map(_reason, self.objections, label, first, runner_up, second)),
            }
        )


def _reason(objection: str, label: str, first: float, runner_up: str, second: float) -> str:
    if objection:
        return objection
    if first < SURE:
        return f"between '{label}' ({int(100 * first)}%) and '{runner_up}' ({second:.0%})"
    return f"fits the known samples of '{label}'"
