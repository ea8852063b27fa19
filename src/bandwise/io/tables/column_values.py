"""The numbers of a table whose axis runs down a column, apart from the rows around them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError, Option
from bandwise.io.block import damaged
from bandwise.io.tables.cells import bad_cell, is_missing, is_spoilt_position
from bandwise.io.tables.declarations import titles_an_axis
from bandwise.io.tables.grid import Grid, Row, cell_at, column_name, filled, is_comment
from bandwise.io.tables.layout import HEAD_ROWS, number_beside
from bandwise.io.tables.numbers import KnownNumbers


@dataclass
class ColumnValues:
    """One pass down the axis, with the rows above and below it."""

    values: np.ndarray = field(init=False)
    """A line for each point and a column for each of the grid's, with NaN where no number is."""
    words: str
    """Those around the axis values, as in `1100 nm`."""
    row_numbers: list[int] = field(default_factory=list)
    not_numbers: dict[tuple[int, int], str] = field(default_factory=dict)
    above: list[Row] = field(default_factory=list)
    below: list[Row] = field(default_factory=list)

    @cached_property
    def in_use(self) -> np.ndarray:
        """For each column. Some instruments export all that they know of, with zeros if unused."""
        return np.asarray(((self.values > 0) | (self.values < 0)).any(axis=0))


class _AxisColumn(NamedTuple):
    """For each row: the cell in the axis' column, its position, and the number beside it."""

    cells: list[str]
    positions: np.ndarray
    beside: np.ndarray
    words: str


def column_values(grid: Grid, axis_column: int) -> list[ColumnValues]:
    """The values for each time that the table goes over its axis."""
    most_rows = limits.POINTS + HEAD_ROWS
    axis = _axis_column(grid, axis_column, most_rows + 1)
    if len(axis.cells) > most_rows:
        if len(_ends_of_passes(axis)) == 1:
            raise BandwiseError(
                f"has too many rows: the limit is {limits.POINTS:,} points in a spectrum.",
                "Export a narrower range or fewer points.",
            )
        axis = _axis_column(grid, axis_column, None)
    rows = grid.rows()
    tables = []
    for start, end in pairwise([0, *_ends_of_passes(axis)]):
        own = _AxisColumn(
            axis.cells[start:end], axis.positions[start:end], axis.beside[start:end], axis.words
        )
        tables.append(_one_pass(islice(rows, end - start), start, own, grid, axis_column))
    _check_commas(grid, tables[0])
    return tables


def _axis_column(grid: Grid, column: int, most_rows: int | None) -> _AxisColumn:
    cells, beside = [], []
    for row in islice(grid.rows(), most_rows):
        is_pixel = _is_unplaced_pixel(row, column)
        cells.append("" if is_pixel else cell_at(row, column))
        beside.append(np.nan if is_pixel else number_beside(row, column, grid.notation))
    positions, words = grid.notation.positions(cells)
    return _AxisColumn(cells, positions, np.array(beside), words)


def _is_unplaced_pixel(row: Row, axis_column: int) -> bool:
    """A detector's outer pixels are exported with their numbers, but without a position."""
    cell = cell_at(row, axis_column)
    return axis_column > 0 and (not cell or is_missing(cell)) and cell_at(row, 0).isdecimal()


def _ends_of_passes(axis: _AxisColumn) -> list[int]:
    """The index after each pass. A pass ends where the axis jumps back over half of its range."""
    placed = ~np.isnan(axis.positions)
    has_neighbour = np.r_[False, placed[:-1]] | np.r_[placed[1:], False]
    rows = np.flatnonzero(placed & has_neighbour)
    one_pass = [len(axis.cells)]
    if len(rows) < 10:
        return one_pass
    positions = axis.positions[rows]
    steps = np.diff(positions)
    backwards = -steps * np.sign(np.median(steps))
    starts = np.flatnonzero(backwards > np.ptp(positions) / 2) + 1
    passes = np.split(positions, starts)
    overlap = sum(map(np.ptp, passes)) > 1.4 * np.ptp(positions)
    if not overlap or min(map(len, passes)) < 5:
        return one_pass
    return [*(rows[starts - 1] + 1).tolist(), len(axis.cells)]


