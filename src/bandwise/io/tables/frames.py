"""A DataFrame as the table that it would be saved as, with its numbers kept as numbers."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_integer_dtype

from bandwise import limits
from bandwise.io.block import Block
from bandwise.io.tables.declarations import titles_an_axis, unit_in
from bandwise.io.tables.grid import CodedColumn, Grid, Row, Run
from bandwise.io.tables.layout import Likeness, find_axis, head_of, likeness
from bandwise.io.tables.numbers import KnownNumbers, Notation
from bandwise.io.tables.table import read_table
from bandwise.spectra.spectra import cell_text

_UNTITLED = re.compile(r"Unnamed: \d+(_level_\d+)?")
"""What pandas calls a column whose header was blank."""
_EXACT_INTEGERS = 2**53


def read_frame(data: pd.DataFrame | pd.Series, layout: str | None) -> Iterator[Block]:
    """The spectra of a frame, which run as `layout` says, or else as its axis shows."""
    frame = _as_frame(data)
    limits.check_bytes(8 * frame.size, "in memory")
    with_index = not _counts_rows(frame.index) or _index_is_axis(frame, layout)
    axis_titles = {"rows": frame.columns.names[-1], "columns": frame.index.names[-1]}
    for block in read_table(frame_grid(frame, with_index), layout):
        block.unit = block.unit or unit_in(cell_text(axis_titles.get(block.layout)))
        yield block


def label_grid(data: pd.DataFrame | pd.Series) -> Grid:
    """For a sheet of names and labels. A Series has the names in its index."""
    if isinstance(data, pd.Series):
        return frame_grid(data.to_frame(data.name or "label").rename_axis("name"), with_index=True)
    return frame_grid(data, with_index=not _counts_rows(data.index))


def frame_grid(frame: pd.DataFrame, with_index: bool) -> Grid:
    """The titles in the first row, and the index in the first columns if it is wanted."""
    table = _Table(frame, with_index)
    return Grid(table.rows, table.notation, coded_columns=table.coded_columns)


def _as_frame(data: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """A Series is one spectrum, one row of a table, or the values of a table in long format."""
    if isinstance(data, pd.DataFrame):
        return data
    if data.index.nlevels > 1:
        return data.to_frame(data.name or "value")
    on_axis = _holds_numbers(data.index.dtype) and len(data) and data.index.min() > 1
    return data.to_frame("" if data.name is None else data.name) if on_axis else data.to_frame().T


def _holds_numbers(dtype: Any) -> bool:
    return is_float_dtype(dtype) or is_integer_dtype(dtype)


def _counts_rows(index: pd.Index) -> bool:
    """Whether it may be the numbers that pandas gave. After a filter they are in any order."""
    return index.name is None and is_integer_dtype(index.dtype)


def _index_is_axis(frame: pd.DataFrame, layout: str | None) -> bool:
    """For an untitled index of whole numbers, such as 1100, 1102 and so on."""
    if frame.empty or not all(map(_holds_numbers, set(frame.dtypes))):
        return False
    top = frame.head(100)
    index, first = (each.to_numpy(float, na_value=np.nan) for each in (top.index, top.iloc[:, 0]))
    if index.min() < 10 or likeness(index, first) < Likeness.SPECTRAL:
        return False
    has_own_axis = likeness(first, index) == Likeness.EVEN_SPECTRAL
    if has_own_axis or any(titles_an_axis(str(title)) for title in frame.columns[:4]):
        return False
    grid = frame_grid(top, with_index=True)
    positions = grid.notation.positions(next(grid.rows())[1:])[0]
    positions = positions[~np.isnan(positions)]
    numbers_samples = (np.diff(positions) == 1).all() and len(positions) < len(frame)
    if likeness(positions, 0 * positions) == Likeness.EVEN_SPECTRAL and not numbers_samples:
        return layout == "columns"
    axis = find_axis(head_of(grid), grid.notation, layout)
    return axis is not None and not axis.in_header


class _Table:
    """The number in each cell of a frame, and the text of those that hold something else."""

    def __init__(self, frame: pd.DataFrame, with_index: bool) -> None:
        n_levels = frame.index.nlevels if with_index else 0
        self.header = _header(frame, n_levels)
        self.numbers = np.empty((len(frame), n_levels + frame.shape[1]))
        dtypes = list(frame.dtypes)
        numeric_dtypes = set(filter(_holds_numbers, set(dtypes)))
        numeric = np.array([dtype in numeric_dtypes for dtype in dtypes], dtype=bool)
        for start, end in _stretches(numeric):
            values = frame.iloc[:, start:end].to_numpy(float, na_value=np.nan)
            self.numbers[:, n_levels + start : n_levels + end] = values
        levels = [frame.index.get_level_values(level) for level in range(n_levels)]
        others = dict(enumerate(levels))
        for column, dtype in enumerate(dtypes):
            whole = dtype.kind in "iu"
            if not numeric[column] or (whole and self._has_long_numbers(n_levels + column)):
                others[n_levels + column] = frame.iloc[:, column]
        dtypes = [*(level.dtype for level in levels), *dtypes]
        self.single_precision = [dtype.type is np.float32 for dtype in dtypes]
        self.texts = {column: self._texts(column, cells) for column, cells in others.items()}
        typed = (cell for texts, _ in list(self.texts.values())[:50] for cell in texts[:200])
        self.notation = Notation("", True) if Notation.of(typed).decimal_comma else Notation(",")
        for column, (texts, codes) in self.texts.items():
            is_text = codes >= 0
            self.numbers[is_text, column] = self.notation.numbers(texts)[codes[is_text]]
        self.infinite: dict[tuple[int, int], str] = {}
        if np.isinf(self.numbers).any():
            for row, column in np.argwhere(np.isinf(self.numbers)).tolist():
                self.infinite[row, column] = str(self.numbers[row, column])
                self.numbers[row, column] = np.nan

    def rows(self, run: Run | None = None) -> Iterator[Row]:
        yield from self.header
        columns = range(self.numbers.shape[1])
        for row, numbers in enumerate(self.numbers):
            yield KnownNumbers(numbers, partial(self.cell, row), columns)

    def coded_columns(self, start: int) -> Iterator[CodedColumn]:
        first = max(start - len(self.header), 0)
        for column in range(self.numbers.shape[1]):
            numbers = self.numbers[first:, column]
            codes = pd.factorize(numbers, use_na_sentinel=False)[0]
            if column in self.texts:
                text_codes = self.texts[column].codes[first:]
                codes = pd.factorize(np.where(text_codes < 0, -1 - codes, text_codes))[0]
            # Codes count up in the order of the rows.
            rows = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
            cells = KnownNumbers(numbers[rows], partial(self.cell, column=column), first + rows)
            yield CodedColumn(cells, codes)

    def cell(self, row: int, column: int) -> str:
        if (texts := self.texts.get(column)) and (code := texts.codes[row]) >= 0:
            return texts.cells[code]
        number = self.numbers.item(row, column)
        if number != number:
            return self.infinite.get((row, column), "")
        return cell_text(np.float32(number) if self.single_precision[column] else number)

    def _has_long_numbers(self, column: int) -> bool:
        """A float would lose the last digits of such an id."""
        return bool((np.abs(self.numbers[:, column]) >= _EXACT_INTEGERS).any())

    def _texts(self, column: int, cells: pd.Series | pd.Index) -> CodedColumn:
        """Store the column's floats, and return its other cells. A float or a gap has code -1."""
        self.numbers[:, column] = np.nan
        if is_float_dtype(cells.dtype):
            self.numbers[:, column] = cells.to_numpy(float, na_value=np.nan)
            return CodedColumn([], np.full(len(cells), -1))
        if cells.dtype != object:
            codes, distinct = pd.factorize(cells)
            texts = distinct.astype(str) if cells.dtype.kind == "M" else distinct
            return CodedColumn([cell_text(text).strip() for text in texts], codes)
        items = cells.to_numpy()
        is_float = np.array([isinstance(item, float | np.floating) for item in items], dtype=bool)
        self.numbers[is_float, column] = items[is_float]
        is_text = ~is_float & pd.notna(items)
        typed = np.array([cell_text(item).strip() for item in items[is_text]], dtype=object)
        codes = np.full(len(items), -1)
        codes[is_text], distinct = pd.factorize(typed)
        return CodedColumn(distinct.tolist(), codes)


def _stretches(mask: np.ndarray) -> list[list[int]]:
    """The start and the end of each run of true values."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()


def _header(frame: pd.DataFrame, n_levels: int) -> list[list[str]]:
    """A row for each level of the columns. The last has the titles of the index too."""
    columns = frame.columns
    index_titles = [_title(name) for name in frame.index.names[:n_levels]]
    names_spectra = n_levels == 1 and all(map(titles_an_axis, filter(None, index_titles)))
    rows = []
    for level, name in enumerate(columns.names):
        corner = index_titles if level == columns.nlevels - 1 else [""] * n_levels
        if names_spectra and name is not None and columns.nlevels > 1:
            corner = [_title(name)]
        rows.append([*corner, *map(_title, columns.get_level_values(level).tolist())])
    return rows


def _title(name: object) -> str:
    text = cell_text(name)
    return "" if _UNTITLED.fullmatch(text) else text
