"""Answers gathered batch by batch, for each spectrum and for each sample."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from bandwise.errors import Option
from bandwise.model.identifier import Identifier
from bandwise.spectra import Spectra
from bandwise.utils.codes import codes_of
from bandwise.verdicts.batches import BatchWatch
from bandwise.verdicts.findings import Fault, Findings
from bandwise.verdicts.pooling import pooled

SAMPLE_COLUMNS = ["verdict", "label", "probability", "mixed_with", "mixed_share", "reason"]


class AnswerCollector:
    """With `averaged`, a sample is judged by its mean spectrum, as the training samples were."""

    def __init__(self, identifier: Identifier, averaged: bool) -> None:
        self.identifier = identifier
        self.averaged = averaged
        self.names: list[str] = []
        self._parts: list[Findings] = []
        self._groups: list[str] = []
        self._notes = [_needs_means()] if averaged else []
        self._options: dict[str, None] = {}
        self._sums: dict[str, tuple[np.ndarray, int]] = {}
        self._watch = BatchWatch(identifier.profiles)

    def add(self, spectra: Spectra) -> None:
        """Spectra that the model's intake has admitted."""
        findings = self.identifier.examine(spectra.values)
        self._list(spectra.names.tolist(), spectra.groups, findings)
        self._notes += spectra.notes
        self._watch.add(spectra.values, findings)
        if self.averaged and spectra.groups is not None:
            sound = np.array(
                [fault is None or fault.kind == "too noisy" for fault in findings.faults]
            )
            for row in np.flatnonzero(sound & (spectra.groups != "")):
                total, count = self._sums.get(spectra.groups[row], (0, 0))
                self._sums[spectra.groups[row]] = total + spectra.values[row], count + 1

    def add_unusable(
        self, names: list[str], groups: np.ndarray | None, reason: str, options: Iterable[Option]
    ) -> None:
        self._options |= dict.fromkeys(option.name for option in options)
        findings = Findings.blank(len(names), len(self.identifier.classes))
        findings.faults[:] = Fault("not read", reason)
        self._list(names, groups, findings)

    def table(self) -> pd.DataFrame:
        findings = Findings.joined(self._parts)
        answers = findings.table(self.identifier.classes)
        answers.insert(0, "name", self.names)
        if any(self._groups):
            answers = answers.join(self._per_sample(findings))
        answers.attrs["notes"] = [*dict.fromkeys(self._notes), *self._watch.notes()]
        answers.attrs["options"] = list(self._options)
        return answers

    def _list(self, names: list[str], groups: np.ndarray | None, findings: Findings) -> None:
        self._parts.append(findings)
        self.names += names
        self._groups += [""] * len(names) if groups is None else groups.tolist()

    def _per_sample(self, findings: Findings) -> pd.DataFrame:
        """One row per spectrum. A spectrum without a group is a sample by itself."""
        classes = self.identifier.classes
        samples = [group or name for group, name in zip(self._groups, self.names, strict=True)]
        per_sample = pooled(findings, codes_of(samples), classes)
        table = per_sample.table(classes).set_axis(list(dict.fromkeys(samples)))
        if self._sums:
            means = np.array([total / count for total, count in self._sums.values()])
            judged = self.identifier.examine(means).table(classes)
            table.loc[list(self._sums)] = judged.set_axis(list(self._sums))
        shown = table.loc[samples, SAMPLE_COLUMNS]
        return shown.add_prefix("sample_").reset_index(names="sample")


def _needs_means() -> str:
    return (
        "The model was trained on the means of replicates. Single spectra are noisier, and more "
        f"often rejected: give {Option('group')}, and read the verdict per sample."
    )
