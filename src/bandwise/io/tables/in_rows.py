"""Tables with one spectrum per row, and the axis in the header."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import BLOCK_VALUES, Block, NoSpectra, NoValues
from bandwise.io.tables.cells import (
    completed_block,
    is_index,
    is_missing,
    is_spoilt_position,
    unique_titles,
)
from bandwise.io.tables.declarations import declared_in, kind_in, titles_an_axis
from bandwise.io.tables.grid import (
    Grid,
    ParsedRow,
    Row,
    Run,
    cell_at,
    cells_at,
    column_name,
    filled,
    is_blank,
    is_comment,
    n_filled,
)
from bandwise.io.tables.layout import Likeness, counts_columns, likeness
from bandwise.io.tables.summaries import is_total, probed
from bandwise.utils.wording import counted, listed

BLOCK_ROWS = 10_000

_FEWEST_ROWS = 3
_ORANGE_ROLES = {"class", "meta", "ignore", "weight", "c", "m", "i"}


class _Line(NamedTuple):
    number: int
    cells: Row
    values: np.ndarray
    fault: BandwiseError | None = None


def spectra_in_rows(grid: Grid, header_row: int) -> Iterator[Block]:
    """The spectra beneath the row of index `header_row`, a block at a time."""
    head = list(islice(grid.rows(), header_row + 31))
    table = _Table(grid, head[:header_row], head[header_row], head[header_row + 1 :])
    numbered = enumerate(grid.rows(table.run), start=1)
    yield from table.blocks(islice(numbered, header_row + 1, None))


class _Table:
    """What each column holds, as the header and the first rows show it."""

    def __init__(self, grid: Grid, above: list[Row], header: Row, first: list[Row]) -> None:
        self.notation = grid.notation
        self.numbers = grid.notation.numbers
        self.notes: list[str] = []
        self._earlier: list[np.ndarray] = []
        half = n_filled(header) / 2
        body = [row for row in first if n_filled(row) > half]
        self.header = _aligned(header, body, grid)
        positions, words = grid.notation.positions(self.header)
        self.points = _without_strays(positions)
        self.axis = positions[self.points]
        strays = np.setdiff1d(np.flatnonzero(~np.isnan(positions)), self.points)
        if len(strays):
            far = listed(self.header[column] for column in strays)
            self.notes.append(
                f"column {far} is far from the other axis values, so it is not part of the spectra."
            )
        self.width = _width(self.header, body)
        start, end = int(self.points[0]), int(self.points[-1]) + 1
        self.run = None
        if end - start == len(self.points) and body:
            self.run = Run(start, end - start, max(0, len(body[0]) - end))
        self.others = self._other_columns(above, body)
        corner = self.header[0] if start == 1 else ""
        titles = f"{words} {corner}" if titles_an_axis(corner) or kind_in(corner) else words
        self.declared = declared_in(map(" ".join, above), titles, titles)

    def blocks(self, rows: Iterator[tuple[int, Row]]) -> Iterator[Block]:
        most = max(_FEWEST_ROWS, min(BLOCK_ROWS, BLOCK_VALUES // len(self.axis)))
        spectra = map(self._checked, self._spectrum_lines(rows))
        batch = list(islice(spectra, most))
        if not batch:
            raise NoSpectra("has a header but no spectra beneath it.")
        if len(batch) == 1 and not self.others:
            yield replace(self._block(batch), places=None)
            return
        while batch:
            # Looking ahead gives the last block the closing notes, and rows enough to judge by.
            following = list(islice(spectra, _FEWEST_ROWS))
            if len(following) < _FEWEST_ROWS:
                batch, following = batch + following, []
            yield self._block(batch)
            batch = following + list(islice(spectra, most - _FEWEST_ROWS))

    def _spectrum_lines(self, rows: Iterator[tuple[int, Row]]) -> Iterator[_Line]:
        """Without repeated headers, units above the spectra, and notes below."""
        valueless: list[_Line] = []
        last_number = 0
        for number, row in rows:
            if isinstance(row, ParsedRow):
                line = _Line(number, row, row.values)
            elif not is_blank(row):
                line = _Line(number, row, self.numbers(self._spectral_cells(row)))
            else:
                continue
            if not isinstance(row, ParsedRow) and not self._has_values(line):
                if not is_comment(row) and row != self.header:
                    valueless.append(line)
            elif line.values[0] != self.axis[0] or not np.array_equal(line.values, self.axis):
                yield from valueless if last_number else self._opening_samples(valueless)
                valueless = []
                last_number = number
                yield line
        yield from self._closing_samples(valueless, last_number)

    def _opening_samples(self, lines: list[_Line]) -> list[_Line]:
        """Of the rows without values above the first spectrum, those that are no units or roles."""

        def is_sample(line: _Line) -> bool:
            if not np.isnan(line.values).all():
                return True
            blank = not filled(self._spectral_cells(line.cells))
            return blank and not set(filled(line.cells)) <= _ORANGE_ROLES

        self._note_left_out([line for line in lines if not is_sample(line)])
        return list(filter(is_sample, lines))

    def _closing_samples(self, lines: list[_Line], last_number: int) -> list[_Line]:
        """Named rows that follow the last spectrum at once may be samples. The rest are notes."""
        samples = []
        for expected, line in enumerate(lines, start=last_number + 1):
            names = filled([cell_at(line.cells, column) for column in self.others])
            if not last_number or line.number != expected or not names or is_total(names[0]):
                break
            remedy = "Measure the sample, or put an empty row above a note."
            samples.append(
                line._replace(fault=NoValues(f"row {line.number} has no values.", remedy))
            )
        self._note_left_out(lines[len(samples) :])
        return samples

    def _note_left_out(self, lines: list[_Line]) -> None:
        if lines:
            starts = listed((f"row {line.number}: {filled(line.cells)[0]}" for line in lines), 3)
            self.notes.append(f"left out {counted(len(lines), 'row')} of notes or sums ({starts}).")

    def _spectral_cells(self, row: Row) -> Row:
        return cells_at(row, self.points)

    def _has_values(self, line: _Line) -> bool:
        """Whether the line is a spectrum, if a broken one. A note may hold a few numbers."""
        if np.count_nonzero(~np.isnan(line.values)) > min(3, len(self.axis) // 2):
            return True
        return all(map(is_missing, self._spectral_cells(line.cells)))

    def _checked(self, line: _Line) -> _Line:
        """The line with a fault if it is too long, and without the cells that are numbers now."""
        number, row, values, fault = line
        repeats_header = self.header[0] and cell_at(row, 0) == self.header[0]
        if repeats_header and likeness(values, values * 0) >= Likeness.SPECTRAL:
            cause = f"row {number} starts a table on another axis."
            raise BandwiseError(cause, "Keep each table in a separate file.")
        beyond = filled(row[self.width :]) if len(row) > self.width else []
        if beyond and not fault and not np.isnan(self.numbers(beyond)).all():
            fault = BandwiseError(
                f"row {number} has more numbers than the header has columns.",
                "Remove the extra cell, or put quotation marks around a name that holds the "
                "separator.",
            )
        kept = [cell_at(row, column) for column in self.others]
        if not isinstance(row, ParsedRow):
            kept += [cell_at(row, column) for column in self.points[np.isnan(values)].tolist()]
        return _Line(number, kept, values, fault)

    def _other_columns(self, above: list[Row], body: list[Row]) -> dict[int, str]:
        """The columns that describe the spectra, with their titles."""
        first, last = self.points[[0, -1]]
        upper = above[-1] if above and len(filled(above[-1])) > 1 else []
        upper_positions = self.notation.positions(upper)[0]
        upper_is_header = counts_columns(upper_positions[~np.isnan(upper_positions)])
        columns = sorted(set(range(self.width)) - set(self.points.tolist()))
        titles, unread = {}, []
        for column in self._without_other_series(columns):
            values = self.numbers(filled([cell_at(row, column) for row in body]))
            title = cell_at(self.header, column)
            if not title or (column < first and upper_is_header):
                title = cell_at(upper, column) or title
            numeric = len(values) > 0 and not np.isnan(values).any()
            if numeric and title and is_spoilt_position(title):
                unread.append(title)
            beside = column in (first - 1, last + 1) and is_spoilt_position(title)
            stray = (column > last and not title) or first < column < last
            if numeric and (stray or (beside and (values % 1).any())):
                cause = f"header '{title}' is not an axis value" if title else "header is blank"
                self.notes.append(f"left out column {column_name(column)}, whose {cause}.")
            elif title or (len(values) and not is_index(values)):
                titles[column] = title or f"column {column_name(column)}"
        if len(unread) > max(len(self.points), 9):
            raise BandwiseError(
                f"has headers that are not understood as axis values: {listed(unread, 3)}.",
                "Write the wavenumbers or wavelengths as plain numbers.",
            )
        return dict(zip(titles, unique_titles(list(titles.values())), strict=True))

    def _without_other_series(self, columns: list[int]) -> list[int]:
        """Some instruments add the raw signals, each as a series like `raw_800`, `raw_810`."""
        while len(columns) >= 10:
            titles = [cell_at(self.header, column) for column in columns]
            in_series = ~np.isnan(self.notation.positions(titles)[0])
            if in_series.sum() < max(10, len(self.points) / 2):
                break
            first, last = np.array(titles)[in_series][[0, -1]]
            count = counted(int(in_series.sum()), "column")
            self.notes.append(f"left out {count} of another signal, '{first}' to '{last}'.")
            columns = np.array(columns)[~in_series].tolist()
        return columns

    def _block(self, lines: list[_Line]) -> Block:
        def locate(row: int, point: int) -> tuple[str, str]:
            line, column = lines[row], int(self.points[point])
            where = f"row {line.number}, column {column_name(column)}"
            gaps_before = int(np.isnan(line.values[:point]).sum())
            cell = line.cells[len(self.others) + gaps_before]
            return f"{where} ('{self.header[column].strip()}')", cell

        titles = enumerate(self.others.values())
        # Stored in the order that Spectra will give them, which saves a copy.
        step = -1 if self.axis[0] > self.axis[-1] else 1
        block = Block(
            np.array([line.values[::step] for line in lines])[:, ::step],
            self.axis,
            *self.declared[:3],
            places=[f"row {line.number}" for line in lines],
            metadata={title: [line.cells[index] for line in lines] for index, title in titles},
            faults={row: line.fault for row, line in enumerate(lines) if line.fault},
            notes=self.notes,
        )
        self.notes = []
        block = completed_block(block, locate, self._earlier)
        self._earlier.append(probed(block.values))
        return block


def _width(header: Row, body: list[Row]) -> int:
    """The header's, with any columns beyond it that most rows fill."""
    width = len(header)
    for column in range(width, max(map(len, body), default=0)):
        if sum(bool(cell_at(row, column)) for row in body) > len(body) / 2:
            width = column + 1
    return width


