"""Who each spectrum is: its name, label and group, from columns, folders and file names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bandwise import columns
from bandwise.errors import BandwiseError
from bandwise.io.parts import Part
from bandwise.wording import listed

Group = str | Sequence[str] | None

FOLDER, SUBFOLDER, TABLE = "folder", "subfolder", "table"

_NAME_TITLE = re.compile(r"((sample|spectrum|scan|file) ?)?name|file")
_PATTERN_SIGNS = set("({[\\^*+$")


@dataclass
class Roster:
    """One entry per spectrum of some parts. `columns` holds all that is known of them."""

    source: str
    files: np.ndarray
    names: np.ndarray
    places: np.ndarray
    """Empty for a file's only spectrum."""
    columns: dict[str, np.ndarray]
    own: list[str]
    """The columns that came from the tables themselves."""
    labels: np.ndarray | None = None
    groups: np.ndarray | None = None
    label_column: str | None = None
    notes: list[str] = field(default_factory=list)

    def choose_labels(self, label: str | None, sheet_columns: list[str], guess: bool) -> None:
        title = self._column(label, "--label") if label is not None else None
        if title is None and (guess or sheet_columns):
            title = self._likely_label(sheet_columns)
            if title == FOLDER and title not in self.own:
                self.notes.append("Took each folder's name as the label of the spectra in it.")
            elif title not in (None, "label"):
                self.notes.append(f"Took the labels from column '{title}'. --label names another.")
        if title is not None:
            self.label_column, self.labels = title, self.columns[title]

    def choose_groups(self, group: Group) -> None:
        if group is None:
            if self.own[:3] == ["name", "label", "group"]:  # as `convert` writes them
                self.groups = self.columns.pop("group")
            return
        text = group if isinstance(group, str) else ",".join(map(str, group))
        if text.strip().casefold() == "none":
            self.groups = self.names
            self.notes.append("Every row was taken as an independent sample, as --group none says.")
            return
        titles = (
            [text] if self._find(text) else text.split(",") if isinstance(group, str) else group
        )
        if not all(self._find(str(title)) for title in titles) and _PATTERN_SIGNS & set(text):
            self.groups = self._groups_by_pattern(text)
            return
        titles = [self._column(str(title), "--group") for title in titles]
        if titles == [self.label_column]:
            raise BandwiseError(
                f"{self.source}: '{titles[0]}' holds the labels, so it cannot be the --group too. "
                "Name the column that the replicates of one sample share."
            )
        cells = zip(*(self.columns[title].tolist() for title in titles), strict=True)
        keys = (list(map(columns.spelling_key, row)) for row in cells)
        spelt: dict[str, str] = {}
        typed = zip(*(self.columns[title].tolist() for title in titles), strict=True)
        self.groups = np.array(
            [
                spelt.setdefault("\n".join(k), "/".join(t)) if any(k) else ""
                for k, t in zip(keys, typed, strict=True)
            ]
        )

    def name_column(self) -> str | None:
        """The column that names the rows: without repeats, or repeating only within a sample."""

        def rank(title: str) -> int | None:
            cells = self.columns[title]
            if columns.is_measured(cells) or not (count := len(columns.distinct(cells))):
                return None
            if _NAME_TITLE.fullmatch(columns.words(title)) and count > 1:
                return 0
            is_id = columns.names_an_id(title)
            if count == np.count_nonzero(cells != "") > 0.5 * np.count_nonzero(self.places != ""):
                worded = not all(map(str.isdecimal, columns.distinct(cells)))
                return 1 if is_id else 3 if worded or title.startswith("column ") else None
            known = [other for other in (self.labels, self.groups) if other is not None]
            nested = all(columns.lies_within(cells, other) for other in known)
            return (
                2
                if count > 1
                and nested
                and columns.names_a_sample(title)
                and columns.mostly_numbered(cells)
                else None
            )

        ranks = {
            title: rank(title)
            for title in self.own
            if title in self.columns and title != self.label_column
        }
        return min(
            (t for t in ranks if ranks[t] is not None), key=lambda t: ranks[t] or 0, default=None
        )

    def choose_names(self, title: str | None, with_file: bool) -> None:
        if title in self.columns:
            cells = self.columns[title]
            named = np.char.add(np.char.add(self.files, ": "), cells) if with_file else cells
            self.names = np.where((cells != "") & (self.places != ""), named, self.names)

    def matching(self, name: str) -> np.ndarray:
        """The rows that `--exclude name` means: by their own name first, then by file or class."""
        key = columns.spelling_key(name).replace("\\", "/").strip("/")
        own = [name.partition(": ")[2] or name for name in self.names.tolist()]
        known = [cells.tolist() for cells in (self.labels, self.groups) if cells is not None]
        lists = [self.names.tolist(), own, self.places.tolist(), *known]
        hits = np.array([[columns.spelling_key(cell) == key for cell in cells] for cells in lists])
        return hits.any(axis=0) | np.array([names_file(name, file) for file in self.files.tolist()])

    def _likely_label(self, sheet_columns: list[str]) -> str | None:
        pool = {t: self.columns[t] for t in sheet_columns or self.own}
        titled = [t for t in pool if columns.words(t) in ("label", "labels", "class", "classes")]
        if len(titled) == 1 or len(sheet_columns) == 1:
            return (titled or sheet_columns)[0]
        candidates = columns.label_candidates(pool)
        for title in (FOLDER, TABLE):
            usable = title not in pool and not sheet_columns and (title == FOLDER or not candidates)
            if usable and len(columns.distinct(self.columns.get(title, np.array([])))) > 1:
                candidates.append(title)
        return candidates[0] if len(candidates) == 1 else None

    def _find(self, wanted: str) -> str | None:
        """The column of that title, whatever its case, spaces or closing colon."""
        for form in (str, columns.spelling_key, columns.words):
            found = [title for title in self.columns if form(title) == form(wanted) != ""]
            if len(found) == 1 and (form is not columns.words or not _PATTERN_SIGNS & set(wanted)):
                return found[0]
        return None

    def _column(self, wanted: str, option: str) -> str:
        if title := self._find(str(wanted)):
            return title
        there = f"It has {listed(self.columns, 30)}" if self.columns else "It has only spectra"
        pattern = " For file names, give a pattern such as '{sample}_*'." * (option == "--group")
        raise BandwiseError(
            f"{self.source}: has no column '{wanted}' for {option}. {there}.{pattern}"
        )

    def _groups_by_pattern(self, text: str) -> np.ndarray:
        """`{sample}_*`, or a regular expression whose groups, or whole match, name the sample."""
        expression = text
        if re.search(r"\{[A-Za-z_]\w*\}", text):
            fields = {"*": ".*", "?": "."}
            pieces = re.split(r"(\{\w+\}|[*?])", text)
            body = "".join("(.+)" if p[:1] == "{" else fields.get(p, re.escape(p)) for p in pieces)
            expression = rf"(?i)^{body}$"
        try:
            pattern = re.compile(expression)
        except re.error as error:
            raise BandwiseError(
                f"--group '{text}' is neither columns nor a pattern ({error})."
            ) from error
        title = self.name_column()
        cells = self.columns[title] if title else np.full(len(self.files), "")
        groups = []
        for file, cell in zip(self.files.tolist(), cells.tolist(), strict=True):
            folder, _, base = file.rpartition("/")
            tries = (cell, re.sub(r"\.[A-Za-z]\w*$", "", base), base, file)
            if not (match := next(filter(None, map(pattern.search, filter(None, tries))), None)):
                raise BandwiseError(
                    f"{cell or file}: does not match the --group pattern '{text}'. Rename it, "
                    "change the pattern, or leave it out with --exclude."
                )
            by_folder = folder and self.label_column in (None, FOLDER) and match.string != file
            sample = [part or "" for part in match.groups()] or [match[0]]
            groups.append("/".join([folder] * bool(by_folder) + sample))
        return np.array(groups)


