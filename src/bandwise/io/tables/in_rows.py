"""Tables with one spectrum per row, and the axis in the header."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import Block, NoSpectra
from bandwise.io.tables.cells import (
    bad_cell,
    completed_block,
    is_index,
    is_missing,
    is_spoilt_position,
    is_summary,
    unique_titles,
)
from bandwise.io.tables.declarations import declared_in, kind_in, titles_an_axis
from bandwise.io.tables.grid import (
    Grid,
    ParsedRow,
    Row,
    Run,
    cell_at,
    column_name,
    filled,
    is_comment,
)
from bandwise.io.tables.layout import Likeness, likeness
from bandwise.utils.wording import counted, listed

BLOCK_VALUES, BLOCK_ROWS = 4_000_000, 10_000
"""A table is read in blocks of about this size at most."""

_FEWEST_ROWS = 3
_ORANGE_ROLES = {"class", "meta", "ignore", "weight", "c", "m", "i"}


class _Line(NamedTuple):
    number: int
    cells: Row
    values: np.ndarray


def spectra_in_rows(grid: Grid, header_row: int) -> Iterator[Block]:
    head = list(islice(grid.rows(), header_row + 31))
    table = _Table(grid, head[:header_row], head[header_row], head[header_row + 1 :])
    numbered = enumerate(grid.rows(table.run), start=1)
    yield from table.blocks(islice(numbered, header_row + 1, None))


class _Table:
    """What each column holds, as the header and the first rows show it."""

    def __init__(self, grid: Grid, above: list[Row], header: Row, first: list[Row]) -> None:
        self.numbers = grid.notation.numbers
        least = len(filled(header)) / 2
        body = [row for row in first if len(filled(row)) > least]
        self.header = _aligned(header, body, grid)
        positions, words = grid.notation.positions(self.header)
        self.points = _without_strays(positions)
        self.axis = positions[self.points]
        beyond = range(len(self.header), max(map(len, body), default=0))
        used = [c for c in beyond if sum(bool(cell_at(row, c)) for row in body) > len(body) / 2]
        self.width = max([*used, len(self.header) - 1]) + 1
        start, end = int(self.points[0]), int(self.points[-1]) + 1
        unbroken = end - start == len(self.points) and body and grid.delimiter != " "
        self.run = Run(start, end - start, max(0, len(body[0]) - end)) if unbroken else None
        self.notes: list[str] = []
        if strays := np.setdiff1d(np.flatnonzero(~np.isnan(positions)), self.points).tolist():
            far = listed(self.header[column] for column in strays)
            self.notes.append(
                f"took column {far}, far from the axis, to be no part of the spectra."
            )
        self.others = self._other_columns(above, body)
        corner = self.header[0] if self.points[0] == 1 else ""
        titles = f"{words} {corner if titles_an_axis(corner) or kind_in(corner) else ''}"
        self.declared = declared_in(map(" ".join, above), titles, titles)

    def blocks(self, rows: Iterator[tuple[int, Row]]) -> Iterator[Block]:
        most = max(_FEWEST_ROWS, min(BLOCK_ROWS, BLOCK_VALUES // len(self.axis)))
        spectra = map(self._spectrum, self._spectrum_lines(rows))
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
        """Without repeated headers, units above the spectra, and notes and averages below."""
        doubtful: list[_Line] = []
        summaries: Counter[str] = Counter()
        started = False
        for number, row in rows:
            if isinstance(row, ParsedRow):
                line = _Line(number, row, row.values)
            elif any(map(str.strip, row)):
                line = _Line(number, row, self.numbers(self._spectral_cells(row)))
            else:
                continue
            if not isinstance(row, ParsedRow) and not self._has_values(line):
                doubtful += [line] * (not is_comment(row) and row != self.header)
            elif line.values[0] == self.axis[0] and np.array_equal(line.values, self.axis):
                continue
            elif word := self._summary_word(row):
                summaries[word] += 1
                doubtful.append(line)
            else:
                if doubtful:
                    yield from self._sifted(doubtful, partial(self._is_sample, started))
                doubtful, started = [], True
                yield line
        # "Average" is a class, and not a summary, if it comes more than once.
        yield from self._sifted(
            doubtful, lambda line: summaries[self._summary_word(line.cells)] > 1
        )

    def _sifted(self, lines: list[_Line], keep: Callable[[_Line], bool]) -> list[_Line]:
        if starts := [f"row {x.number}: {filled(x.cells)[0]}" for x in lines if not keep(x)]:
            rows = counted(len(starts), "row")
            self.notes.append(f"left out {rows} of notes or sums ({listed(starts, 3)}).")
        return list(filter(keep, lines))

    def _spectral_cells(self, row: Row) -> Row:
        first, last = self.points[0], self.points[-1]
        if last - first + 1 == len(self.points) and len(row) > last:
            return row[first : last + 1]
        return [cell_at(row, column) for column in self.points]

    def _has_values(self, line: _Line) -> bool:
        """Whether the line is a spectrum, if a broken one. A note may hold a few numbers."""
        if np.count_nonzero(~np.isnan(line.values)) > min(3, len(self.axis) // 2):
            return True
        return all(map(is_missing, self._spectral_cells(line.cells)))

    def _summary_word(self, row: Row) -> str:
        words = [cell for column in self.others if (cell := cell_at(row, column))]
        return words[0] if len(words) == 1 and is_summary(words[0]) else ""

    def _is_sample(self, after_spectra: bool, line: _Line) -> bool:
        """For a doubtful line above a spectrum: whether it stands for a sample, valued or not."""
        if word := self._summary_word(line.cells):
            return "total" not in word.casefold()
        if after_spectra or not np.isnan(line.values).all():
            return True
        blank = not filled(self._spectral_cells(line.cells))
        return blank and not set(filled(line.cells)) <= _ORANGE_ROLES

    def _spectrum(self, line: _Line) -> tuple[_Line, str]:
        """The line with only its describing cells, and its fault if it has one."""
        number, row, values = line
        fault = ""
        if (
            cell_at(row, 0) == self.header[0] != ""
            and likeness(values, values * 0) >= Likeness.SPECTRAL
        ):
            raise BandwiseError(
                f"row {number} starts a table on another axis. Keep each in a file of its own."
            )
        if len(row) > self.width and not np.isnan(self.numbers(filled(row[self.width :]))).all():
            fault = (
                f"row {number} has more numbers than the header has columns. Remove the extra "
                "cell, or put quotation marks around a name that holds the delimiter."
            )
        elif not isinstance(row, ParsedRow) and (gaps := np.isnan(values)).any():
            column = self.points[gaps.argmax()]
            where = f"row {number}, column {column_name(column)} ('{self.header[column].strip()}')"
            fault = bad_cell(where, cell_at(row, column))
        return line._replace(cells=[cell_at(row, column) for column in self.others]), fault

    def _other_columns(self, above: list[Row], body: list[Row]) -> dict[int, str]:
        """The columns that describe the spectra, with their titles."""
        titles = {}
        first, last = self.points[[0, -1]]
        for column in sorted(set(range(self.width)) - set(self.points.tolist())):
            values = self.numbers(filled([cell_at(row, column) for row in body]))
            title = cell_at(self.header, column)
            if not title and column < first and above and len(filled(above[-1])) > 1:
                title = cell_at(above[-1], column)
            numeric = len(values) > 0 and not np.isnan(values).any()
            beside = column in (first - 1, last + 1) and is_spoilt_position(title)
            stray = (column > last and not title) or first < column < last
            if numeric and (stray or (beside and (values % 1).any())):
                cause = f"header '{title}' is no axis value" if title else "header is blank"
                self.notes.append(f"left out column {column_name(column)}, whose {cause}.")
            elif title or (len(values) and not is_index(values)):
                titles[column] = title or f"column {column_name(column)}"
        return dict(zip(titles, unique_titles(list(titles.values())), strict=True))

    def _block(self, batch: list[tuple[_Line, str]]) -> Block:
        lines, faults = zip(*batch, strict=True)
        described = zip(*(line.cells for line in lines), strict=True)
        notes, self.notes = self.notes, []
        block = Block(
            np.array([line.values for line in lines]),
            self.axis,
            *self.declared[:3],
            places=[f"row {line.number}" for line in lines],
            metadata=dict(zip(self.others.values(), map(list, described), strict=True)),
            faults={index: fault for index, fault in enumerate(faults) if fault},
            notes=notes,
        )
        return completed_block(block)


def _without_strays(positions: np.ndarray) -> np.ndarray:
    """The axis' columns, without the few at its ends that a number such as a year heads."""
    points = np.flatnonzero(~np.isnan(positions))
    steps = np.diff(positions[points])
    if len(points) < 20:
        return points
    breaks = np.flatnonzero(np.abs(steps) > 10 * np.abs(np.median(steps)))
    if not set(breaks) <= {0, 1, len(steps) - 2, len(steps) - 1}:
        return points  # an axis of separate ranges or bands
    first = max(breaks[breaks < 2], default=-1) + 1
    return points[first : min(breaks[breaks >= 2], default=len(steps)) + 1]


def _aligned(header: Row, body: list[Row], grid: Grid) -> Row:
    """The header with a cell for each column of the body."""
    widths = Counter(len(row) for row in body if row[-1].strip()).most_common(1)
    extra = widths[0][0] - len(header) if widths else 0
    if extra == -1 and header[0] == "#":  # NumPy's mark before a header
        return header[1:]
    if extra == 1:  # R gives the column of row names no header cell
        start = int(np.argmax(~np.isnan(grid.notation.positions(header)[0])))
        names, under = (grid.notation.numbers([cell_at(r, c) for r in body]) for c in (0, start))
        whole = not (under % 1).any() and (start == 0 or is_index(names))
        if np.isnan(under).all() or whole:
            return ["", *header]
    if extra and grid.delimiter == " ":
        raise BandwiseError(
            f"has {len(header):,} cells in its header and {len(header) + extra:,} in its rows, "
            "probably because spaces both separate cells and stand in names. Save it with tabs."
        )
    return header