def _without_strays(positions: np.ndarray) -> np.ndarray:
    """The axis' columns, without the few at its ends that a number such as a year heads."""
    points = np.flatnonzero(~np.isnan(positions))
    if len(points) < 20:
        return points
    axis = positions[points]
    steps = np.abs(np.diff(axis))
    reach = 10 * np.median(steps)
    breaks = np.flatnonzero(steps > reach)
    if not set(breaks) <= {0, 1, len(steps) - 2, len(steps) - 1}:
        return points  # an axis of separate ranges or bands
    first = max(breaks[breaks < 2], default=-1) + 1
    end = min(breaks[breaks >= 2], default=len(steps)) + 1
    # A header that was sorted as text has 10000 before 4000, where it still extends the axis.
    beyond = np.maximum(axis[first:end].min() - axis, axis - axis[first:end].max())
    kept = (beyond > 0) & (beyond <= reach)
    kept[first:end] = True
    return points[kept]


def _aligned(header: Row, body: list[Row], grid: Grid) -> Row:
    """The header with a cell for each column of the body."""
    widths = Counter(len(row) for row in body if row[-1].strip()).most_common(1)
    extra = widths[0][0] - len(header) if widths else 0
    if extra == -1 and header[0] == "#":  # NumPy's mark before a header
        return header[1:]
    if extra == 1:  # R gives the column of row names no header cell
        start = int(np.argmax(~np.isnan(grid.notation.positions(header)[0])))
        names = grid.notation.numbers([cell_at(row, 0) for row in body])
        under = grid.notation.numbers([cell_at(row, start) for row in body])
        whole = not (under % 1).any() and (start == 0 or is_index(names))
        if np.isnan(under).all() or whole:
            return ["", *header]
    if extra and grid.delimiter == " ":
        raise BandwiseError(
            f"has {len(header):,} cells in its header and {len(header) + extra:,} in its rows, "
            "probably because spaces separate the cells and are also used in names.",
            "Save it with tabs.",
        )
    return header
