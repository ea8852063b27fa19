"""Answers gathered batch by batch, for each spectrum and for each sample."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.io import Unreadable
from bandwise.model import claims
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.spectra import Spectra
from bandwise.utils.codes import codes_of
from bandwise.utils.progress import Progress
from bandwise.verdicts.batches import BatchWatch
from bandwise.verdicts.findings import Fault, Findings
from bandwise.verdicts.pooling import pooled
from bandwise.verdicts.quality import TOO_NOISY

Batches = Iterable[Spectra | Unreadable]

SAMPLE_COLUMNS = ["verdict", "label", "probability", "mixed_with", "mixed_share", "reason"]


class AnswerCollector:
    """With `averaged`, a sample is judged by its mean spectrum, as the training samples were."""

    def __init__(
        self,
        intake: Intake,
        identifier: Identifier,
        known: claims.KnownClasses,
        averaged: bool,
        keep_shapes: bool,
    ) -> None:
        self.notes = [_needs_means()] if averaged else []
        self.shapes: list[np.ndarray | None] = []
        """With `keep_shapes`: what to draw, for each row that has a spectrum."""
        self._intake = intake
        self._identifier = identifier
        self._known = known
        self._averaged = averaged
        self._keep_shapes = keep_shapes
        self._parts: list[Findings] = []
        self._names: list[str] = []
        self._labels: list[str] = []
        self._groups: list[str] = []
        self._options: dict[str, None] = {}
        self._sums: dict[str, tuple[np.ndarray, int]] = {}
        self._watch = BatchWatch(identifier.profiles)

    def add(self, spectra: Spectra) -> None:
        spectra = self._intake.admit(spectra)
        findings = self._identifier.examine(spectra.values)
        self._list(spectra, findings)
        self.notes += spectra.notes
        self._watch.add(spectra.values, findings)
        if self._keep_shapes:
            self.shapes.extend(self._identifier.profiles.shapes(spectra.values).astype(np.float32))
        if self._averaged and spectra.groups is not None:
            self._add_to_sums(spectra.values, spectra.groups, findings)

    def add_batches(self, batches: Batches, progress: Progress) -> None:
        """What cannot be used is listed as unusable, and the rest goes on."""
        for batch in batches if isinstance(batches, Iterable) else [batches]:
            if isinstance(batch, Unreadable):
                self._add_unusable(batch, batch.reason, batch.options)
            elif isinstance(batch, Spectra):
                try:
                    self.add(batch)
                except BandwiseError as error:
                    self._add_unusable(batch, error.explanation, error.options)
            else:
                remedy = "Make them with bandwise.read or bandwise.Spectra."
                raise BandwiseError("Spectra are needed.", remedy)
            progress("Identifying", len(self._names), 0)
        if not self._names:
            raise BandwiseError("There are no spectra to identify.")

    def table(self, with_labels: bool = False) -> pd.DataFrame:
        """The verdicts. `with_labels` adds each spectrum's own label, and whether it is wrong."""
        answers = self._verdicts()
        labels = self._known.spelled(self._labels)
        # Labels that name none of the classes are something else, such as folders of dates.
        if with_labels or np.isin(self._known.classes, labels).any():
            answers.attrs["notes"] += claims.mismatch_note(answers, labels)
        if with_labels:
            answers["claim"] = [label or None for label in labels]
            answers["mismatch"] = claims.mismatches(answers, labels)
        return answers

    def verification(self, claim: str | None) -> pd.DataFrame:
        answers = self._verdicts()
        claimed = self._known.claims(self._labels, claim)
        parts = [answers[["name"]], claims.results_of(answers, claimed)]
        if "sample" in answers:
            parts += [answers[["sample"]], claims.sample_results(answers, claimed)]
        results = pd.concat(parts, axis=1)
        results = results.join(answers.drop(columns=results.columns, errors="ignore"))
        results.attrs = answers.attrs
        return results

    def _verdicts(self) -> pd.DataFrame:
        findings = Findings.joined(self._parts)
        answers = self._identifier.table(findings)
        answers.insert(0, "name", self._names)
        if any(self._groups):
            answers = answers.join(self._per_sample(findings))
        answers.attrs["notes"] = [*dict.fromkeys(self.notes), *self._watch.notes()]
        answers.attrs["options"] = list(self._options)
        return answers

    def _add_unusable(
        self, batch: Spectra | Unreadable, reason: str, options: Iterable[Option]
    ) -> None:
        count = len(batch) if isinstance(batch, Spectra) else 1
        findings = Findings.blank(count, len(self._known.classes))
        findings.faults[:] = Fault("not read", reason)
        self._list(batch, findings)
        self._options |= dict.fromkeys(option.name for option in options)
        if self._keep_shapes:
            self.shapes += [None] * count

    def _list(self, batch: Spectra | Unreadable, findings: Findings) -> None:
        if isinstance(batch, Unreadable):
            batch = Spectra([[0.0]], names=[batch.name])
        blanks = np.full(len(batch), "")
        self._parts.append(findings)
        self._names += batch.names.tolist()
        self._labels += (blanks if batch.labels is None else batch.labels).tolist()
        self._groups += (blanks if batch.groups is None else batch.groups).tolist()

    def _add_to_sums(self, values: np.ndarray, groups: np.ndarray, findings: Findings) -> None:
        for row, group, fault in zip(values, groups, findings.faults, strict=True):
            if group and (fault is None or fault.kind == TOO_NOISY):  # noise averages out
                total, count = self._sums.get(group, (0, 0))
                self._sums[group] = total + row, count + 1

    def _per_sample(self, findings: Findings) -> pd.DataFrame:
        """One row per spectrum. A spectrum without a group is a sample by itself."""
        samples = [group or name for group, name in zip(self._groups, self._names, strict=True)]
        per_sample = pooled(findings, codes_of(samples), self._identifier.classes)
        table = self._identifier.table(per_sample).set_axis(list(dict.fromkeys(samples)))
        if self._sums:
            means = np.array([total / count for total, count in self._sums.values()])
            judged = self._identifier.answers(means).set_axis(list(self._sums))
            table = pd.concat([table.drop(judged.index), judged])
        shown = table.loc[samples, SAMPLE_COLUMNS]
        return shown.add_prefix("sample_").reset_index(names="sample")


def _needs_means() -> str:
    return (
        "The model was trained on the means of replicates. Single spectra are noisier, and more "
        f"often rejected: give {Option('group')}, and read the verdict per sample."
    )
