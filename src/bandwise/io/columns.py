"""Tables with the axis down a column and one spectrum per column: most instruments' exports."""

import re
from itertools import pairwise

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import Block, damaged
from bandwise.io.cells import bad_cell, headed, is_summary, stated_in_columns
from bandwise.io.declarations import Declared, declared_in, kind_in, titles_an_axis
from bandwise.io.grid import Grid, Row, cell_at, column_name, filled, is_comment
from bandwise.io.layout import Likeness, likeness
from bandwise.limits import check_size
from bandwise.spectra import KINDS
from bandwise.wording import listed


def spectra_in_columns(grid: Grid, axis_column: int) -> list[Block]:
    table = _Table(grid, axis_column)
    starts = [axis_column, *table.further_axes(), table.values.shape[1]]
    blocks = [table.block(start, end) for start, end in pairwise(starts)]
    if sum(len(block.values) for block in blocks) == 1:
        blocks[0].places, blocks[0].metadata = None, {}
    return blocks


def declared_around(above: list[str], below: list[str], title: str, n_points: int) -> Declared:
    """What the lines around a column of values say of it. `title` is that of both its axes."""
    declared = declared_in([*above, *below], title, title)
    if declared.n_points and n_points < declared.n_points:
        raise damaged(f"it has {n_points:,} of the {declared.n_points:,} points that it states")
    return declared


def title_line(above: list[str]) -> str:
    """The line above a two-column table, if it heads the columns and is not a free remark."""
    line = next((line for line in reversed(above) if line.strip(",;|\t\r ")), "")
    cells = filled(re.split(r"[,;|\t]", line))
    return " ".join(cells) if titles_an_axis(line) or len(cells) == 2 else ""


