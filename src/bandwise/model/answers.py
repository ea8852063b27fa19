"""Answers gathered batch by batch, for each spectrum and for each sample."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.io import Unreadable
from bandwise.model import claims
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.spectra import Spectra
from bandwise.spectra.binning import binned
from bandwise.spectra.provenance import FILE_SHA256
from bandwise.utils.codes import codes_of
from bandwise.utils.progress import Progress
from bandwise.utils.wording import span
from bandwise.verdicts.batches import BatchWatch, DriftWatch
from bandwise.verdicts.drift import Drift
from bandwise.verdicts.ends import MOST_MISSING, StandIns
from bandwise.verdicts.findings import UNUSABLE, Fault, Findings
from bandwise.verdicts.pooling import disagreeing, pooled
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
        """With `keep_shapes`: what to draw on the axis of the profiles, for each spectrum.

        That is the shape which was judged, or the values themselves if the row is unusable.
        """
        self.file_hashes: list[str | None] = []
        """For each row that came from a file."""
        self._intake = intake
        self._identifier = identifier
        self._known = known
        self._averaged = averaged
        self._keep_shapes = keep_shapes
        self._parts: list[Findings] = []
        self._names: list[str] = []
        self._labels: list[str] = []
        self._groups: list[str] = []
        self._caveats: dict[int, str] = {}
        self._options: dict[str, None] = {}
        self._sums: dict[str, tuple[np.ndarray, int]] = {}
        self._watch = BatchWatch(identifier.profiles)
        self._drift_watch = DriftWatch(identifier.correction, identifier.quality, intake.unit)

    @cached_property
    def drift(self) -> Drift | None:
        """Once all is added: the course over time, if the spectra have dates."""
        return self._drift_watch.drift()

    def add(self, spectra: Spectra) -> None:
        covered = self._intake.covered_by(spectra)
        if self._is_a_little_short(covered):
            spectra, findings = self._judged_without_ends(spectra, covered)
        else:
            spectra = self._intake.admit(spectra)
            findings = self._identifier.examine(spectra.values)
        self._list(spectra, findings)
        self.notes += spectra.notes
        self._watch.add(spectra.values, findings)
        self._drift_watch.add(spectra, findings)
        if self._keep_shapes:
            self.shapes.extend(self._to_draw(spectra.values, findings, covered))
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
            hint = "" if with_labels else " The command verify lists each label with its result."
            answers.attrs["notes"] += [n + hint for n in claims.mismatch_note(answers, labels)]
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

    def _is_a_little_short(self, covered: slice) -> bool:
        """A model of a few bands has none to spare."""
        needed = len(self._intake.axis)
        share = (needed - len(self._intake.axis[covered])) / needed
        return 0 < share <= MOST_MISSING and not self._identifier.chain.features.needs_only_bands

    def _judged_without_ends(self, spectra: Spectra, covered: slice) -> tuple[Spectra, Findings]:
        axis, unit = self._intake.axis, self._intake.unit
        short = self._intake.at(covered).admit(spectra)
        has, needed = span(short.axis, unit), span(axis, unit)
        undecided = Fault(
            "short of the range",
            f"covers only {has} of the model's {needed}, and the missing end could decide the "
            "answer: measure the whole range",
        )
        correction = self._identifier.correction
        factors = correction.factors if correction else None
        stand_ins = StandIns(self._identifier.profiles, factors, axis, covered)
        values, findings = stand_ins.judged(short.values, self._identifier.examine, undecided)
        for row in np.flatnonzero(~findings.faults.astype(bool)).tolist():
            self._caveats[len(self._names) + row] = f"; judged on {has} alone"
        note = (
            f"Some spectra cover only {has} of the model's {needed}. They are answered where the "
            "missing end does not decide the class. Anything that shows only there is missed."
        )
        return short.replace(values=values, axis=axis).noting(note), findings

    def _to_draw(self, values: np.ndarray, findings: Findings, covered: slice) -> np.ndarray:
        """What stood in for a missing end is not drawn."""
        profiles, starts = self._identifier.profiles, self._identifier.profiles.bin_starts
        faulty = findings.faults.astype(bool)
        shapes = np.empty((len(values), len(starts)), np.float32)
        shapes[faulty] = _extremes(values[faulty], starts)
        if not faulty.all():
            shapes[~faulty] = profiles.shapes(self._identifier.corrected(values[~faulty]))
        shapes[:, (starts < covered.start) | (starts >= covered.stop)] = np.nan
        return shapes

    def _verdicts(self) -> pd.DataFrame:
        findings = Findings.joined(self._parts)
        answers = self._identifier.table(findings)
        answers.insert(0, "name", self._names)
        answers["reason"] += [self._caveats.get(row, "") for row in range(len(answers))]
        if any(self._groups):
            answers = answers.join(self._per_sample(findings))
        answers.attrs["notes"] = [*dict.fromkeys(self.notes), *self._watch.notes()]
        answers.attrs["notes"] += self.drift.notes() if self.drift else []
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
            batch = Spectra(
                [[0.0]],
                labels=[batch.label],
                groups=[batch.group],
                names=[batch.name],
                metadata={FILE_SHA256: [batch.sha256]},
            )
        blanks = np.full(len(batch), "")
        self._parts.append(findings)
        self._names += batch.names.tolist()
        hashes = batch.metadata.get(FILE_SHA256, blanks).tolist()
        self.file_hashes += [sha256 or None for sha256 in hashes]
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
        codes, classes = codes_of(samples), self._identifier.classes
        per_sample = pooled(findings, codes, classes)
        table = self._identifier.table(per_sample).set_axis(list(dict.fromkeys(samples)))
        table["reason"] += _left_out(findings, samples).loc[table.index]
        if self._sums:
            means = np.array([total / count for total, count in self._sums.values()])
            judged = self._identifier.answers(means).set_axis(list(self._sums))
            torn = table.index[disagreeing(findings, codes, classes)]
            judged = judged.drop(torn, errors="ignore")  # a mean would hide the odd replicate
            table = pd.concat([table.drop(judged.index), judged])
        shown = table.loc[samples, SAMPLE_COLUMNS]
        return shown.add_prefix("sample_").reset_index(names="sample")


def _left_out(findings: Findings, samples: list[str]) -> pd.Series:
    """For each sample that has both usable and unusable spectra, an ending for its reason."""
    counts = (
        pd.Series(findings.verdicts == UNUSABLE).groupby(np.array(samples)).agg(["sum", "size"])
    )
    endings = [
        f"; {unusable} of its {size} spectra unusable" if 0 < unusable < size else ""
        for unusable, size in counts.to_numpy()
    ]
    return pd.Series(endings, counts.index)


def _extremes(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The point of each bin that is furthest from its mean, which would hide noise or a spike."""
    low, high = (extreme.reduceat(values, starts, axis=1) for extreme in (np.minimum, np.maximum))
    return np.where(low + high > 2 * binned(values, starts), high, low)


def _needs_means() -> str:
    return (
        "The model was trained on the means of replicates. Single spectra are noisier, and more "
        f"often rejected: give {Option('group')}, and read the verdict per sample."
    )
