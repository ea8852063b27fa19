"""A sheet that gives each file, or each named spectrum, its label and other facts."""

import re
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.folders import Entry, File
from bandwise.io.formats.detection import is_workbook, naming_the_cause
from bandwise.io.tables.cells import as_typed, is_index, unique_titles
from bandwise.io.tables.grid import (
    Grid,
    Row,
    cell_at,
    column_name,
    decoded,
    filled,
    is_comment,
    sheet_grid,
)
from bandwise.io.tables.numbers import Notation
from bandwise.spectra.metadata import names_an_id, spelling_key
from bandwise.utils.wording import counted, listed


class NoPartners(BandwiseError):
    """The sheet names none of the spectra."""


class Match(NamedTuple):
    """The sheet's columns beside the names: for each spectrum, and for all rows of the sheet."""

    metadata: dict[str, np.ndarray]
    all_rows: dict[str, np.ndarray]
    notes: list[str]
    """On the spectra and the rows that have no partner."""


class LabelSheet:
    """The filled rows of a text file, or of each sheet of a workbook."""

    def __init__(self, file: File) -> None:
        self.name = file.name
        self._listed: dict[int, str] = {}
        """The name in each row that was met as an entry, by the row's identity."""
        self._used: set[int] = set()
        try:
            with naming_the_cause():
                self.tables = [_typed_rows(grid) for grid in _grids(file.entry)]
        except BandwiseError as error:
            raise error.about(self.name) from error.__cause__

    def matched(self, names: list[list[str]]) -> Match:
        """Find each spectrum's row. `names` holds, for each, what the sheet might call it."""
        known = _Names(names)
        rows, key = self._name_column(known, names[0][0])
        header, body = _split(rows, key, known)
        width = max(map(len, body))
        others = [column for column in range(width) if column != key and any(_cells(body, column))]
        facts = [column for column in others if not _is_index(body, column)]
        others = [
            column for column in others if cell_at(header, column) or column in facts
        ] or others
        entries = self._entries(body, key, facts, known)
        partners = [_first_entry(entries, aliases) for aliases in known.aliases]
        notes = []
        if unlisted := [own[0] for own, row in zip(names, partners, strict=True) if not row]:
            notes.append(f"{self.name}: has no row for {listed(unlisted)}.")
        used = {known.find(row[key]) for row in partners if row}
        self._listed |= {id(row): row[key].strip() for row in body}
        self._used |= {id(row) for row in body if known.find(row[key]) in used}
        notes += self.notes_on_unused_rows()
        titles = [cell_at(header, column) or f"column {column_name(column)}" for column in others]
        titled = dict(zip(unique_titles(titles), others, strict=True))
        return Match(
            {title: np.array(_cells(partners, column)) for title, column in titled.items()},
            {title: np.array(_cells(body, column)) for title, column in titled.items()},
            notes,
        )

    def notes_on_unused_rows(self) -> list[str]:
        """On the samples that are listed, and that none of the spectra so far belongs to."""
        unused = [name for row, name in self._listed.items() if row not in self._used]
        if not unused:
            return []
        count = counted(len(unused), "listed sample")
        return [f"{self.name}: no spectrum was read for {count}: {listed(unused, 30)}."]

    def _name_column(self, known: "_Names", example: str) -> tuple[list[Row], int]:
        """The table and column that name the most spectra."""
        best: tuple[list[Row], int] = ([], 0)
        best_score = (0, False)
        for rows in self.tables:
            width = max(map(len, rows), default=0)
            for column in range(min(width, 50)):
                named = set(map(known.find, _cells(rows, column))) - {None}
                score = (len(named), not _is_index(rows, column))
                if named and score > best_score:
                    best, best_score = (rows, column), score
        if not best[0]:
            raise NoPartners(
                "names none of the spectra.",
                "It needs a column of names such as '{}', and a column of labels.",
                example,
                source=self.name,
            )
        return best

    def _entries(
        self, body: list[Row], key: int, facts: list[int], known: "_Names"
    ) -> dict[str, Row]:
        entries: dict[str, Row] = {}
        for row in body:
            if (name := known.find(row[key])) is None:
                continue
            first = entries.setdefault(name, row)
            for column in facts:
                one, other = cell_at(first, column), cell_at(row, column)
                if spelling_key(one) != spelling_key(other):
                    raise BandwiseError(
                        f"lists '{row[key].strip()}' twice, with '{one}' and '{other}'.",
                        "Keep one row, or add each file's folder to its name.",
                        source=self.name,
                    )
        return entries


