"""A sheet that gives each file, or each named spectrum, its label and other facts."""

import re
from pathlib import Path

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.io.formats.detection import is_workbook, start_of
from bandwise.io.formats.excel import worksheets
from bandwise.io.tables.cells import as_typed, is_index, unique_titles
from bandwise.io.tables.grid import (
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


class LabelSheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            limits.check_bytes(path.stat().st_size)
            if is_workbook(path, start_of(path)):
                grids = list(worksheets(path).values())
            else:
                grids = [sheet_grid(decoded(path.read_bytes()))]
            self.tables = [[list(map(as_typed, r)) for r in g.rows() if filled(r)] for g in grids]
        except OSError as error:
            cause = f"cannot be opened ({error.strerror})"
            raise BandwiseError(f"{path}: {cause}. Check --labels.") from error
        except BandwiseError as error:
            raise BandwiseError(f"{path}: {error}") from error

    def matched(self, names: list[list[str]]) -> tuple[dict[str, np.ndarray], list[str]]:
        """The sheet's other columns with a cell per spectrum, and notes on what has no partner.

        `names` holds, for each spectrum, what the sheet might call it.
        """
        known = _Names(names)
        rows, key = self._name_column(known, names[0][0])
        header, body = _split(rows, key, known)
        others = [c for c in range(max(map(len, body))) if c != key and any(_cells(body, c))]
        others = [c for c in others if cell_at(header, c) or not _counts(body, c)] or others
        entries = self._entries(body, key, [c for c in others if not _counts(body, c)], known)
        partners = [next(filter(None, map(entries.get, own)), []) for own in known.aliases]
        titles = unique_titles([cell_at(header, c) or f"column {column_name(c)}" for c in others])
        cells = (np.array(_cells(partners, column)) for column in others)
        notes = []
        if unlisted := [own[0] for own, row in zip(names, partners, strict=True) if not row]:
            notes.append(f"{self.path}: has no row for {listed(unlisted)}.")
        used = {known.find(row[key]) for row in partners if row}
        if unused := [row[key].strip() for row in body if known.find(row[key]) not in used]:
            count = counted(len(unused), "row")
            notes.append(f"{self.path}: no spectrum goes with {count}: {listed(unused)}.")
        return dict(zip(titles, cells, strict=True)), notes

    def _name_column(self, known: "_Names", example: str) -> tuple[list[Row], int]:
        """The table and column that name the most spectra."""
        choices = [
            (len(set(map(known.find, _cells(rows, c))) - {None}), not _counts(rows, c), rows, c)
            for rows in self.tables
            for c in range(min(max(map(len, rows), default=0), 50))
        ]
        count, _, rows, column = max(choices, key=lambda x: x[:2], default=(0, False, [], 0))
        if not count:
            raise NoPartners(
                f"{self.path}: names none of the spectra. It needs a column of names such as "
                f"'{example}', and a column of labels."
            )
        return rows, column

    def _entries(
        self, body: list[Row], key: int, facts: list[int], known: "_Names"
    ) -> dict[str, Row]:
        entries: dict[str, Row] = {}
        for row in body:
            if (name := known.find(row[key])) is None:
                continue
            first = entries.setdefault(name, row)
            for one, other in ((cell_at(first, c), cell_at(row, c)) for c in facts):
                if spelling_key(one) != spelling_key(other):
                    raise BandwiseError(
                        f"{self.path}: lists '{row[key].strip()}' twice, with '{one}' and "
                        f"'{other}'. Keep one row, or add each file's folder to its name."
                    )
        return entries


class _Names:
    """The spectra's names, with or without their folders and extensions."""

    def __init__(self, names: list[list[str]]) -> None:
        whole = [[_key(x) for name in own for x in (name, _stem(name))] for own in names]
        self.aliases = [[*own, *(_key(x.rpartition("/")[2]) for x in own)] for own in whole]
        self._whole = {name for own in whole for name in own}
        self._all = {name for own in self.aliases for name in own} - {""}

    def find(self, cell: str) -> str | None:
        """The alias that a cell means. A longer path will do, if it ends in a whole name."""
        if (key := _key(cell)) in self._all:
            return key
        while key and key not in self._whole:
            key = key.partition("/")[2]
        return key or None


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


def _counts(rows: list[Row], column: int) -> bool:
    """Whether the column is an index that a program added."""
    numbers = Notation().numbers(_cells(rows, column))
    return len(rows) > 3 and (is_index(numbers) or is_index(numbers[1:]))
