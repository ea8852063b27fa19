"""Tables with one spectrum per row, and the axis in the header."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from bandwise.io.block import Block, NoSpectra
from bandwise.io.cells import bad_cell, headed, is_summary, stated_in_columns
from bandwise.io.declarations import declared_in, kind_in, titles_an_axis
from bandwise.io.grid import Grid, Row, cell_at, column_name, filled, is_comment
from bandwise.wording import counted, listed

BLOCK_VALUES = 4_000_000
"""About this many values are held at once."""

_MISSING = re.compile(r"(?i)nan|n/?a|null|-?inf|#.+")
_ORANGE_ROLES = {"class", "meta", "ignore", "weight", "c", "m", "i"}


def spectra_in_rows(grid: Grid, header_row: int) -> Iterator[Block]:
    rows = grid.rows()
    *above, header = islice(rows, header_row + 1)
    first = list(islice(rows, 60))
    yield from _Table(grid, above, header, first).blocks(chain(first, rows), header_row + 2)


class _Table:
    """What each column holds, as the header and the first rows show it."""

    def __init__(self, grid: Grid, above: list[Row], header: Row, first: list[Row]) -> None:
        self.numbers = grid.notation.numbers
        body = [row for row in first if len(filled(row)) > len(filled(header)) / 2]
        if _omits_row_names(header, body, grid):
            header = ["", *header]
        positions, words = grid.notation.positions(header)
        self.points = np.flatnonzero(~np.isnan(positions))
        self.axis = positions[self.points]
        self.header = header
        self.notes: list[str] = []
        self.others = self._other_columns(above, body)
        corner = cell_at(header, self.points[0] - 1) if self.points[0] else ""
        titles = f"{words} {corner if titles_an_axis(corner) or kind_in(corner) else ''}"
        self.declared = declared_in(map(" ".join, above), titles, titles)

    def blocks(self, rows: Iterator[Row], first_number: int) -> Iterator[Block]:
        batch: list[tuple[int, Row, np.ndarray, str]] = []
        found = False
        for spectrum in self._spectra(rows, first_number):
            if len(batch) * len(self.axis) >= BLOCK_VALUES or len(batch) >= 10_000:
                yield self._block(batch)
                batch = []
            batch.append(spectrum)
            found = True
        if not found:
            raise NoSpectra("has a header but no spectra beneath it.")
        yield self._block(batch)

    def _spectra(
        self, rows: Iterator[Row], start: int
    ) -> Iterator[tuple[int, Row, np.ndarray, str]]:
        """Each spectrum's row number, other cells, values and fault."""
        held: list[tuple[int, Row, np.ndarray]] = []  # notes, unless a spectrum follows
        started = False
        for number, row in enumerate(rows, start):
            if not any(map(str.strip, row)):
                continue
            cells = self._spectral_cells(row)
            values = self.numbers(cells)
            missing = int(np.isnan(values).sum())
            if not missing and np.array_equal(values, self.axis):
                continue
            if missing > len(values) / 2 and not _is_spectrum(cells, values):
                if not (is_comment(row) or row[-1] == self.header[-1] != ""):
                    held.append((number, row, values))
            elif started and any(is_summary(cell_at(row, column)) for column in (0, *self.others)):
                held.append((number, row, values))
            else:
                aside = []
                for item in held:
                    if self._is_empty_spectrum(*item[1:], started):
                        yield self._spectrum(*item)
                    else:
                        aside.append(item)
                self._leave_out(aside)
                held, started = [], True
                yield self._spectrum(number, row, values)
        self._leave_out(held)

    def _spectral_cells(self, row: Row) -> Row:
        first, last = self.points[0], self.points[-1]
        if last - first + 1 == len(self.points) and len(row) > last:
            return row[first : last + 1]
        return [cell_at(row, column) for column in self.points]

    def _is_empty_spectrum(self, row: Row, values: np.ndarray, started: bool) -> bool:
        """A named row without values, rather than units, a subtotal or the roles of the columns."""
        if not np.isnan(values).all():
            return not any(map(is_summary, filled(row)))
        words = set(filled(row))
        return not words <= _ORANGE_ROLES and (started or not filled(self._spectral_cells(row)))

    def _spectrum(
        self, number: int, row: Row, values: np.ndarray
    ) -> tuple[int, Row, np.ndarray, str]:
        fault = ""
        if row[0] == self.header[0] != "" and np.median(values) > 100 > np.ptp(np.diff(values)):
            fault = f"row {number} starts a table on another axis. Keep each in a file of its own."
        elif len(row) > self.width and not np.isnan(self.numbers(row[self.width :])).all():
            fault = (
                f"row {number} has more numbers than the header has columns. Remove the extra "
                "cell, or put quotation marks around a name that holds the delimiter."
            )
        elif (gaps := np.isnan(values)).any():
            column = self.points[gaps.argmax()]
            where = f"row {number}, column {column_name(column)} ('{self.header[column].strip()}')"
            fault = bad_cell(where, cell_at(row, column))
        return number, [cell_at(row, column) for column in self.others], values, fault

    def _leave_out(self, rows: list[tuple[int, Row, np.ndarray]]) -> None:
        if rows:
            starts = listed((f"row {number}: {filled(row)[0]}" for number, row, _ in rows), 3)
            self.notes.append(f"left out {counted(len(rows), 'row')} with no spectrum ({starts}).")

    def _other_columns(self, above: list[Row], body: list[Row]) -> dict[int, str]:
        """The columns that describe the spectra, with their titles."""
        used = (c for c in range(max(map(len, body), default=0)) if c >= len(self.header))
        extra = [c for c in used if sum(bool(cell_at(row, c)) for row in body) > len(body) / 2]
        self.width = max([*extra, len(self.header) - 1]) + 1
        titles = {}
        for column in sorted(set(range(self.width)) - set(self.points.tolist())):
            cells = filled([cell_at(row, column) for row in body])
            values = self.numbers(cells)
            measured = len(cells) > 0 and not np.isnan(values).any() and (values % 1).any()
            title = cell_at(self.header, column)
            if not title and above and column < self.points[0] and len(filled(above[-1])) > 1:
                title = cell_at(above[-1], column)
            inside = self.points[0] < column < self.points[-1]
            if measured and (inside or (not title and column > 0)):
                cause = f"'{title}' is no axis value" if title else "header is blank"
                self.notes.append(f"left out column {column_name(column)}, whose {cause}.")
            elif title or (cells and not _is_index(values)):
                titles[column] = title or f"column {column_name(column)}"
        return dict(zip(titles, headed(list(titles.values())), strict=True))

    def _block(self, batch: list[tuple[int, Row, np.ndarray, str]]) -> Block:
        numbers, cells, rows, faults = zip(*batch, strict=True)
        block = Block(
            np.array(rows),
            self.axis,
            *self.declared[:3],
            places=[f"row {number}" for number in numbers],
            metadata={
                title: [row[i] for row in cells] for i, title in enumerate(self.others.values())
            },
            faults={index: fault for index, fault in enumerate(faults) if fault},
            notes=self.notes,
        )
        self.notes = []
        return stated_in_columns(block)


def _is_spectrum(cells: Row, values: np.ndarray) -> bool:
    """Whether a row that is mostly not numbers is a broken spectrum, rather than a note."""
    return np.count_nonzero(~np.isnan(values)) > 3 or all(map(_MISSING.fullmatch, cells))


def _is_index(values: np.ndarray) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _omits_row_names(header: Row, body: list[Row], grid: Grid) -> bool:
    """R, and any writer of space-separated text, gives the first column no header cell."""
    if not body or np.mean([len(r) == len(header) + 1 and r[-1].strip() != "" for r in body]) < 0.8:
        return False
    first_point = int(np.argmax(~np.isnan(grid.notation.positions(header)[0])))
    under, firsts = (grid.notation.numbers([r[c] for r in body]) for c in (first_point, 0))
    if first_point == 0:
        return bool(np.isnan(under).all() or not (under % 1).any())
    return bool(np.isnan(under).all() or (_is_index(firsts) and not (under % 1).any()))
