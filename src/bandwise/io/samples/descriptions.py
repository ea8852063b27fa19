"""Who each spectrum is: its name, label and group, from columns, folders and file names."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.block import TITLE
from bandwise.io.parts import Part
from bandwise.io.samples.label_sheets import LabelSheet, NoPartners
from bandwise.io.samples.patterns import Found, Group, Pattern, could_be_pattern
from bandwise.spectra import metadata
from bandwise.spectra.provenance import DATE, INSTRUMENT
from bandwise.spectra.spectra import with_place, without_place
from bandwise.utils.wording import listed

FOLDER, SUBFOLDER, TABLE = "folder", "subfolder", "table"

_NAME_TITLE = re.compile(r"((sample|spectrum|scan|file) ?)?name|file")
_LABEL_TITLES = ("label", "labels", "class", "classes")


class Descriptions:
    """One entry per spectrum of some parts. `metadata` holds all that is known of them.

    Unless the parts are the `whole` of the data, a name that a pattern or a sheet misses is no
    error, and nothing is guessed that other parts might contradict.
    """

    def __init__(self, parts: list[Part], source: str, several_files: bool, whole: bool) -> None:
        self.source = source
        self.several_files = several_files
        self.whole = whole
        self.files = [part.file for part in parts for _ in range(len(part.spectra))]
        self.places = [place for part in parts for place in _places(part)]
        self.names = self._full_names(self.places)
        self.metadata = _joined_metadata(parts)
        self.own = list(self.metadata)
        """The titles of the files' own columns, among which names and labels are looked for."""
        for title, cells in (_from_paths(parts, several_files) | _from_headers(parts)).items():
            self.metadata.setdefault(title, cells)
        self.sheet_metadata: metadata.Metadata | None = None
        """All rows of the label sheet, also those that belong to other parts."""
        self.label_column: str | None = None
        self.labels: np.ndarray | None = None
        self.groups: np.ndarray | None = None
        self.notes: list[str] = []
        self._label_pattern: str | None = None

    def add_sheet(self, sheet: LabelSheet) -> None:
        """Add the columns of a label sheet to the metadata."""
        rows = zip(self._own_names(self.name_column()), self.files, strict=True)
        try:
            match = sheet.matched(
                [[name, file.name] if name else [file.name] for name, file in rows]
            )
        except NoPartners:
            if self.whole:
                raise
            self.sheet_metadata = {}
            return
        self.metadata |= match.metadata
        self.sheet_metadata = match.all_rows
        if self.whole:
            self.notes += match.notes

    def choose_labels(self, label: str | None, by_title: bool = False) -> None:
        """From the column or by the pattern `label`, or else from the only likely column.

        With `by_title`, a spectrum's own title comes before the name of a file that holds several.
        """
        if label is not None and not self._find(str(label)) and could_be_pattern(str(label)):
            self._label_pattern = label
            found = self._searched(Pattern(label, "label"))
            self.labels = np.array([each.label if each else "" for each in found])
            return
        if self._missed_by_sheet([label] if label else []):
            self.labels = np.full(len(self.files), "")
            return
        title = self._likely_label() if label is None else self._column(label, "label")
        if by_title and label is None and title in (None, TABLE) and self._take_titles(title):
            return
        if title is None:
            return
        self.label_column = title
        self.labels = self.metadata[title]
        if label is None and title == FOLDER and title not in self.own:
            self.notes.append("Used each folder's name as the label of the spectra in it.")
        elif label is None and title != "label":
            self.notes.append(
                f"Took the labels from column '{title}'. Choose another with {Option('label')}."
            )

    def take_plain_labels(self) -> None:
        """From a column that is titled so, or else from the folders. No other rows are needed."""
        titled = [title for title in self.own if metadata.words(title) in _LABEL_TITLES]
        titles = titled or [FOLDER]
        if len(titles) == 1:
            self.labels = self.metadata.get(titles[0])

    def choose_groups(self, group: Group) -> None:
        """From the columns or by the pattern `group`."""
        if not group and "{sample}" in (self._label_pattern or ""):
            group = self._label_pattern
        if not group:
            # As `convert` writes them. Elsewhere a column called "group" may well hold classes.
            if self.own[:3] == ["name", "label", "group"] and self.label_column != "group":
                self.groups = self.metadata.pop("group")
            return
        titles = [group] if isinstance(group, str) else list(map(str, group))
        if len(titles) == 1 and not self._find(titles[0]):
            text = titles[0]
            titles = text.split(",")
            if text.strip().casefold() == "none":
                self.groups = self._full_names(self.places)
                self.notes.append("Every spectrum counts as an independent sample, as you asked.")
                return
            if could_be_pattern(text) and not all(map(self._find, titles)):
                self.groups = _groups([self._samples(Pattern(text, "group"))])
                return
        if not self._missed_by_sheet(titles):
            self.groups = _groups(self._group_cells(titles))

    def choose_names(self, title: str | None, earlier: set[str]) -> None:
        """From the column `title`. A name that repeats, or came `earlier`, gets its place too."""
        own = self.metadata[title].tolist() if title in self.metadata else self.places
        rows = zip(own, self.places, strict=True)
        names = self._full_names([place and (name or place) for name, place in rows]).tolist()
        counts = Counter(names)
        self.names = np.array(
            [
                with_place(name, place) if place and (counts[name] > 1 or name in earlier) else name
                for name, place in zip(names, self.places, strict=True)
            ]
        )
        earlier.update(names)

    def name_column(self) -> str | None:
        """The title of the column that names the spectra best, if any does."""
        titles = [
            title
            for title in self.own
            if title in self.metadata and title not in (self.label_column, INSTRUMENT)
        ]
        ranks = {title: rank for title in titles if (rank := self._rank_as_name(title))}
        return min(ranks, key=ranks.__getitem__, default=None)

    def matching(self, name: str) -> np.ndarray:
        """The rows that are called `name`: by their own name, label or group, or else place."""
        key = metadata.spelling_key(name)
        full = self.names.tolist()
        in_file = [each.partition(": ")[2] for each in full]
        forms = [full, in_file]
        forms += [list(map(without_place, names)) for names in (full, in_file)]
        forms += [cells.tolist() for cells in (self.labels, self.groups) if cells is not None]

        def found_in(columns: list[list[str]]) -> np.ndarray:
            hits = [[metadata.spelling_key(cell) == key != "" for cell in each] for each in columns]
            return np.any(hits, axis=0)

        # In a table that was sorted or cut, the spectrum called "row 4" is not the one in row 4.
        if (named := found_in(forms)).any():
            return named
        return found_in([self.places, self._full_names(self.places).tolist()])

    def _take_titles(self, otherwise: str | None) -> bool:
        titles = self.metadata.get(TITLE)
        if titles is None or not any(titles):
            return False
        self.labels = np.where(titles != "", titles, self.metadata[otherwise] if otherwise else "")
        self.notes.append("Used each spectrum's title as its label, where a file has titles.")
        return True

    def _missed_by_sheet(self, titles: list[str]) -> bool:
        """Whether the sheet has no row for these parts, which lack the `titles` themselves."""
        return self.sheet_metadata == {} and not (titles and all(map(self._find, titles)))

    def _searched(self, pattern: Pattern) -> list[Found | None]:
        names = self._own_names(self.name_column())
        found = pattern.search_all(self.files, names)
        rows = zip(names, self.files, found, strict=True)
        missed = [name or file.name for name, file, each in rows if each is None]
        if missed and self.whole:
            raise pattern.mismatch(missed[0])
        if missed:
            self.notes.append(f"The pattern '{pattern.text}' does not match {listed(missed)}.")
        return found

    def _samples(self, pattern: Pattern) -> np.ndarray:
        """Where folders or names give the classes, each class numbers its own samples."""
        by_folder = self.sheet_metadata is None and self.label_column in (None, FOLDER)
        by_name = self._label_pattern and "{label}" not in pattern.text
        samples = []
        for row, found in enumerate(self._searched(pattern)):
            if found is None:
                samples.append("")
            elif (
                by_name
                and self.labels is not None
                and not found.sample.startswith(self.labels[row])
            ):
                samples.append(f"{self.labels[row]}/{found.sample}")
            elif by_folder and not self._label_pattern and not found.has_folder:
                samples.append("/".join([*self.files[row].folders[:1], found.sample]))
            else:
                samples.append(found.sample)
        return np.array(samples)

    def _group_cells(self, wanted: list[str]) -> list[np.ndarray]:
        """Beside other columns, "label" stands for the labels wherever they came from."""
        if len(wanted) > 1 and wanted[0] == "label" and self.labels is not None:
            return [
                self.labels,
                *(self.metadata[self._column(each, "group")] for each in wanted[1:]),
            ]
        titles = [self._column(each, "group") for each in wanted]
        if titles == [self.label_column]:
            raise BandwiseError(
                f"'{titles[0]}' holds the labels, so it cannot also be the group.",
                "With {}, name the column that the replicates of one sample share.",
                Option("group"),
                source=self.source,
            )
        return [self.metadata[title] for title in titles]

    def _rank_as_name(self, title: str) -> int | None:
        """Rows of one name become one group, so a column with repeats must not join strangers."""
        cells = self.metadata[title]
        values = metadata.distinct(cells)
        is_id = metadata.names_an_id(title)
        is_name = bool(_NAME_TITLE.fullmatch(metadata.words(title)))
        n_filled = np.count_nonzero(cells != "")
        if len(values) == n_filled > sum(map(bool, self.places)) / 2:
            worded = title.startswith("column ") or not all(map(str.isdecimal, values))
            if is_id:
                return 1 if is_name else 2
            if worded and not metadata.is_measured(cells):
                return 4
        if len(values) < 2 or not is_id:
            return None
        numbered = metadata.mostly_numbered(cells)
        if self.labels is not None and not numbered and metadata.lies_within(self.labels, cells):
            return None  # only the classes again
        if is_name:
            return 1
        known = (other for other in (self.labels, self.groups) if other is not None)
        nested = all(metadata.lies_within(cells, other) for other in known)
        return 3 if nested and metadata.names_a_sample(title) else None

    def _own_names(self, title: str | None) -> list[str]:
        if title not in self.metadata:
            return [""] * len(self.files)
        return [without_place(name) for name in self.metadata[title].tolist()]

    def _full_names(self, within_files: list[str]) -> np.ndarray:
        rows = zip(self.files, within_files, strict=True)
        if not self.several_files:
            return np.array([name or file.name for file, name in rows])
        return np.array([f"{file.name}: {name}" if name else file.name for file, name in rows])

    def _likely_label(self) -> str | None:
        offered = self.sheet_metadata or {title: self.metadata[title] for title in self.own}
        pool = {title: cells for title, cells in offered.items() if any(cells)}
        titled = [title for title in pool if metadata.words(title) in _LABEL_TITLES]
        if len(titled) == 1:
            return titled[0]
        if self.sheet_metadata and len(pool) == 1:
            return next(iter(pool))
        candidates = metadata.label_candidates(pool)
        if self.sheet_metadata is None:
            candidates += self._varying(FOLDER)
            candidates = candidates or self._varying(TABLE)
        return candidates[0] if len(candidates) == 1 else None

    def _varying(self, title: str) -> list[str]:
        on_disk = title in self.metadata and title not in self.own
        return [title] if on_disk and len(metadata.distinct(self.metadata[title])) > 1 else []

    def _find(self, wanted: str) -> str | None:
        """The column of that title, whatever its case, spaces or closing colon."""
        forms: list[Callable[[str], str]] = [str, metadata.spelling_key]
        if not could_be_pattern(wanted):
            forms.append(metadata.words)
        for form in forms:
            found = [title for title in self.metadata if form(title) == form(wanted) != ""]
            if len(found) == 1:
                return found[0]
        return None

    def _column(self, wanted: str, option: str) -> str:
        if title := self._find(str(wanted)):
            return title
        there = f"It has {listed(self.metadata, 30)}" if self.metadata else "It has only spectra"
        raise BandwiseError(
            f"has no column '{wanted}'. {there}.",
            "Give {} a column, or a pattern on names such as '{}'.",
            Option(option),
            "{label}_*" if option == "label" else "{sample}_*",
            source=self.source,
        )


