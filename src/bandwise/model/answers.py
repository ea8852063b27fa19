"""Answers gathered batch by batch, for each spectrum and for each sample."""

import numpy as np
import pandas as pd

from bandwise.io import Unreadable
from bandwise.model.identifier import Identifier
from bandwise.spectra import Spectra
from bandwise.utils.codes import codes_of
from bandwise.verdicts.findings import Findings

NEEDS_MEANS = (
    "The model was trained on the means of replicates. Single spectra are noisier, and more often "
    "unknown: give --group, and read the verdict per sample."
)


class AnswerCollector:
    """With `averaged`, a sample is judged by its mean spectrum, as the training samples were."""

    def __init__(self, identifier: Identifier, averaged: bool) -> None:
        self.identifier, self.averaged = identifier, averaged
        self.names: list[str] = []
        self.parts: list[Findings] = []
        self._groups: list[str] = []
        self._notes = [NEEDS_MEANS] if averaged else []
        self._sums: dict[str, tuple[np.ndarray, int]] = {}

    def add(self, spectra: Spectra) -> None:
        findings = self.identifier.examine(spectra.values)
        self._list(spectra, findings)
        self._notes += spectra.notes
        if self.averaged and spectra.groups is not None:
            usable = ~np.isnan(findings.strangeness) & (spectra.groups != "")
            for row in np.flatnonzero(usable):
                total, count = self._sums.get(spectra.groups[row], (0, 0))
                self._sums[spectra.groups[row]] = total + spectra.values[row], count + 1

    def add_unusable(self, batch: Spectra | Unreadable, reason: str) -> None:
        count = len(batch) if isinstance(batch, Spectra) else 1
        self._list(batch, Findings.unusable([reason] * count, len(self.identifier.classes)))

    def table(self) -> pd.DataFrame:
        findings = Findings.joined(self.parts)
        answers = findings.table(self.identifier.classes)
        answers.insert(0, "name", self.names)
        if any(self._groups):
            answers = answers.join(self._per_sample(findings))
        answers.attrs["notes"] = list(dict.fromkeys(self._notes))
        return answers

    def _list(self, batch: Spectra | Unreadable, findings: Findings) -> None:
        names = batch.names.tolist() if isinstance(batch, Spectra) else [batch.name]
        groups = batch.groups if isinstance(batch, Spectra) else None
        self.parts.append(findings)
        self.names += names
        self._groups += [""] * len(names) if groups is None else groups.tolist()

    def _per_sample(self, findings: Findings) -> pd.DataFrame:
        """One row per spectrum. A spectrum without a group is a sample by itself."""
        samples = [group or name for group, name in zip(self._groups, self.names, strict=True)]
        table = findings.pooled(codes_of(samples)).table(self.identifier.classes)
        table.index = pd.Index(dict.fromkeys(samples))
        if self._sums:
            means = np.array([total / count for total, count in self._sums.values()])
            judged = self.identifier.examine(means).table(self.identifier.classes)
            table.loc[list(self._sums)] = judged.set_axis(list(self._sums))
        shown = table.loc[samples, ["verdict", "label", "probability", "reason"]]
        return shown.add_prefix("sample_").reset_index(names="sample")