def _one_pass(
    rows: Iterable[Row], offset: int, axis: _AxisColumn, grid: Grid, axis_column: int
) -> ColumnValues:
    first, last = _extent(axis.cells, axis.positions, axis.beside)
    table = ColumnValues(axis.words)
    lines = []
    for index, row in enumerate(rows):
        if not first <= index <= last:
            if not _is_unplaced_pixel(row, axis_column):
                (table.above if index < first else table.below).append(row)
        elif not np.isnan(axis.positions[index]):
            lines.append(_numbers(row, grid, table))
            table.row_numbers.append(offset + index + 1)
        elif filled(row) and not is_comment(row) and row not in table.above[-3:]:
            where = f"row {offset + index + 1}, column {column_name(axis_column)}"
            raise bad_cell(where, cell_at(row, axis_column))
    width = max(map(len, lines))
    limits.check_size(width, len(lines))
    table.values = np.full((len(lines), width), np.nan)
    for target, line in zip(table.values, lines, strict=True):
        target[: len(line)] = line
    positions = axis.positions[np.array(table.row_numbers) - offset - 1]
    table.values[:, axis_column] = positions
    if len(np.unique(positions)) < 0.6 * len(positions):
        _check_commas(grid, table)
        raise BandwiseError(
            "has its axis values several times, and no names that separate the spectra.",
            "If a column names the samples, give {}. Otherwise give each spectrum its own column.",
            Option("layout", "long"),
        )
    return table


def _extent(cells: list[str], positions: np.ndarray, beside: np.ndarray) -> tuple[int, int]:
    """The first and last rows of the data, with any at its ends that lack one of their numbers."""
    used = np.flatnonzero([bool(cell) for cell in cells] | ~np.isnan(beside))
    x, y = positions[used], beside[used]
    whole = ~np.isnan(x + y)
    runs = np.flatnonzero(whole[:-1] & whole[1:])
    if not len(runs):
        raise damaged("no two neighbouring rows hold an axis value and a measurement")
    first, last = runs[0], runs[-1] + 1
    if (x[first], y[first]) == (0, 1) and x[first + 1] > 20:  # pandas' header for unnamed columns
        first += 1
    reach_x = 3 * np.abs(np.diff(x[whole][1:])).max(initial=0)
    reach_y = 3 * np.abs(np.diff(y[whole][1:])).max(initial=0)

    def continues(row: int, edge: int) -> bool:
        if np.isnan(x[row]):
            cell = cells[used[row]]
            spoilt = is_spoilt_position(cell) and not titles_an_axis(cell)
            return bool(spoilt and abs(y[row] - y[edge]) <= reach_y and (cell or y[row] % 1))
        return bool(abs(x[row] - x[edge]) <= reach_x or np.isnan(x[edge]))

    while first > 0 and continues(first - 1, first):
        first -= 1
    while last + 1 < len(used) and (
        continues(last + 1, last)
        or whole[last + 1 : last + 3].any()
        or (last + 2 == len(used) and not np.isnan(x[-1]))  # cut off in the middle of a line
    ):
        last += 1
    return used[first], used[last]


def _numbers(row: Row, grid: Grid, table: ColumnValues) -> np.ndarray:
    end = len(row)
    if isinstance(row, KnownNumbers):
        values = row.numbers
    else:
        while not row[end - 1].strip():
            end -= 1
        values = np.empty(end)
        values[0] = grid.notation.number(row[0])
        values[1:] = grid.notation.numbers(row[1:end])
    for column in np.flatnonzero(np.isnan(values)).tolist():
        if cell := row[column].strip():
            table.not_numbers[len(table.row_numbers), column] = cell
    return values


def _check_commas(grid: Grid, table: ColumnValues) -> None:
    """`4000,5,0,123` is two numbers to some programs, and four to all others."""
    width = table.values.shape[1]
    titled = max((len(filled(row)) for row in table.above[-1:]), default=0)
    if grid.delimiter != "," or width < 3 or titled >= width:
        return
    first = table.row_numbers[0] - 1
    cells = [cell.strip() for row in islice(grid.rows(), first, first + 200) for cell in row]
    if not any("." in cell for cell in cells) and (
        width <= 4 or any(re.fullmatch(r"0\d+", cell) for cell in cells)
    ):
        raise BandwiseError(
            "seems to use commas both between cells and as decimal marks.",
            "Export it with semicolons or tabs between cells, or with decimal points.",
        )
