"""Finding the axis in a grid: along a header row, or down a column."""

import re
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import numpy as np

from bandwise import limits
from bandwise.io.block import NoSpectra, SavedVerdicts
from bandwise.io.tables.declarations import titles_an_axis
from bandwise.io.tables.grid import Grid, Row, cell_at
from bandwise.io.tables.numbers import Notation
from bandwise.spectra.metadata import names_an_id

HEAD_ROWS = 400
"""The table must start within this many rows that are not blank."""

_AXIS_WORDS = re.compile(r"(?i)[\W_]*(band|spc|spec|spectrum|nir|ir|abs|var|v|w|x)?[\W_]*")


class Likeness(IntEnum):
    """How much a line of numbers looks like a spectral axis."""

    NONE = 0
    ORDERED = 1
    COUNTER = 2
    BANDS = 3
    EVEN = 4
    SPECTRAL = 5
    EVEN_SPECTRAL = 6


class Layout(NamedTuple):
    in_rows: bool
    line: int
    """The index of the row that holds the axis, or of the column."""
    likeness: Likeness
    axis: np.ndarray
    """As far as the head of the grid shows it."""


def find_layout(grid: Grid) -> Layout:
    head = _head(grid)
    if {"verdict", "model_sha256"} <= set(next(iter(head.values()), ())):
        raise SavedVerdicts("holds verdicts, not spectra. Give the measured files.")
    across, down = _axis_row(head, grid.notation), _axis_column(head, grid.notation)
    if across and down:
        return across if _rows_win(across, down, head, grid.notation) else down
    if layout := across or down:
        return layout
    raise NoSpectra(
        "no spectra were found. A table needs the wavenumbers or wavelengths along its header row "
        "or down its first column, with the measured values beside them."
    )


def likeness(axis: np.ndarray, beside: np.ndarray) -> Likeness:
    """`beside` is the next line of numbers. Spectra resemble each other, and an axis does not."""
    steps = np.diff(axis)
    if len(axis) < 2 or not steps.any():
        return Likeness.NONE
    if axis[0] in (0, 1) and (steps == 1).all():
        return Likeness.COUNTER
    level = np.median(np.abs(axis))
    spectral = 100 <= level <= 60_000
    if _even(axis):
        return Likeness.EVEN_SPECTRAL if spectral else Likeness.EVEN
    if level < 2 or np.mean(np.abs(axis - beside) < 0.2 * level) > 0.5:
        return Likeness.NONE
    if max(np.mean(steps > 0), np.mean(steps < 0)) >= 0.8:
        return Likeness.SPECTRAL if spectral else Likeness.ORDERED
    off_scale = np.mean(np.abs(beside) < 0.2 * level) > 0.9 or _even(np.unique(axis))
    return Likeness.BANDS if spectral and off_scale else Likeness.NONE


def _even(axis: np.ndarray) -> bool:
    steps = np.diff(axis)
    step = np.median(steps)
    return len(axis) > 3 and bool(np.mean(np.abs(steps - step) < 0.02 * abs(step)) > 0.8)


def _head(grid: Grid) -> dict[int, Row]:
    """The first rows that are not blank, by index. Fewer do where they are long."""
    head: dict[int, Row] = {}
    cells = 0
    for index, row in enumerate(islice(grid.rows(), 10 * HEAD_ROWS)):
        limits.check_size(1, len(row), "it")
        if any(map(str.strip, row)):
            head[index] = row
            cells += len(row)
            if len(head) >= HEAD_ROWS or (cells > 50_000 and len(head) >= 40):
                break
    return head


