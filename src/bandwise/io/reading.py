"""`read` and `read_batches`: from paths and options to Spectra."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bandwise.atomic import PathLike
from bandwise.errors import BandwiseError
from bandwise.io.block import NoSpectra
from bandwise.io.combining import combined
from bandwise.io.folders import Data, File, listing
from bandwise.io.label_sheets import label_tables, matched
from bandwise.io.parts import Part, parts_in
from bandwise.io.roster import Group, Roster, names_file, roster_of
from bandwise.io.rows import BLOCK_VALUES
from bandwise.kinds import look_like_percentages
from bandwise.limits import check_size
from bandwise.spectra import KINDS, UNITS, Spectra, checked_name
from bandwise.wording import counted, listed


class Unreadable(NamedTuple):
    """A file, or one spectrum in a file, that could not be read."""

    name: str
    reason: str


def read(
    data: Data,
    *,
    label: str | None = None,
    group: Group = None,
    labels: PathLike | None = None,
    sheet: str | None = None,
    exclude: Sequence[str] | None = (),
    kind: str | None = None,
    unit: str | None = None,
) -> Spectra:
    """Read tables, spectrum files or folders of them as one set of spectra.

    `label` names the column of classes, and `labels` a sheet of names and classes. `group` names
    the columns that replicates share, or is a pattern on file names, or "none". `sheet` chooses a
    worksheet or MATLAB variable. `exclude` leaves out spectra, files, groups or classes by name.
    `kind` and `unit` hold for files that declare none. What was assumed is in the result's `notes`.
    """
    return Reader(data, label, group, labels, sheet, exclude, kind, unit).everything()


def read_batches(
    data: Data,
    *,
    label: str | None = None,
    group: Group = None,
    labels: PathLike | None = None,
    sheet: str | None = None,
    exclude: Sequence[str] | None = (),
    kind: str | None = None,
    unit: str | None = None,
) -> Iterator[Spectra | Unreadable]:
    """As `read`, but a little at a time, each file on its own axis, and going on past faults."""
    return Reader(data, label, group, labels, sheet, exclude, kind, unit).batches()


class Reader:
    def __init__(
        self,
        data: Data,
        label: str | None = None,
        group: Group = None,
        labels: PathLike | None = None,
        sheet: str | None = None,
        exclude: Sequence[str] | None = (),
        kind: str | None = None,
        unit: str | None = None,
    ) -> None:
        self.label, self.group, self.sheet = (
            label,
            group or None,
            None if sheet is None else str(sheet),
        )
        self.kind, self.unit = checked_name(kind, KINDS, "kind"), checked_name(unit, UNITS, "unit")
        self.exclude = [exclude] if isinstance(exclude, str) else list(map(str, exclude or ()))
        self.label_sheet = None if labels is None else (str(labels), label_tables(Path(labels)))
        files, skipped, self.source = listing(data, without=labels)
        self.with_file = len(files) > 1 or not files[0].given
        self.notes = [f"Passed over {listed(skipped, 4)}: not spectra."] * bool(skipped)
        self.unmatched = set(self.exclude)
        self.files = [file for file in files if not self._is_excluded(file)]
        self._name_columns: dict[str, str | None] = {}

    def everything(self) -> Spectra:
        parts: list[Part] = []
        n_spectra = n_values = 0
        for file in self.files:
            for part in self.parts(file):
                n_spectra, n_values = (
                    n_spectra + len(part.spectra),
                    n_values + part.spectra.values.size,
                )
                check_size(n_spectra, n_values // n_spectra, self.source)
                parts.append(part)
        return self.assembled(parts)

    def assembled(self, parts: list[Part]) -> Spectra:
        parts = self._without_single_beams(parts)
        if not parts:
            raise BandwiseError(
                " ".join([f"{self.source}: holds no spectra to read.", *self.notes])
            )
        roster = self._roster(parts, guess=True)
        kept, faults = self._kept(roster), _faults(parts)
        self._check_exclusions()
        if reasons := [reason for row, reason in faults.items() if kept[row]]:
            more = (
                f" {counted(len(reasons) - 1, 'more spectrum has', 'more spectra have')} a fault."
            )
            raise BandwiseError(reasons[0] + more * (len(reasons) > 1))
        if not kept.any():
            raise BandwiseError(f"{self.source}: --exclude leaves no spectra.")
        return self._spectra(parts, roster, kept)

    def batches(self) -> Iterator[Spectra | Unreadable]:
        batch: list[Part] = []
        found = False
        for item in self.parts_or_faults():
            found = True
            if batch and (isinstance(item, Unreadable) or not _goes_with(item, batch)):
                yield from self._answers(batch)
                batch = []
            if isinstance(item, Unreadable):
                yield item
            else:
                batch.append(item)
        if not found:
            raise BandwiseError(
                " ".join([f"{self.source}: holds no spectra to read.", *self.notes])
            )
        yield from self._answers(batch)
        self._check_exclusions()

    def parts(self, file: File) -> Iterator[Part]:
        try:
            yield from parts_in(file, self.sheet, self.kind, self.unit)
        except NoSpectra:
            if not file.may_be_notes():
                raise
            self.notes.append(f"Passed over '{file.name}', in which no spectra were found.")

    def parts_or_faults(self) -> Iterator[Part | Unreadable]:
        for file in self.files:
            try:
                yield from self.parts(file)
            except BandwiseError as error:
                yield Unreadable(file.name, str(error))

    def _answers(self, parts: list[Part]) -> Iterator[Spectra | Unreadable]:
        """The parts' spectra and faults, in the order of their rows."""
        if not parts:
            return
        roster = self._roster(parts, guess=False)
        kept = self._kept(roster)
        faults = {row: reason for row, reason in _faults(parts).items() if kept[row]}
        rows = np.arange(len(kept))
        if len(parts) == 1:
            source = parts[0].file.name
        else:
            source = f"{parts[0].file.name} and {counted(len(parts) - 1, 'more file')}"
        whole, start = self._spectra(parts, roster, rows >= 0).replace(source=source), 0
        for end in (*sorted(faults), len(kept)):
            run = (
                whole[start:end]
                if kept[start:end].all()
                else whole[rows[start:end][kept[start:end]]]
            )
            if len(run):
                yield run
                whole = whole.replace(notes=())
            if end in faults:
                yield Unreadable(str(roster.names[end]), faults[end])
            start = end + 1

    def _roster(self, parts: list[Part], guess: bool) -> Roster:
        """With `guess` off the parts are one batch of many, so nothing is inferred from them alone."""
        roster = roster_of(parts, self.source, self.with_file)
        sheet_columns = self._add_label_sheet(roster, guess)
        roster.choose_labels(self.label, sheet_columns, guess)
        if roster.label_column is None and not guess:
            roster.label_column = "label"
        roster.choose_groups(self.group)
        first = parts[0].file.name
        if first not in self._name_columns:
            self._name_columns[first] = roster.name_column()
        roster.choose_names(self._name_columns[first], self.with_file)
        return roster

    def _add_label_sheet(self, roster: Roster, whole: bool) -> list[str]:
        if self.label_sheet is None:
            return []
        title = roster.name_column()
        cells = roster.columns[title] if title else roster.names
        names = [
            [cell, file] if place else [file]
            for cell, file, place in zip(
                cells.tolist(), roster.files.tolist(), roster.places.tolist(), strict=True
            )
        ]
        source, tables = self.label_sheet
        columns, notes = matched(tables, source, names)
        roster.columns |= columns
        roster.notes += notes if whole else []
        return list(columns)

    def _is_excluded(self, file: File) -> bool:
        names = [name for name in self.exclude if names_file(name, file.name)]
        self.unmatched -= set(names)
        self.notes += [f"Left out the files of '{name}', as asked." for name in names]
        return bool(names)

    def _kept(self, roster: Roster) -> np.ndarray:
        kept = np.ones(len(roster.names), dtype=bool)
        for name in self.exclude:
            if (rows := roster.matching(name)).any():
                self.unmatched.discard(name)
                self.notes.append(f"Left out '{name}' ({counted(int(rows.sum()))}), as asked.")
                kept &= ~rows
        return kept

    def _check_exclusions(self) -> None:
        if self.unmatched:
            raise BandwiseError(
                f"{self.source}: no spectrum, file, group or class is called "
                f"{listed(sorted(self.unmatched))}. Check the spelling after --exclude."
            )

    def _without_single_beams(self, parts: list[Part]) -> list[Part]:
        raw = [part for part in parts if part.spectra.kind == "intensity"]
        ratioed = [part for part in parts if part.spectra.kind not in (None, "intensity")]
        others = [part for part in parts if part.spectra.kind != "intensity"]
        if not raw or not (ratioed or len(raw) <= len(others) / 4):
            return parts
        if sum(len(part.spectra) for part in raw) > sum(len(part.spectra) for part in others):
            raise BandwiseError(
                f"{raw[0].file.name}: holds single-beam or Raman intensity, which cannot be mixed "
                f"with the {ratioed[0].spectra.kind} of {ratioed[0].file.name}. Keep them apart."
            )
        self.notes.append(
            f"Left out {listed(part.file.name for part in raw)}: backgrounds, single-beam and "
            "Raman spectra cannot be mixed with ratioed ones."
        )
        return others

    def _spectra(self, parts: list[Part], roster: Roster, kept: np.ndarray) -> Spectra:
        masks = np.split(kept, np.cumsum([len(part.spectra) for part in parts])[:-1])
        pieces = [
            p.spectra if m.all() else p.spectra[m]
            for p, m in zip(parts, masks, strict=True)
            if m.any()
        ]
        whole = combined(pieces, self.source)
        notes = [
            *self.notes,
            *_condensed([part.spectra for part in parts]),
            *whole.notes,
            *roster.notes,
        ]
        self.notes = []
        return whole.replace(
            names=roster.names[kept],
            labels=None if roster.labels is None else roster.labels[kept],
            groups=None if roster.groups is None else roster.groups[kept],
            metadata={
                t: cells[kept]
                for t, cells in roster.columns.items()
                if roster.labels is None or t != roster.label_column
            },
            notes=tuple(dict.fromkeys(notes)),
        )


