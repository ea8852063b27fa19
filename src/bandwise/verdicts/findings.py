"""From what was found in spectra to their verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

IDENTIFIED = "identified"
AMBIGUOUS = "ambiguous"
MIXTURE = "mixture"
UNKNOWN = "unknown"
UNUSABLE = "unusable"
VERDICTS = (IDENTIFIED, AMBIGUOUS, MIXTURE, UNKNOWN, UNUSABLE)

SURE = 0.9
"""The probability from which a class counts as identified."""
FAR_OUT = 2.0
"""Twice the limit of strangeness, which the genuine samples that are rejected seldom reach."""


@dataclass(frozen=True)
class Fault:
    """Why a file or a measurement is unusable. `kind` is a word or two, such as "saturated"."""

    kind: str
    reason: str


@dataclass(frozen=True, eq=False)
class Findings:
    """One row per spectrum or sample. Where nothing could be measured, the numbers are NaN."""

    probabilities: np.ndarray
    strangeness: np.ndarray
    """Past 1, the spectrum fits no class."""
    mixed_with: np.ndarray
    """The number of the second class of a blend, or -1."""
    mixed_share: np.ndarray
    faults: np.ndarray
    """A `Fault`, or None."""
    differences: np.ndarray
    """Where it differs most from the nearest class, if it fits none; or else empty text."""
    disputes: np.ndarray
    """Why a class is in doubt although it is probable; or else empty text."""

    @classmethod
    def blank(cls, count: int, n_classes: int) -> Self:
        return cls(
            probabilities=np.full((count, n_classes), np.nan),
            strangeness=np.full(count, np.nan),
            mixed_with=np.full(count, -1),
            mixed_share=np.full(count, np.nan),
            faults=np.full(count, None),
            differences=np.full(count, "", dtype=object),
            disputes=np.full(count, "", dtype=object),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*map(np.concatenate, columns))

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @cached_property
    def ranking(self) -> np.ndarray:
        """The numbers of the best class and of the next."""
        return np.argsort(-self.probabilities, axis=1, kind="stable")[:, :2]

    @cached_property
    def verdicts(self) -> np.ndarray:
        in_doubt = (self.probabilities.max(axis=1) < SURE) | (self.disputes != "")
        conditions = [
            self.faults.astype(bool),
            self.mixed_with >= 0,
            self.strangeness > 1,
            in_doubt,
        ]
        return np.select(conditions, [UNUSABLE, MIXTURE, UNKNOWN, AMBIGUOUS], IDENTIFIED)

    def table(self, classes: np.ndarray, blend_limits: np.ndarray | None = None) -> pd.DataFrame:
        """`blend_limits` has the main class in rows, if blends were looked for."""
        names = np.array([*classes.tolist(), None])  # -1 stands for no class
        measured = ~np.isnan(self.strangeness)
        has_second = measured & (len(classes) > 1)
        # A probability is among the known classes, and says nothing of anything else.
        of_one_class = np.isin(self.verdicts, (IDENTIFIED, AMBIGUOUS)) & has_second
        mixed = self.verdicts == MIXTURE
        best, added, share = self._parts
        runner_up = np.where(best == self.ranking[:, 0], self.ranking[:, -1], added)
        could_hide, limits = _best_hidden(blend_limits, len(classes))
        identified = self.verdicts == IDENTIFIED
        hiding = [
            _hiding(names[code], limit) for code, limit in zip(could_hide, limits, strict=True)
        ]
        return pd.DataFrame(
            {
                "verdict": self.verdicts,
                "label": names[np.where(measured, best, -1)],
                "probability": np.where(of_one_class, self.probabilities.max(axis=1), np.nan),
                "runner_up": names[np.where(has_second, runner_up, -1)],
                "mixed_with": names[np.where(mixed, added, -1)],
                "mixed_share": np.where(mixed, share, np.nan),
                "could_hide": names[np.where(identified, could_hide[best], -1)],
                "blend_limit": np.where(identified, limits[best], np.nan),
                "strangeness": self.strangeness,
                "reason": [self._reason(row, classes, hiding) for row in range(len(measured))],
            }
        )

    @cached_property
    def _parts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The main class, the added one and its share. In a mixture the larger part is the main."""
        best, swap = self.ranking[:, 0], (self.verdicts == MIXTURE) & (self.mixed_share > 0.5)
        return (
            np.where(swap, self.mixed_with, best),
            np.where(swap, best, self.mixed_with),
            np.where(swap, 1 - self.mixed_share, self.mixed_share),
        )

    def _reason(self, row: int, classes: np.ndarray, hiding: list[str]) -> str:
        best, second = self.ranking[row, [0, -1]]
        label = classes[best]
        verdict = self.verdicts[row]
        if verdict == UNUSABLE:
            return self.faults[row].reason
        if verdict == MIXTURE:
            main, added, share = (column[row] for column in self._parts)
            return f"like '{classes[main]}' with about {share:.0%} of '{classes[added]}'"
        if verdict == UNKNOWN:
            nearest = f"every known class; compared with the nearest, '{label}',"
            known = nearest if len(classes) > 1 else f"the known samples of '{label}';"
            return f"unlike {known} it is {self.differences[row]}"
        if verdict == IDENTIFIED:
            return f"fits the known samples of '{label}'{hiding[best]}"
        first, next_best = self.probabilities[row, [best, second]]
        between = (
            f"between '{label}' ({int(100 * first)}%) and '{classes[second]}' ({next_best:.0%})"
        )
        return self.disputes[row] or between


def _best_hidden(blend_limits: np.ndarray | None, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """For each class, the number of the class that could hide best in it, and the limit of that."""
    if blend_limits is None:
        return np.full(n_classes, -1), np.full(n_classes, np.nan)
    hidden = np.nan_to_num(blend_limits, nan=1.0)
    np.fill_diagonal(hidden, 0)
    codes = hidden.argmax(axis=1)
    return codes, blend_limits[np.arange(n_classes), codes]


def _hiding(other: str | None, limit: float) -> str:
    if other is None:
        return ""
    share = "even 50%" if np.isnan(limit) else f"up to {limit:.0%}"
    return f"; this test could miss a blend with {share} of '{other}'"