def _axis_row(head: dict[int, Row], notation: Notation) -> Layout | None:
    rows, found, effort = list(head.values()), list[Layout](), 0
    for at, (index, row) in enumerate(head.items()):
        if effort > (4_000 if found else 30_000):
            break
        positions, words = notation.positions(row)
        columns = np.flatnonzero(~np.isnan(positions))
        few = 2 if _suit_an_axis(words) and len(columns) < len(row) else 3
        if len(columns) < few:
            continue
        effort += len(columns) + 500
        lines = (notation.numbers([cell_at(r, c) for c in columns]) for r in rows[at + 1 : at + 12])
        values = next((line for line in lines if np.isnan(line).mean() <= 0.5), None)
        alike = Likeness.NONE if values is None else likeness(positions[columns], values)
        if alike >= (Likeness.BANDS if len(columns) < 3 else Likeness.ORDERED):
            found.append(Layout(True, index, alike, positions[columns]))
    if not found:
        return None
    widest = max(len(layout.axis) for layout in found)
    first, *later = (layout for layout in found if len(layout.axis) >= 0.8 * widest)
    # A header that only numbers its columns may stand above the axis itself.
    better = [layout for layout in later if layout.likeness == Likeness.EVEN_SPECTRAL]
    return better[0] if better and first.likeness < Likeness.SPECTRAL else first


def _axis_column(head: dict[int, Row], notation: Notation) -> Layout | None:
    rows, found = list(head.values()), list[Layout]()
    width = max(map(len, rows), default=1)
    for column in dict.fromkeys([*range(min(width, 4)), width - 1]):
        positions, words = notation.positions([cell_at(row, column) for row in rows])
        beside = np.array([number_beside(row, column, notation) for row in rows])
        paired = ~np.isnan(positions + beside)
        if paired.sum() < 3 or not _suit_an_axis(words):
            continue
        alike = likeness(positions[paired], beside[paired])
        if column:
            plausible = alike >= (Likeness.BANDS if found else Likeness.SPECTRAL)
        else:
            plausible = alike > Likeness.COUNTER or bool(alike and paired.sum() > max(width, 20))
        if plausible:
            found.append(Layout(False, column, alike, positions[paired]))
    # An index may come before the axis. A spectrum that happens to be regular comes after it.
    regular = [layout for layout in found if layout.likeness >= Likeness.EVEN]
    return max(regular[:1] or found, key=lambda layout: layout.likeness, default=None)


def number_beside(row: Row, column: int, notation: Notation) -> float:
    """The first number after a cell, or before it if it is the last."""
    cells = row[column + 1 : column + 9] or row[max(column - 1, 0) : column]
    return next((value for value in map(notation.number, cells) if value == value), np.nan)


def _suit_an_axis(words: str) -> bool:
    """`band740` is a position, and `sample740.csv` a name."""
    return bool(_AXIS_WORDS.fullmatch(words) or titles_an_axis(words.replace("_", " ")))


def _rows_win(across: Layout, down: Layout, head: dict[int, Row], notation: Notation) -> bool:
    """Numbered samples look like an axis too."""
    header = head[across.line]
    if not np.isnan(notation.number(corner := cell_at(header, down.line))):
        # The two cross at a number, so one of them is data.
        return (across.likeness, len(across.axis)) > (down.likeness, len(down.axis))
    if min(across.likeness, down.likeness) < Likeness.BANDS and across.likeness != down.likeness:
        return across.likeness > down.likeness
    positions, words = notation.positions(header)
    if titles_an_axis(corner) or (down.likeness > Likeness.COUNTER and not _suit_an_axis(words)):
        return False
    if (across.axis % 1).any() or (
        corner
        and names_an_id(corner)
        and across.likeness == Likeness.SPECTRAL
        and (np.diff(down.axis) == 1).all()
    ):
        return True
    if (down.axis % 1).any() and (not corner or names_an_id(corner)):
        return False
    steps = [abs(np.median(np.diff(layout.axis))) for layout in (across, down)]
    if across.likeness == down.likeness == Likeness.EVEN_SPECTRAL and steps.count(1) == 1:
        return bool(steps[1] == 1)
    # Values change least along the true axis.
    columns = np.flatnonzero(~np.isnan(positions))
    below = islice((row for index, row in head.items() if index > across.line), 60)
    values = np.array([notation.numbers([cell_at(row, c) for c in columns]) for row in below])
    values = values[~np.isnan(values).any(axis=1)]
    if min(values.shape) < 3:
        return len(across.axis) >= len(down.axis)
    along, between = (np.abs(np.diff(values, 2, axis=axis)).mean() for axis in (1, 0))
    if max(along, between) < 2 * min(along, between):
        return across.likeness >= down.likeness
    return bool(along < between)
