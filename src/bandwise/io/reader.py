"""One reading of some paths: its options, and its notes on what was assumed or left out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import NoSpectra, SavedVerdicts
from bandwise.io.combining import combined
from bandwise.io.folders import Data, File, listing, names_file
from bandwise.io.parts import Part, faults_in, notes_in, parts_in
from bandwise.io.samples.descriptions import Descriptions
from bandwise.io.samples.grouping import Group
from bandwise.io.samples.label_sheets import LabelSheet, NoPartners
from bandwise.limits import check_size
from bandwise.spectra import Spectra
from bandwise.spectra.kinds import of_the_other_kind
from bandwise.spectra.spectra import KINDS, UNITS, checked_name
from bandwise.utils.atomic import PathLike
from bandwise.utils.wording import counted, listed


class Unreadable(NamedTuple):
    """A file, or one spectrum in a file, that could not be read."""

    name: str
    reason: str


class Reader:
    """Takes the options of `read`."""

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
        self.label, self.group = label, group
        self.sheet = None if sheet is None else str(sheet)
        self.kind, self.unit = checked_name(kind, KINDS, "kind"), checked_name(unit, UNITS, "unit")
        self.exclude = [exclude] if isinstance(exclude, str) else list(map(str, exclude or ()))
        self.label_sheet = None if labels is None else LabelSheet(Path(labels))
        files, skipped, self.source = listing(data, without=labels)
        self.several_files = len(files) > 1 or not files[0].given
        self.notes = [f"Passed over {listed(skipped, 4)}: not spectra."] if skipped else []
        self._unmatched = set(self.exclude)
        self._name_columns: dict[File, str | None] = {}
        self.files = [file for file in files if not self._is_excluded(file)]

    def parts(self, file: File) -> Iterator[Part]:
        try:
            yield from parts_in(file, self.sheet, self.kind, self.unit)
        except NoSpectra as error:
            if not (file.may_be_notes or (isinstance(error, SavedVerdicts) and not file.given)):
                raise
            self.notes.append(f"Passed over '{file.name}', in which no spectra were found.")

    def parts_or_faults(self) -> Iterator[Part | Unreadable]:
        for file in self.files:
            try:
                yield from self.parts(file)
            except BandwiseError as error:
                yield Unreadable(file.name, str(error))

    def everything(self) -> Spectra:
        return self.together(part for file in self.files for part in self.parts(file))

    def together(self, stream: Iterable[Part]) -> Spectra:
        """All the parts as one set. Any fault in a spectrum that is not excluded is an error."""
        parts, n_spectra, n_values = list[Part](), 0, 0
        for part in stream:
            n_spectra += len(part.spectra)
            n_values += part.spectra.values.size
            check_size(n_spectra, n_values // n_spectra, self.source)
            if parts and np.array_equal(part.spectra.axis, parts[-1].spectra.axis):
                part.spectra.axis = parts[-1].spectra.axis  # or axes take half of the memory
            parts.append(part)
        if not parts:
            raise self.nothing_found()
        parts = self._without_single_beams(parts)
        descriptions = self.describe(parts, whole=True)
        kept = self.kept(descriptions)
        self.check_exclusions()
        if reasons := [reason for row, reason in sorted(faults_in(parts).items()) if kept[row]]:
            more = counted(len(reasons) - 1, "more spectrum has", "more spectra have")
            raise BandwiseError(reasons[0] + (f" {more} a fault." if len(reasons) > 1 else ""))
        if not kept.any():
            raise BandwiseError(f"{self.source}: --exclude leaves no spectra.")
        spectra = self.spectra(parts, descriptions, kept)
        if len(self.files) > 2 and (turned := of_the_other_kind(spectra.values)).any():
            raise BandwiseError(
                f"{listed(spectra.names[turned], 3)}: upside down beside '{spectra.names[0]}', as "
                "transmittance is to absorbance. Export the files alike, or with their kind stated."
            )
        return spectra

    def describe(self, parts: list[Part], whole: bool) -> Descriptions:
        """Unless the parts are the `whole` of the data, no labels are guessed from them."""
        descriptions = Descriptions(parts, self.source, self.several_files)
        if self.label_sheet:
            try:
                descriptions.add_sheet(self.label_sheet)
            except NoPartners:
                if whole:
                    raise
                return descriptions
            descriptions.notes = descriptions.notes if whole else []
        if whole or self.label is not None or self.label_sheet:
            descriptions.choose_labels(self.label)
        descriptions.choose_groups(self.group)
        if (first := parts[0].file) not in self._name_columns:
            self._name_columns[first] = descriptions.name_column()
        descriptions.choose_names(self._name_columns[first])
        return descriptions

    def kept(self, descriptions: Descriptions) -> np.ndarray:
        kept = np.ones(len(descriptions.names), dtype=bool)
        for name in self.exclude:
            if (rows := descriptions.matching(name)).any():
                self._unmatched.discard(name)
                self.notes.append(f"Left out '{name}' ({counted(int(rows.sum()))}), as asked.")
                kept &= ~rows
        return kept

    def spectra(self, parts: list[Part], descriptions: Descriptions, kept: np.ndarray) -> Spectra:
        """The kept rows of the parts, with the notes that have gathered since the last call."""
        masks = np.split(kept, np.cumsum([len(part.spectra) for part in parts])[:-1])
        chosen = zip((part.spectra for part in parts), masks, strict=True)
        whole = combined([s if m.all() else s[m] for s, m in chosen if m.any()], self.source)
        notes, self.notes = [*self.notes, *notes_in(parts), *whole.notes, *descriptions.notes], []
        return whole.replace(
            names=descriptions.names[kept],
            labels=None if descriptions.labels is None else descriptions.labels[kept],
            groups=None if descriptions.groups is None else descriptions.groups[kept],
            metadata={
                t: c[kept]
                for t, c in descriptions.columns.items()
                if t != descriptions.label_column
            },
            notes=tuple(dict.fromkeys(notes)),
        )

    def check_exclusions(self) -> None:
        if self._unmatched:
            raise BandwiseError(
                f"{self.source}: no spectrum, file, group or class is called "
                f"{listed(sorted(self._unmatched))}. Check the spelling after --exclude."
            )

    def nothing_found(self) -> BandwiseError:
        return BandwiseError(" ".join([f"{self.source}: holds no spectra to read.", *self.notes]))

    def _is_excluded(self, file: File) -> bool:
        """Such a file is not even opened, so that a broken one can be left out."""
        names = [
            name for name in self.exclude if self.several_files and names_file(name, file.name)
        ]
        self._unmatched -= set(names)
        self.notes += [f"Left out '{name}', as asked." for name in names]
        return bool(names)

    def _without_single_beams(self, parts: list[Part]) -> list[Part]:
        raw = [part for part in parts if part.spectra.kind == "intensity"]
        others = [part for part in parts if part.spectra.kind != "intensity"]
        ratioed = [part for part in others if part.spectra.kind]
        if not raw or not (ratioed or len(raw) <= len(others) / 4):
            return parts
        if ratioed and len(raw) > len(others):
            raise BandwiseError(
                f"{raw[0].file.name}: holds single-beam or Raman intensity, which cannot be mixed "
                f"with the {ratioed[0].spectra.kind} of {ratioed[0].file.name}. Keep them apart."
            )
        self.notes.append(
            f"Left out {listed(part.file.name for part in raw)}: backgrounds, single-beam and "
            "Raman spectra cannot be mixed with ratioed ones."
        )
        return others