def _places(part: Part) -> list[str]:
    return [""] if part.lone else part.spectra.names.tolist()


def _joined_metadata(parts: list[Part]) -> dict[str, np.ndarray]:
    tables = [part.spectra for part in parts]
    titles = dict.fromkeys(title for table in tables for title in table.metadata)
    return {
        title: np.concatenate([each.metadata.get(title, np.full(len(each), "")) for each in tables])
        for title in titles
    }


def _from_paths(parts: list[Part], several_files: bool) -> dict[str, np.ndarray]:
    cells = {
        FOLDER: ["".join(part.file.folders[:1]) for part in parts],
        SUBFOLDER: ["/".join(part.file.folders[1:]) for part in parts],
        TABLE: [part.file.stem if several_files and not part.lone else "" for part in parts],
    }
    sizes = [len(part.spectra) for part in parts]
    return {title: np.repeat(each, sizes) for title, each in cells.items() if any(each)}


def _from_headers(parts: list[Part]) -> dict[str, np.ndarray]:
    cells = {
        DATE: [date for part in parts for date in part.dates or [""] * len(part.spectra)],
        INSTRUMENT: [part.instrument for part in parts for _ in range(len(part.spectra))],
    }
    return {title: np.array(each) for title, each in cells.items() if any(each)}


def _groups(columns: list[np.ndarray]) -> np.ndarray:
    """Rows that agree in every column, whatever the case and spacing, share a group."""
    first_spellings: dict[tuple[str, ...], str] = {}
    groups = []
    for cells in zip(*(column.tolist() for column in columns), strict=True):
        key = tuple(map(metadata.spelling_key, cells))
        groups.append(first_spellings.setdefault(key, "/".join(cells)) if any(cells) else "")
    return np.array(groups)