class _Table:
    def __init__(self, grid: Grid, axis_column: int) -> None:
        self.axis_column, self.notes = axis_column, list[str]()
        leading = [row[: axis_column + 9] for row in grid.rows()]
        positions, self.words = grid.notation.positions([cell_at(r, axis_column) for r in leading])
        first, last = self._extent(grid, leading, positions)
        self.above: list[Row] = []
        self.below: list[Row] = []
        self.row_numbers: list[int] = []
        self.bad: dict[tuple[int, int], str] = {}
        lines = []
        for index, row in enumerate(grid.rows()):
            if not first <= index <= last:
                (self.above if index < first else self.below).append(row)
            elif not np.isnan(positions[index]):
                lines.append(self._numbers(grid, row, len(lines)))
                self.row_numbers.append(index + 1)
                check_size(len(row), len(lines), "it")
            elif filled(row) and not is_comment(row) and row not in self.above[-3:]:
                where = f"row {index + 1}, column {column_name(axis_column)}"
                raise BandwiseError(bad_cell(where, cell_at(row, axis_column)))
        check_size(width := max(map(len, lines)), len(lines), "it")
        self.values = np.full((len(lines), width), np.nan)
        for target, line in zip(self.values, lines, strict=True):
            target[: len(line)] = line
        self.values[:, axis_column] = positions[np.array(self.row_numbers) - 1]
        self._check_shape(grid, leading[first : last + 1])

    def _extent(self, grid: Grid, rows: list[Row], positions: np.ndarray) -> tuple[int, int]:
        """The first and last rows of the data, with those at either end that lack a value."""
        used = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
        placed = ~np.isnan(positions[used])
        number, after = grid.notation.number, self.axis_column + 1
        valued = np.array([any(v == v for v in map(number, rows[i][after:])) for i in used])
        full = placed & valued
        runs = np.flatnonzero(full[:-1] & full[1:])
        if not len(runs):
            raise damaged("no two rows in succession hold an axis value and a measurement")
        first, last = runs[0], runs[-1] + 1
        while first > 0 and placed[first - 1] and len(rows[used[first - 1]]) > after:
            first -= 1
        while last + 1 < len(used) and (placed[last + 1] or full[last + 2 : last + 3].any()):
            last += 1
        cells = filled(rows[used[first]])
        if cells == [str(count) for count in range(len(cells))] and positions[used[first + 1]] > 20:
            first += 1  # pandas' header for columns without names
        return used[first], used[last]

    def _numbers(self, grid: Grid, row: Row, line: int) -> np.ndarray:
        start, end = self.axis_column + 1, len(row)
        while end > start and not row[end - 1].strip():
            end -= 1
        values = np.r_[np.full(start, np.nan), grid.notation.numbers(row[start:end])]
        for column in np.flatnonzero(np.isnan(values[start:])) + start:
            if cell := row[column].strip():
                self.bad[line, column] = cell
        return values

    def _check_shape(self, grid: Grid, rows: list[Row]) -> None:
        axis, rest = self.values[:, self.axis_column], self.values[:, self.axis_column + 1 :]
        titled = max((len(filled(row)) for row in self.above[-1:]), default=0)
        if grid.delimiter == "," and titled < self.values.shape[1] > 2:
            whole = not any("." in cell for row in rows for cell in row)
            if whole and (
                any(re.fullmatch(r"0\d+", cell) for row in rows for cell in row)
                or (rest.shape[1] <= 3 and not (rest % 1 > 0).any())
            ):
                raise BandwiseError(
                    "seems to use commas both between cells and as decimal marks. Export it with "
                    "semicolons or tabs between cells, or with decimal points."
                )
        if len(np.unique(axis)) < 0.6 * len(axis):
            raise BandwiseError(
                "goes over its axis several times, as if spectra followed one another down the "
                "rows. Give each spectrum its own column, row or file."
            )

    def further_axes(self) -> list[int]:
        """Cary and Origin repeat the axis before each spectrum."""
        axes = []
        for column in range(self.axis_column + 2, self.values.shape[1] - 1):
            if np.isnan(top := self.values[:50, column : column + 2]).all(axis=0).any():
                continue
            first, top = self.values[: len(top), self.axis_column], top[~np.isnan(top).any(axis=1)]
            if np.array_equal(self.values[:50, column], first) or (
                len(top) > 9
                and top.max() >= 100
                and np.ptp(top[:, 0]) > 0.1 * np.ptp(first)
                and likeness(*top.T) == Likeness.EVEN_SPECTRAL
                and np.abs(np.diff(top[:, 0], 2)).max() < 0.01 * abs(top[1, 0] - top[0, 0])
                and likeness(*top.T[::-1]) < Likeness.EVEN
            ):
                axes.append(column)
        return axes

    def block(self, start: int, end: int) -> Block:
        """The spectra between the axis in column `start` and the next."""
        lines = np.flatnonzero(~np.isnan(self.values[:, start]))
        if start == self.axis_column and end < self.values.shape[1]:
            lines = lines[~np.isnan(self.values[lines, start + 1 : end]).all(axis=1)]
        columns = [c for c in range(start + 1, end) if not np.isnan(self.values[lines, c]).all()]
        headers = self._headers(start, columns)
        columns = self._spectra_among(columns, headers, lines)
        value_titles = {
            cell_at(row, c) for row in headers for c in columns if self._titles(row, columns)
        }
        above, below = ([" ".join(row) for row in rows] for rows in (self.above, self.below))
        title = " ".join([self.words, *(cell_at(row, start) for row in headers), *value_titles])
        if len(columns) == 1 and end - start == 2 and start == self.axis_column == 0:
            title = f"{self.words} {title_line([';'.join(row) for row in self.above])} {title}"
        values = self.values[np.ix_(lines, columns)].T.copy()
        block = Block(
            values,
            self.values[lines, start],
            *declared_around(above, below, title, len(lines))[:3],
            places=[f"column {column + 1}" for column in columns],
            metadata=self._metadata(headers, start, columns),
            notes=self.notes,
        )
        self.notes = []
        for index in np.flatnonzero(np.isnan(values).any(axis=1)):
            line, column = lines[np.isnan(values[index]).argmax()], columns[index]
            name = "".join(f" ('{cell_at(row, column)}')" for row in headers[:1])
            where = f"row {self.row_numbers[line]}, column {column_name(column)}{name}"
            block.faults[int(index)] = bad_cell(where, self.bad.get((line, column), ""))
        return stated_in_columns(block)

    def _headers(self, start: int, columns: list[int]) -> list[Row]:
        """The rows next to the data, above or below, that say something of most spectra."""
        if len(columns) == 1 and self.values.shape[1] == start + 2 == self.axis_column + 2:
            last = [row for row in self.above if filled(row)][-1:]
            return [
                row for row in last if cell_at(row, start + 1) and len(filled(row)) <= start + 2
            ]
        sides = []
        for rows in (reversed(self.above), self.below):
            side: list[Row] = []
            for row in filter(filled, rows):
                if len(row) == len(columns) == self.values.shape[1] - 1 and row[-1].strip():
                    row = ["", *row]
                said = sum(bool(cell_at(row, column)) for column in columns)
                paired = len(columns) == 1 and cell_at(row, start) and len(filled(row)) > 1
                if (said <= len(columns) / 2 and not paired) or is_summary(cell_at(row, start)):
                    break
                side.append(row)
            sides.append(side)
        return [*reversed(sides[0]), *(sides[1] if len(columns) > 1 else [])]

    @staticmethod
    def _titles(row: Row, columns: list[int]) -> bool:
        """Whether the row names the quantity of every column, rather than samples."""
        kinds = {kind_in(cell_at(row, column)) for column in columns}
        return len(kinds) == 1 and None not in kinds

    def _spectra_among(
        self, columns: list[int], headers: list[Row], lines: np.ndarray
    ) -> list[int]:
        """Leave out side remarks, columns without a header, averages and raw signals."""
        titles = {c: next(filter(None, (cell_at(row, c) for row in headers)), "") for c in columns}
        kinds = {c: kind_in(titles[c]) for c in columns}
        best = min(filter(None, kinds.values()), key=KINDS.index, default=None)
        causes: dict[str, list[int]] = {}
        for column in columns:
            if headers and not titles[column] and any(titles.values()):
                causes.setdefault("whose header is blank", []).append(column)
            elif len(columns) > 2 and is_summary(titles[column]):
                causes.setdefault("which sums up the others", []).append(column)
            elif all(kinds.values()) and kinds[column] != best:
                causes.setdefault(f"which is not the {best}", []).append(column)
            elif (
                not titles[column]
                and column > columns[0]
                and np.isnan(self.values[lines, column]).mean() > 0.9
            ):
                causes.setdefault("which is nearly empty", []).append(column)
        for cause, dropped in causes.items():
            names = listed(titles[column] or column_name(column) for column in dropped)
            self.notes.append(f"left out column {names}, {cause}.")
        return sorted(set(columns).difference(*causes.values()))

    def _metadata(self, headers: list[Row], start: int, columns: list[int]) -> dict[str, list[str]]:
        titles, cells = [], []
        for row in headers:
            title, said = cell_at(row, start), [cell_at(row, column) for column in columns]
            if len(columns) == 1 and not said[0]:
                title, said = "", [title]
            if not (self._titles(row, columns) and len(set(said)) == 1 and title != "kind"):
                titles.append("name" if not title or titles_an_axis(title) else title)
                cells.append(said)
        return dict(zip(headed(titles), cells, strict=True))
