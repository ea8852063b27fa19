"""The reader: the options for some data, and the notes on what was assumed or left out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io import folders
from bandwise.io.block import LAYOUTS, NoSpectra, SavedVerdicts
from bandwise.io.combining import combined, without_single_beams
from bandwise.io.folders import Data, File, Frame, Listing
from bandwise.io.parts import Part, faults_in, notes_in, parts_in, without_closing_text
from bandwise.io.samples.descriptions import Descriptions
from bandwise.io.samples.label_sheets import LabelSheet, lists_the_files
from bandwise.io.samples.patterns import Group
from bandwise.limits import check_size
from bandwise.spectra import Spectra
from bandwise.spectra.kinds import of_the_other_kind
from bandwise.spectra.spectra import KINDS, UNITS, checked_name
from bandwise.utils.atomic import PathLike
from bandwise.utils.wording import counted, listed


class Unreadable(NamedTuple):
    """A file, or one spectrum in a file, that could not be read.

    Attributes
    ----------
    name : str
        What the spectrum would have been called.
    reason : str
        The file, the cause and the remedy.
    options : tuple of Option
        Those that the remedy names.
    sha256 : str
        The hash of the file, or blank if it could not be opened.
    label, group : str
        As far as they are known, or blank.
    """

    name: str
    reason: str
    options: tuple[Option, ...] = ()
    sha256: str = ""
    label: str = ""
    group: str = ""


class Reader:
    """Takes the arguments of `read`. Files that are named already may stand for its paths."""

    def __init__(
        self,
        data: "Data | Listing",
        label: str | None = None,
        group: Group = None,
        labels: "PathLike | Frame | File | None" = None,
        sheet: str | None = None,
        exclude: Sequence[str] | None = (),
        kind: str | None = None,
        unit: str | None = None,
        layout: str | None = None,
        by_title: bool = False,
    ) -> None:
        self.label = label
        self.by_title = by_title
        """Whether the titles in a file name substances, as in a library."""
        self.group = group
        self.sheet = None if sheet is None else str(sheet)
        self.kind = checked_name(kind, KINDS, "kind")
        self.unit = checked_name(unit, UNITS, "unit")
        self.layout = checked_name(layout, LAYOUTS, "layout")
        excluded = [exclude] if isinstance(exclude, str) else exclude or ()
        self.exclude = [folders.readable(str(name)) for name in excluded]
        if folders.is_frame(labels):
            labels = folders.frame_file(labels, "the table of labels")
        elif labels is not None and not isinstance(labels, File):
            labels = folders.lone_file(Path(labels), folders.readable(labels))
        self.label_sheet = labels and LabelSheet(labels)
        if not isinstance(data, Listing):
            data = folders.listing(data, without=labels and labels.entry.path)
        self.source = data.source
        self.several_files = len(data.files) > 1 or not data.files[0].entry.given
        self.notes: list[str] = []
        if data.own_outputs:
            self.notes.append(f"Skipped {listed(data.own_outputs, 4)}, which Bandwise wrote.")
        self.offered_sheets: list[Path] = []
        """Tables among the files that list the others, and so may hold their labels."""
        self.descriptions: Descriptions | None = None
        """Of the latest parts, as far as they could be described."""
        self._unmatched = set(self.exclude)
        self._name_columns: dict[File, str | None] = {}
        self._names_so_far: set[str] = set()
        self.files = [file for file in data.files if not self._is_excluded(file)]

    def everything(self) -> Spectra:
        """All the spectra as one set."""
        if (spectra := self.restored()) is not None:
            return spectra
        return self.together(part for file in self.spectrum_files() for part in self.parts(file))

    def restored(self) -> Spectra | None:
        """The spectra of a frame from `Spectra.to_frame`, unless an option asks for others."""
        options = [self.label, self.group, self.label_sheet, self.kind, self.unit, self.layout]
        if any(options) or self.exclude or self.several_files:
            return None
        if (in_memory := self.files[0].entry.in_memory) and in_memory.frame.ndim == 2:
            from bandwise.spectra.frames import restored

            return restored(in_memory.frame, self.source)
        return None

    def spectrum_files(self) -> list[File]:
        """The files, without the documents and pictures, which a note names."""
        documents = [file.name for file in self.files if file.entry.is_document]
        if documents and len(documents) == len(self.files):
            raise folders.no_spectrum_files(self.source)
        if documents:
            names = (name.rpartition("/")[2] for name in documents)
            self.notes.append(f"Skipped {listed(names, 4)}: not spectra.")
        return [file for file in self.files if not file.entry.is_document]

    def parts(self, file: File) -> Iterator[Part]:
        """The parts of a file, or none if it holds notes or labels for the others."""
        try:
            yield from self.every_part(file)
        except NoSpectra as error:
            if file.entry.given:
                raise
            if not isinstance(error, SavedVerdicts) and lists_the_files(file, self.files):
                self._offer(file)
            elif file.may_be_notes or isinstance(error, SavedVerdicts):
                self.notes.append(f"Skipped '{file.name}', in which no spectra were found.")
            else:
                raise

    def every_part(self, file: File) -> Iterator[Part]:
        """The parts of a file. It is an error if there are none."""
        if file.entry.is_document:
            remedy = "Move it out of the folder, or export it as JCAMP-DX or CSV."
            raise NoSpectra(
                "has the extension of a document, picture or program.", remedy, source=file.name
            )
        yield from parts_in(file, self.sheet, self.layout, self.kind, self.unit)

    def together(self, stream: Iterable[Part]) -> Spectra:
        """All the parts as one set. Any fault in a spectrum that is not excluded is an error."""
        parts = without_single_beams(self._gathered(stream), self.notes)
        descriptions = self.describe(parts, whole=True)
        kept = self.kept(descriptions)
        self.check_exclusions()
        faults = [fault for row, fault in faults_in(parts).items() if kept[row]]
        if len(faults) > 1:
            more = counted(len(faults) - 1, "more spectrum has", "more spectra have")
            faults[0].cause += f" {more} a fault."
        if faults:
            raise faults[0]
        if not kept.any():
            remedy = "Check {}."
            raise BandwiseError(
                "every spectrum is left out.", remedy, Option("exclude"), source=self.source
            )
        spectra = self.spectra(parts, descriptions, kept)
        if len(self.files) > 2 and (turned := of_the_other_kind(spectra.values)).any():
            raise BandwiseError(
                f"upside down compared with '{spectra.names[0]}'. One may be transmittance and the "
                "other absorbance.",
                "Export all the files as one kind, or with their kind stated.",
                source=listed(spectra.names[turned], 3),
            )
        return spectra.replace(files=tuple(dict.fromkeys(part.file.name for part in parts)))

    def describe(self, parts: list[Part], whole: bool) -> Descriptions:
        """Name, label and group the spectra of some parts, which may be the `whole` of the data."""
        self.descriptions = found = Descriptions(parts, self.source, self.several_files, whole)
        if self.label_sheet:
            found.add_sheet(self.label_sheet)
        if whole or self.label is not None or self.label_sheet:
            found.choose_labels(self.label, self.by_title)
        found.choose_groups(self.group)
        first = parts[0].file
        if first not in self._name_columns:  # so that every block of a table is named alike
            self._name_columns[first] = found.name_column()
            self._names_so_far = set()
        found.choose_names(self._name_columns[first], self._names_so_far)
        if found.labels is None and not whole:
            found.take_plain_labels()
        return found

    def kept(self, descriptions: Descriptions) -> np.ndarray:
        """Which of the spectra are not excluded."""
        kept = np.ones(len(descriptions.names), dtype=bool)
        for name in self.exclude:
            rows = descriptions.matching(name)
            if rows.any():
                self._unmatched.discard(name)
                self.notes.append(f"Left out '{name}' ({counted(int(rows.sum()))}), as you asked.")
                kept &= ~rows
        return kept

    def spectra(self, parts: list[Part], descriptions: Descriptions, kept: np.ndarray) -> Spectra:
        """The kept rows of the parts, with the notes that have gathered since the last call."""
        ends = np.cumsum([len(part.spectra) for part in parts])
        chosen = []
        for part, rows in zip(parts, np.split(kept, ends[:-1]), strict=True):
            if rows.any():
                chosen.append(part.spectra if rows.all() else part.spectra[rows])
        joined = combined(chosen, self.source)
        notes = [*self.notes, *notes_in(parts), *joined.notes, *descriptions.notes]
        self.notes = []
        metadata = {title: cells[kept] for title, cells in descriptions.metadata.items()}
        metadata.pop(descriptions.label_column or "", None)
        return joined.replace(
            names=descriptions.names[kept],
            labels=None if descriptions.labels is None else descriptions.labels[kept],
            groups=None if descriptions.groups is None else descriptions.groups[kept],
            metadata=metadata,
            notes=tuple(dict.fromkeys(notes)),
        )

    def check_exclusions(self) -> None:
        """Refuse, once all is read, an excluded name that matched nothing."""
        if self._unmatched:
            raise BandwiseError(
                f"no spectrum, file, group or class is called {listed(sorted(self._unmatched))}.",
                "Check the spelling in {}.",
                Option("exclude"),
                source=self.source,
            )

    def nothing_found(self) -> BandwiseError:
        """The error for data in which every file was passed over."""
        cause = " ".join(["holds no spectra to read.", *self.notes])
        return BandwiseError(cause, source=self.source)

    def _gathered(self, stream: Iterable[Part]) -> list[Part]:
        parts: list[Part] = []
        n_spectra = n_values = 0
        for part in map(without_closing_text, stream):
            if not len(part.spectra):
                self.notes += notes_in([part])
                continue
            n_spectra += len(part.spectra)
            n_values += part.spectra.values.size
            check_size(n_spectra, n_values // n_spectra, self.source)
            if parts and np.array_equal(part.spectra.axis, parts[-1].spectra.axis):
                part.spectra.axis = parts[-1].spectra.axis  # or axes take half of the memory
            parts.append(part)
        if not parts:
            raise self.nothing_found()
        return parts

    def _offer(self, sheet: File) -> None:
        self.notes.append(
            f"Skipped '{sheet.name}', which lists the files. To take the labels from it, give "
            f"it as {Option('labels')}."
        )
        if not sheet.entry.member:
            self.offered_sheets.append(sheet.entry.path)

    def _is_excluded(self, file: File) -> bool:
        """Such a file is not even read, so that a broken one can be left out."""
        if not self.several_files:
            return False
        names = [name for name in self.exclude if folders.names_file(name, file.name)]
        self._unmatched -= set(names)
        self.notes += [f"Left out '{name}', as you asked." for name in names]
        return bool(names)
