"""A few columns of plain numbers beside the axis. Thousands of such files may lie in a folder."""

from itertools import chain, islice

import numpy as np

from bandwise import limits
from bandwise.io.tables.column_values import ColumnValues
from bandwise.io.tables.declarations import titles_an_axis
from bandwise.io.tables.grid import Grid, Row, filled, is_blank
from bandwise.io.tables.layout import HEAD_ROWS, LOWEST_SPECTRAL
from bandwise.io.tables.numbers import Notation

_MOST_COLUMNS, _FEWEST_POINTS = 16, 20


def plain_columns(grid: Grid) -> ColumnValues | None:
    """The values of a text whose layout is beyond doubt. Anything irregular gives None."""
    rows = grid.rows()
    above: list[Row] = []
    for row in rows:
        if len(row) > _MOST_COLUMNS or len(above) >= HEAD_ROWS:
            return None
        if row and not np.isnan(grid.notation.number(row[0])):
            break
        above.append(row)
    else:
        return None
    body = [row, *islice(rows, _FEWEST_POINTS - 1)]
    first = _matrix(body, grid.notation)
    if first is None or len(first) < _FEWEST_POINTS or not _is_clear(above, first, grid.notation):
        return None
    body += islice(rows, limits.POINTS)
    if len(body) > limits.POINTS:
        return None
    while is_blank(body[-1]):
        body.pop()
    values = _matrix(body, grid.notation)
    if values is None or not _is_axis(values[:, 0]):
        return None
    row_numbers = list(range(len(above) + 1, len(above) + 1 + len(body)))
    table = ColumnValues("", row_numbers, above=above)
    table.values = values
    return table


def _matrix(rows: list[Row], notation: Notation) -> np.ndarray | None:
    """The numbers, without the empty column that a delimiter at the end of each line makes."""
    width = len(rows[0])
    if set(map(len, rows)) != {width}:
        return None
    cells = list(chain.from_iterable(rows))
    if is_blank(cells[width - 1 :: width]):
        del cells[width - 1 :: width]
        width -= 1
    values = notation.plain("\n".join(cells), "\n")
    if values is None or len(values) != len(cells) or width < 2:
        return None
    return values.reshape(-1, width)


def _is_clear(above: list[Row], values: np.ndarray, notation: Notation) -> bool:
    """Whether the first column is the axis, and no title says that another may be."""
    titles = next((filled(row) for row in reversed(above) if not is_blank(row)), [])
    if not _is_axis(values[:, 0]) or not np.isnan(notation.numbers(titles)).all():
        return False
    if values.shape[1] == 2:
        return not any(map(titles_an_axis, titles[1:]))
    is_axis_title = list(map(titles_an_axis, titles))
    return is_axis_title == [True] + [False] * (values.shape[1] - 1)


def _is_axis(positions: np.ndarray) -> bool:
    steps = np.diff(positions)
    return bool(positions.min() >= LOWEST_SPECTRAL and ((steps > 0).all() or (steps < 0).all()))
