"""Who each spectrum is: its name, label and group, from columns, folders and file names."""

import re

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.parts import Part
from bandwise.io.samples.grouping import (
    Group,
    could_be_pattern,
    groups_by_columns,
    groups_by_pattern,
)
from bandwise.io.samples.label_sheets import LabelSheet
from bandwise.spectra import metadata
from bandwise.utils.wording import listed

FOLDER, SUBFOLDER, TABLE = "folder", "subfolder", "table"

_NAME_TITLE = re.compile(r"((sample|spectrum|scan|file) ?)?name|file")


class Descriptions:
    """One entry per spectrum of some parts. `columns` holds all that is known of them."""

    def __init__(self, parts: list[Part], source: str, several_files: bool) -> None:
        self.source, self.several_files = source, several_files
        sizes = [len(part.spectra) for part in parts]
        self.origins = [part.file for part in parts for _ in range(len(part.spectra))]
        self.files = [file.name for file in self.origins]
        self.places = [x for p in parts for x in ([""] if p.lone else p.spectra.names.tolist())]
        self.names = self._full_names(self.places)
        self.own = list(dict.fromkeys(title for part in parts for title in part.spectra.metadata))
        self.columns = {
            title: np.concatenate(
                [p.spectra.metadata.get(title, np.full(len(p.spectra), "")) for p in parts]
            )
            for title in self.own
        }
        on_disk = {
            FOLDER: ["".join(part.file.folders[:1]) for part in parts],
            SUBFOLDER: ["/".join(part.file.folders[1:]) for part in parts],
            TABLE: [p.file.stem if several_files and not p.lone else "" for p in parts],
        }
        for title, cells in on_disk.items():
            if any(cells):
                self.columns.setdefault(title, np.repeat(cells, sizes))
        self.from_sheet: list[str] | None = None
        self.label_column: str | None = None
        self.labels: np.ndarray | None = None
        self.groups: np.ndarray | None = None
        self.notes: list[str] = []

    def add_sheet(self, sheet: LabelSheet) -> None:
        rows = zip(self._own_names(self.name_column()), self.files, strict=True)
        added, notes = sheet.matched([[name, file] if name else [file] for name, file in rows])
        self.columns |= added
        self.from_sheet = list(added)
        self.notes += notes

    def choose_labels(self, label: str | None) -> None:
        title = self._likely_label() if label is None else self._column(label, "--label")
        if title is None:
            return
        self.label_column, self.labels = title, self.columns[title]
        if label is None and title == FOLDER and title not in self.own:
            self.notes.append("Took each folder's name as the label of the spectra in it.")
        elif label is None and title != "label":
            self.notes.append(f"Took the labels from column '{title}'. --label names another.")

    def choose_groups(self, group: Group) -> None:
        if not group:
            # As `convert` writes them. Elsewhere a column called "group" may well hold classes.
            if self.own[:3] == ["name", "label", "group"] and self.label_column != "group":
                self.groups = self.columns.pop("group")
            return
        titles = [group] if isinstance(group, str) else list(map(str, group))
        if len(titles) == 1 and not self._find(text := titles[0]):
            titles = text.split(",")
            if text.strip().casefold() == "none":
                self.groups = self._full_names(self.places)
                self.notes.append("Every row was taken as an independent sample (--group none).")
                return
            if could_be_pattern(text) and not all(map(self._find, titles)):
                names = self._own_names(self.name_column())
                per_folder = self.from_sheet is None and self.label_column in (None, FOLDER)
                self.groups = groups_by_pattern(text, self.origins, names, per_folder)
                return
        titles = [self._column(title, "--group") for title in titles]
        if titles == [self.label_column]:
            raise BandwiseError(
                f"{self.source}: '{titles[0]}' holds the labels, so it cannot be the --group too. "
                "Name the column that the replicates of one sample share."
            )
        self.groups = groups_by_columns([self.columns[title] for title in titles])

    def choose_names(self, title: str | None) -> None:
        rows = zip(self._own_names(title), self.places, strict=True)
        self.names = self._full_names([place and (name or place) for name, place in rows])

    def name_column(self) -> str | None:
        titles = [
            title for title in self.own if title in self.columns and title != self.label_column
        ]
        ranks = {title: rank for title in titles if (rank := self._rank_as_name(title))}
        return min(ranks, key=ranks.__getitem__, default=None)

    def matching(self, name: str) -> np.ndarray:
        """The rows that `--exclude name` means: by name, place, label or group."""
        key = metadata.spelling_key(name)
        names = self.names.tolist()
        known = [cells.tolist() for cells in (self.labels, self.groups) if cells is not None]
        forms = [names, [full.partition(": ")[2] for full in names], self.places, *known]
        hits = [[metadata.spelling_key(cell) == key != "" for cell in cells] for cells in forms]
        return np.any(hits, axis=0)

    def _rank_as_name(self, title: str) -> int | None:
        """Rows of one name become one group, so a column with repeats must not join strangers."""
        cells = self.columns[title]
        values = metadata.distinct(cells)
        is_id, numbered = metadata.names_an_id(title), metadata.mostly_numbered(cells)
        if len(values) == np.count_nonzero(cells != "") > sum(map(bool, self.places)) / 2:
            worded = title.startswith("column ") or not all(map(str.isdecimal, values))
            if is_id or (worded and not metadata.is_measured(cells)):
                return 1 if _NAME_TITLE.fullmatch(metadata.words(title)) else 2 if is_id else 4
        if len(values) < 2 or not is_id:
            return None
        if self.labels is not None and not numbered and metadata.lies_within(self.labels, cells):
            return None  # only the classes again
        if _NAME_TITLE.fullmatch(metadata.words(title)):
            return 1
        known = (other for other in (self.labels, self.groups) if other is not None)
        nested = all(metadata.lies_within(cells, other) for other in known)
        return 3 if nested and metadata.names_a_sample(title) else None

    def _own_names(self, title: str | None) -> list[str]:
        return self.columns[title].tolist() if title in self.columns else [""] * len(self.files)

    def _full_names(self, within_files: list[str]) -> np.ndarray:
        rows = zip(self.files, within_files, strict=True)
        if not self.several_files:
            return np.array([name or file for file, name in rows])
        return np.array([f"{file}: {name}" if name else file for file, name in rows])

    def _likely_label(self) -> str | None:
        titles = self.own if self.from_sheet is None else self.from_sheet
        pool = {title: self.columns[title] for title in titles if any(self.columns[title])}
        titled = [t for t in pool if metadata.words(t) in ("label", "labels", "class", "classes")]
        if len(titled) == 1 or (self.from_sheet and len(pool) == 1):
            return (titled or list(pool))[0]
        candidates = metadata.label_candidates(pool)
        if self.from_sheet is None:
            candidates += self._varying(FOLDER)
            candidates = candidates or self._varying(TABLE)
        return candidates[0] if len(candidates) == 1 else None

    def _varying(self, title: str) -> list[str]:
        on_disk = title in self.columns and title not in self.own
        return [title] if on_disk and len(metadata.distinct(self.columns[title])) > 1 else []

    def _find(self, wanted: str) -> str | None:
        """The column of that title, whatever its case, spaces or closing colon."""
        for form in (str, metadata.spelling_key, metadata.words)[
            : 2 if could_be_pattern(wanted) else 3
        ]:
            found = [title for title in self.columns if form(title) == form(wanted) != ""]
            if len(found) == 1:
                return found[0]
        return None

    def _column(self, wanted: str, option: str) -> str:
        if title := self._find(str(wanted)):
            return title
        there = f"It has {listed(self.columns, 30)}." if self.columns else "It has only spectra."
        if option == "--group":
            there += " For file names, give a pattern such as '{sample}_*'."
        raise BandwiseError(f"{self.source}: has no column '{wanted}' for {option}. {there}")