def lists_the_files(sheet: File, files: list[File]) -> bool:
    """Whether a table names most of the other `files`, and says something of them."""
    names = [[file.name] for file in files if file != sheet and not file.entry.is_document]
    if len(names) < 2:
        return False
    try:
        match = LabelSheet(sheet).matched(names)
    except BandwiseError:
        return False
    return any(np.mean(cells != "") > 0.5 for cells in match.metadata.values())


class _Names:
    """The spectra's names, with or without their folders and extensions."""

    def __init__(self, names: list[list[str]]) -> None:
        whole = [[_key(form) for name in own for form in (name, _stem(name))] for own in names]
        self.aliases = [[*own, *(_key(name.rpartition("/")[2]) for name in own)] for own in whole]
        self._whole = {name for own in whole for name in own}
        self._all = {name for own in self.aliases for name in own} - {""}

    def find(self, cell: str) -> str | None:
        """The alias that a cell means. A longer path will do, if it ends in a whole name."""
        if (key := _key(cell)) in self._all:
            return key
        while key and key not in self._whole:
            key = key.partition("/")[2]
        return key or None


def _grids(entry: Entry) -> list[Grid]:
    if entry.in_memory:
        from bandwise.io.tables.frames import label_grid

        return [label_grid(entry.in_memory.frame)]
    raw = entry.content()
    if is_workbook(raw, entry.suffix):
        from bandwise.io.formats.excel import worksheets

        return list(worksheets(raw).values())
    return [sheet_grid(decoded(raw))]


def _typed_rows(grid: Grid) -> list[Row]:
    return [list(map(as_typed, row)) for row in grid.rows() if filled(row)]


def _first_entry(entries: dict[str, Row], aliases: list[str]) -> Row:
    return next((entries[alias] for alias in aliases if alias in entries), [])


def _key(name: str) -> str:
    """Excel turns 007 into 7, and Windows minds neither case nor the direction of a slash."""
    key = spelling_key(name).replace("\\", "/")
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def _stem(name: str) -> str:
    return re.sub(r"\.\w+$", "", name)


def _split(rows: list[Row], key: int, known: _Names) -> tuple[Row, list[Row]]:
    """The header, which may be missing or lie beneath a title, and the entries."""
    is_known = [known.find(name) is not None for name in _cells(rows, key)]
    first = is_known.index(True)
    above = [i for i in range(first) if cell_at(rows[i], key) and len(filled(rows[i])) > 1]
    later = {spelling_key(cell) for row in rows[first:] for cell in filled(row)}
    unnumbered = [i for i in above if not re.search(r"\.\w+$|\d", rows[i][key])]
    titled = [i for i in unnumbered if names_an_id(rows[i][key])]
    titled = titled or [i for i in unnumbered if later.isdisjoint(map(spelling_key, rows[i]))]
    start = titled[-1] + 1 if titled else min([*above, first])
    header = rows[start - 1] if titled else []
    return header, [
        row
        for row, named in zip(rows[start:], is_known[start:], strict=True)
        if named or (cell_at(row, key) and row != header and not is_comment(row))
    ]


def _cells(rows: list[Row], column: int) -> list[str]:
    return [cell_at(row, column) for row in rows]


def _is_index(rows: list[Row], column: int) -> bool:
    """Whether the column is an index that a program added."""
    numbers = Notation().numbers(_cells(rows, column))
    return len(rows) > 3 and (is_index(numbers) or is_index(numbers[1:]))