def _faults(parts: list[Part]) -> dict[int, str]:
    starts = accumulate((len(part.spectra) for part in parts), initial=0)
    return {
        start + row: fault
        for start, part in zip(starts, parts, strict=False)
        for row, fault in part.faults.items()
    }


def _goes_with(part: Part, batch: list[Part]) -> bool:
    """Whether a file can join a batch and get the answer that it would get alone."""
    new, last = part.spectra, batch[-1].spectra
    return (
        part.lone
        and batch[-1].lone
        and len(batch) * len(new.axis) < BLOCK_VALUES
        and (new.unit, new.kind) == (last.unit, last.kind)
        and np.array_equal(new.axis, last.axis)
        and (new.kind is not None or _scale(new) == _scale(last))
    )


def _scale(spectra: Spectra) -> tuple[bool, bool]:
    values = spectra.values[:, ::8]
    return look_like_percentages(values), bool(values.mean() > 0.6)


def _condensed(parts: list[Spectra]) -> list[str]:
    """The parts' notes, with one that many files share said once."""
    files: dict[str, list[str]] = {}
    for part in parts:
        for note in part.notes:
            files.setdefault(note.removeprefix(f"{part.source}: "), []).append(part.source)
    return [
        text
        if text.startswith("--")
        else f"{names[0]}{f' and {len(set(names)) - 1:,} more' * (len(set(names)) > 1)}: {text}"
        for text, names in files.items()
    ]