def roster_of(parts: list[Part], source: str, with_file: bool) -> Roster:
    """`with_file` puts the file's name before a place in it, as several files need."""
    sizes = [len(part.spectra) for part in parts]
    places = [place for p in parts for place in ([""] if p.lone else p.spectra.names.tolist())]
    files = np.repeat([part.file.name for part in parts], sizes)
    names = [
        (f"{file}: {place}" if with_file else place) if place else file
        for file, place in zip(files.tolist(), places, strict=True)
    ]
    own = list(dict.fromkeys(title for part in parts for title in part.spectra.metadata))
    known = {
        title: np.concatenate(
            [p.spectra.metadata.get(title, np.full(len(p.spectra), "")) for p in parts]
        )
        for title in own
    }
    for title, cells in _places_on_disk(parts, with_file).items():
        if any(cells):
            known.setdefault(title, np.repeat(cells, sizes))
    return Roster(source, files, np.array(names), np.array(places), known, own)


def names_file(name: str, file: str) -> bool:
    """Whether `name` is the file, with or without folders and extension, or one of its folders."""
    key, file = name.casefold().replace("\\", "/").strip("/ "), f"/{file.casefold()}"
    stem = re.sub(r"\.\w+$", "", file)
    return bool(key) and (
        f"/{key}/" in f"{file}/" or stem.endswith(f"/{key}") or f"/{key}".endswith(file)
    )


def _places_on_disk(parts: list[Part], several_files: bool) -> dict[str, list[str]]:
    folders = [part.file.folders for part in parts]
    depth = 0  # folders that hold everything, as an unpacked archive has, say nothing
    while all(len(own) > depth + 1 and own[depth] == folders[0][depth] for own in folders):
        depth += 1
    return {
        FOLDER: ["".join(own[depth : depth + 1]) for own in folders],
        SUBFOLDER: ["/".join(own[depth + 1 :]) for own in folders],
        TABLE: ["" if part.lone or not several_files else part.file.path.stem for part in parts],
    }
