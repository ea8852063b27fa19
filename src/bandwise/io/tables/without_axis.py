"""Tables of values alone, whose direction the user has stated."""

from typing import NamedTuple

import numpy as np

from bandwise import limits
from bandwise.io.block import Block, NoSpectra
from bandwise.io.tables.cells import completed_block, is_index, unique_titles
from bandwise.io.tables.grid import Grid, column_name, is_blank, is_comment
from bandwise.spectra.metadata import words
from bandwise.spectra.spectra import as_text

_DESCRIBING = {"label", "labels", "class", "classes", "group", "id", "name", "sample"}


class _Cells(NamedTuple):
    """The filled rows of a grid: their numbers, their other cells, and where they are."""

    numbers: np.ndarray
    texts: np.ndarray
    row_numbers: list[int]


def spectra_without_axis(grid: Grid, in_rows: bool) -> list[Block]:
    """The lines that are mostly numbers, on points that are numbered from 1."""
    numbers, texts, row_numbers = _cells(grid)
    if not in_rows:
        numbers, texts = numbers.T, texts.T
    lines = _spectrum_lines(numbers)
    if not lines:
        raise NoSpectra(f"has no spectra in its {'rows' if in_rows else 'columns'}.")
    titles = texts[lines[0] - 1] if lines[0] else np.full(numbers.shape[1], "")
    is_point = np.isnan(numbers[lines]).mean(axis=0) <= 0.5
    is_point &= [words(title) not in _DESCRIBING for title in titles]
    if len(lines) > 2 and is_index(numbers[lines, 0]):
        is_point[0] = False
    points = np.flatnonzero(is_point)

    def locate(spectrum: int, point: int) -> tuple[str, str]:
        line, index = lines[spectrum], int(points[point])
        row, column = (line, index) if in_rows else (index, line)
        return f"row {row_numbers[row]}, column {column_name(column)}", texts[line, index]

    places = [f"row {row_numbers[line]}" if in_rows else f"column {line + 1}" for line in lines]
    others = np.ix_(np.array(lines), np.flatnonzero(~is_point))
    block = Block(
        numbers[lines][:, points],
        np.arange(1.0, len(points) + 1),
        places=places if len(lines) > 1 else None,
        metadata=_metadata(titles[~is_point], numbers[others], texts[others]),
        notes=["has no axis, so its points were numbered."],
    )
    return [completed_block(block, locate)]


def _spectrum_lines(numbers: np.ndarray) -> list[int]:
    present = ~np.isnan(numbers)
    counts = present.sum(axis=1)
    lines = np.flatnonzero(counts > max(1, counts.max() / 2)).tolist()
    only_counts = len(lines) > 1 and is_index(numbers[lines[0], present[lines[0]]])
    return lines[1:] if only_counts else lines


def _metadata(titles: np.ndarray, numbers: np.ndarray, texts: np.ndarray) -> dict[str, list[str]]:
    cells = np.where(np.isnan(numbers), texts, as_text(numbers)).T
    used = [index for index, own in enumerate(cells) if any(own)]
    names = unique_titles([titles[index] or f"column {column_name(index)}" for index in used])
    return dict(zip(names, cells[used].tolist(), strict=True))


def _cells(grid: Grid) -> _Cells:
    lines: list[np.ndarray] = []
    not_numbers = {}
    row_numbers = []
    width = 1
    for number, row in enumerate(grid.rows(), start=1):
        if is_blank(row) or is_comment(row):
            continue
        values = grid.notation.numbers(row)
        for column in np.flatnonzero(np.isnan(values)).tolist():
            not_numbers[len(lines), column] = row[column].strip()
        lines.append(values)
        row_numbers.append(number)
        width = max(width, len(values))
        limits.check_size(min(len(lines), width), max(len(lines), width))
    numbers = np.full((max(len(lines), 1), width), np.nan)
    texts = np.full(numbers.shape, "", dtype=object)
    for row_index, values in enumerate(lines):
        numbers[row_index, : len(values)] = values
    for place, text in not_numbers.items():
        texts[place] = text
    return _Cells(numbers, texts, row_numbers)
