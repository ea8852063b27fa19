"""The numbers of a table whose axis runs down a column, apart from the rows around them."""

import re
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.io.block import damaged
from bandwise.io.tables.cells import bad_cell, is_spoilt_position
from bandwise.io.tables.declarations import titles_an_axis
from bandwise.io.tables.grid import Grid, Row, cell_at, column_name, filled, is_comment
from bandwise.io.tables.layout import HEAD_ROWS, number_beside


@dataclass
class ColumnValues:
    values: np.ndarray = field(init=False)
    """A line for each point and a column for each of the grid's, with NaN where no number is."""
    words: str
    """Those around the axis values, as in `1100 nm`."""
    row_numbers: list[int] = field(default_factory=list)
    not_numbers: dict[tuple[int, int], str] = field(default_factory=dict)
    above: list[Row] = field(default_factory=list)
    below: list[Row] = field(default_factory=list)


def column_values(grid: Grid, axis_column: int) -> ColumnValues:
    rows = islice(grid.rows(), limits.POINTS + HEAD_ROWS + 1)
    pairs = [(cell_at(r, axis_column), number_beside(r, axis_column, grid.notation)) for r in rows]
    cells, beside = map(list, zip(*pairs, strict=True))
    if len(cells) > limits.POINTS + HEAD_ROWS:
        raise BandwiseError(
            f"has too many rows: the limit is {limits.POINTS:,} points in a spectrum. Export a "
            "narrower range or a coarser axis."
        )
    positions, words = grid.notation.positions(cells)
    first, last = _extent(cells, positions, np.array(beside))
    table, lines = ColumnValues(words), list[np.ndarray]()
    for index, row in enumerate(grid.rows()):
        if not first <= index <= last:
            (table.above if index < first else table.below).append(row)
        elif not np.isnan(positions[index]):
            lines.append(_numbers(row, grid, table))
            table.row_numbers.append(index + 1)
        elif filled(row) and not is_comment(row) and row not in table.above[-3:]:
            where = f"row {index + 1}, column {column_name(axis_column)}"
            raise BandwiseError(bad_cell(where, cells[index]))
    limits.check_size(width := max(map(len, lines)), len(lines), "it")
    table.values = np.full((len(lines), width), np.nan)
    for target, line in zip(table.values, lines, strict=True):
        target[: len(line)] = line
    table.values[:, axis_column] = axis = positions[np.array(table.row_numbers) - 1]
    _check_commas(grid, table, first)
    if len(np.unique(axis)) < 0.6 * len(axis):
        raise BandwiseError(
            "goes over its axis several times, as if spectra followed one another down the rows. "
            "Give each spectrum its own column, row or file."
        )
    return table


def _extent(cells: list[str], positions: np.ndarray, beside: np.ndarray) -> tuple[int, int]:
    """The first and last rows of the data, with any at its ends that lack one of their numbers."""
    used = np.flatnonzero([bool(cell) for cell in cells] | ~np.isnan(beside))
    x, y = positions[used], beside[used]
    whole = ~np.isnan(x + y)
    runs = np.flatnonzero(whole[:-1] & whole[1:])
    if not len(runs):
        raise damaged("no two rows in succession hold an axis value and a measurement")
    first, last = runs[0], runs[-1] + 1
    if (x[first], y[first]) == (0, 1) and x[first + 1] > 20:  # pandas' header for unnamed columns
        first += 1
    reach_x, reach_y = (3 * np.abs(np.diff(v[whole][1:])).max(initial=0) for v in (x, y))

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
    while not row[end - 1].strip():
        end -= 1
    values = np.append(grid.notation.number(row[0]), grid.notation.numbers(row[1:end]))
    for column in np.flatnonzero(np.isnan(values)).tolist():
        if cell := row[column].strip():
            table.not_numbers[len(table.row_numbers), column] = cell
    return values


def _check_commas(grid: Grid, table: ColumnValues, first: int) -> None:
    """`4000,5,0,123` is two numbers to some programs, and four to all others."""
    width = table.values.shape[1]
    titled = max((len(filled(row)) for row in table.above[-1:]), default=0)
    if grid.delimiter != "," or width < 3 or titled >= width:
        return
    cells = [cell.strip() for row in islice(grid.rows(), first, first + 200) for cell in row]
    if not any("." in cell for cell in cells) and (
        width <= 4 or any(re.fullmatch(r"0\d+", cell) for cell in cells)
    ):
        raise BandwiseError(
            "seems to use commas both between cells and as decimal marks. Export it with "
            "semicolons or tabs between cells, or with decimal points."
        )
