"""Finding the axis in a grid: along a header row, or down a column."""

import re
from enum import IntEnum
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from bandwise import limits
from bandwise.errors import Option
from bandwise.io.block import NoSpectra, SavedVerdicts
from bandwise.io.tables.cells import are_reciprocal, runs_one_way
from bandwise.io.tables.declarations import titles_an_axis, unit_in
from bandwise.io.tables.grid import Grid, Row, cell_at, cells_at, is_blank
from bandwise.io.tables.numbers import KnownNumbers, Notation
from bandwise.spectra.metadata import names_an_id
from bandwise.utils.outputs import VERDICTS

Head = dict[int, Row]
"""The first rows of a grid that are not blank, by index."""

HEAD_ROWS = 400
"""The table must start within this many rows that are not blank."""

LOWEST_SPECTRAL = 100
"""An axis in nm or cm-1 lies mostly above this."""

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


class Axis(NamedTuple):
    """Where a table's axis is."""

    in_header: bool
    line: int
    """The index of the row that holds it, or of the column."""
    likeness: Likeness
    positions: np.ndarray
    """As far as the head of the grid shows them."""


def find_axis(head: Head, notation: Notation, layout: str | None) -> Axis | None:
    """The axis for spectra that run as `layout` says, or else the likelier of the two."""
    across = _axis_row(head, notation) if layout != "columns" else None
    down = _axis_column(head, notation) if layout != "rows" else None
    if across and down and _rows_win(across, down, head, notation):
        return across
    return _axis_in_use(down, head, notation) if down else across


def no_axis(head: Head, notation: Notation) -> NoSpectra:
    """The error for a table without an axis. For a matrix, it suggests a layout."""
    cause = (
        "no spectra were found. A table needs the wavenumbers or wavelengths along its header row "
        "or down its first column, with the measured values beside them."
    )
    lines = [notation.numbers(row) for row in head.values()]
    lines = [line[~np.isnan(line)] for line in lines]
    width = max(map(len, lines), default=0)
    matrix = np.array([line for line in lines if len(line) == width])
    if matrix.size < 20:
        return NoSpectra(cause)
    # Spectra resemble each other, so their mean keeps its bands. The mean across them is level.
    in_rows = matrix.mean(axis=0).std() > matrix.mean(axis=1).std()
    likely, other = ("rows", "columns") if in_rows else ("columns", "rows")
    remedy = "If it has no axis, say where the spectra are: probably {}, otherwise {}."
    return NoSpectra(cause, remedy, Option("layout", likely), Option("layout", other))


def likeness(axis: np.ndarray, beside: np.ndarray) -> Likeness:
    """`beside` is the next line of numbers. Spectra resemble each other, and an axis does not."""
    steps = np.diff(axis)
    if len(axis) < 2 or not steps.any():
        return Likeness.NONE
    if axis[0] in (0, 1) and (steps == 1).all():
        return Likeness.COUNTER
    level = np.median(np.abs(axis))
    spectral = LOWEST_SPECTRAL <= level <= 60_000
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


def head_of(grid: Grid) -> Head:
    """The rows that the layout is found from. Fewer do where they are long."""
    head: Head = {}
    cells = 0
    for index, row in enumerate(islice(grid.rows(), 10 * HEAD_ROWS)):
        limits.check_size(1, len(row))
        if not is_blank(row):
            head[index] = row
            cells += len(row)
            if len(head) >= HEAD_ROWS or (cells > 50_000 and len(head) >= 40):
                break
    if VERDICTS.marks <= set(next(iter(head.values()), ())):
        raise SavedVerdicts("holds results of Bandwise, not spectra.", "Give the measured files.")
    return head


def _axis_row(head: Head, notation: Notation) -> Axis | None:
    rows = list(head.values())
    found: list[Axis] = []
    effort = 0
    widths = []
    for at, (index, row) in enumerate(head.items()):
        if effort > (4_000 if found else 30_000):
            break
        positions, words = notation.positions(row)
        columns = np.flatnonzero(~np.isnan(positions))
        few = 2 if suit_an_axis(words) and len(columns) < len(row) else 3
        if len(columns) < few:
            continue
        effort += len(columns) + 500
        widths.append(len(columns))
        if widths[-15:] == [len(columns)] * 15:
            break  # these are the values already
        lines = (_numbers_at(below, columns, notation) for below in rows[at + 1 : at + 12])
        values = next((line for line in lines if np.isnan(line).mean() <= 0.5), None)
        alike = Likeness.NONE if values is None else likeness(positions[columns], values)
        if alike >= (Likeness.BANDS if len(columns) < 3 else Likeness.ORDERED):
            found.append(Axis(True, index, alike, positions[columns]))
    if not found:
        return None
    widest = max(len(axis.positions) for axis in found)
    first, *later = (axis for axis in found if len(axis.positions) >= 0.8 * widest)
    # A header that only numbers its columns may stand above the axis itself.
    if counts_columns(first.positions):
        next_line = min(index for index in head if index > first.line)
        for axis in later:
            is_regular = axis.likeness == Likeness.COUNTER or axis.likeness >= Likeness.EVEN
            if axis.line == next_line and is_regular:
                return axis
    better = [axis for axis in later if axis.likeness == Likeness.EVEN_SPECTRAL]
    return better[0] if better and first.likeness < Likeness.SPECTRAL else first


def counts_columns(positions: np.ndarray) -> bool:
    """Whether a header is `Var3`, `Var4` and so on, as programs number untitled columns."""
    return len(positions) > 2 and positions[0] < 50 and bool((np.diff(positions) == 1).all())


def _numbers_at(row: Row, columns: np.ndarray, notation: Notation) -> np.ndarray:
    return notation.numbers(cells_at(row, columns))


def _axis_column(head: Head, notation: Notation) -> Axis | None:
    rows = list(head.values())
    found: list[Axis] = []
    titled: list[Axis] = []
    width = max(map(len, rows), default=1)
    for column in dict.fromkeys([*range(min(width, 4)), width - 1]):
        cells = [cell_at(row, column) for row in rows]
        positions, words = notation.positions(cells)
        beside = np.array([number_beside(row, column, notation) for row in rows])
        paired = ~np.isnan(positions + beside)
        if paired.sum() < 3 or not suit_an_axis(words):
            continue
        alike = likeness(positions[paired], beside[paired])
        if column:
            plausible = alike >= (Likeness.BANDS if found else Likeness.SPECTRAL)
        else:
            plausible = alike > Likeness.COUNTER or bool(alike and paired.sum() > max(width, 20))
        if plausible:
            found.append(Axis(False, column, alike, positions[paired]))
            if alike >= Likeness.EVEN and any(map(titles_an_axis, cells[: paired.argmax()][-2:])):
                titled.append(found[-1])
    # An index may come before the axis. A spectrum that happens to be regular comes after it.
    regular = titled or [axis for axis in found if axis.likeness >= Likeness.EVEN]
    return max(regular[:1] or found, key=lambda axis: axis.likeness, default=None)


def _axis_in_use(found: Axis, head: Head, notation: Notation) -> Axis:
    """Of titled axes side by side: a Raman shift if there is one, and else the first."""
    width = max(map(len, head.values()))
    axes, in_wavenumbers = {}, []
    for neighbours in (range(found.line, -1, -1), range(found.line + 1, width)):
        for column in neighbours:
            cells = [cell_at(row, column) for row in head.values()]
            numbers = notation.numbers(cells)
            titles = list(filter(titles_an_axis, compress(cells, np.isnan(numbers))))
            if titles and runs_one_way(numbers):
                axes[column] = numbers
                if unit_in(titles[-1]) == "cm-1":
                    in_wavenumbers.append(column)
            elif column != found.line:
                break
    if not 0 < len(axes) < width:
        return found
    # A wavenumber that is not the reciprocal of the wavelength is counted from the laser's.
    shifts = [
        column
        for column in in_wavenumbers
        if not any(are_reciprocal(axes[column], other) for other in axes.values())
    ]
    line = min(shifts or axes)
    return found._replace(line=line, positions=axes[line][~np.isnan(axes[line])])


def number_beside(row: Row, column: int, notation: Notation) -> float:
    """The first number after a cell, or before it if it is the last."""
    cells = row[column + 1 : column + 9] or row[max(column - 1, 0) : column]
    numbers = cells.numbers if isinstance(cells, KnownNumbers) else map(notation.number, cells)
    return next((value for value in numbers if value == value), np.nan)


def suit_an_axis(words: str) -> bool:
    """`band740` is a position, and `sample740.csv` a name."""
    return bool(_AXIS_WORDS.fullmatch(words) or titles_an_axis(words.replace("_", " ")))


def _rows_win(across: Axis, down: Axis, head: Head, notation: Notation) -> bool:
    """Numbered samples look like an axis too."""
    header = head[across.line]
    corner = cell_at(header, down.line)
    if not np.isnan(notation.number(corner)):
        # The two cross at a number, so one of them is data.
        return (across.likeness, len(across.positions)) > (down.likeness, len(down.positions))
    if min(across.likeness, down.likeness) < Likeness.BANDS and across.likeness != down.likeness:
        return across.likeness > down.likeness
    positions, words = notation.positions(header)
    if titles_an_axis(corner) or (down.likeness > Likeness.COUNTER and not suit_an_axis(words)):
        return False
    counts_samples = names_an_id(corner) and (np.diff(down.positions) == 1).all()
    if (across.positions % 1).any() or (counts_samples and across.likeness == Likeness.SPECTRAL):
        return True
    if (down.positions % 1).any() and (not corner or names_an_id(corner)):
        return False
    steps = [abs(np.median(np.diff(axis.positions))) for axis in (across, down)]
    if across.likeness == down.likeness == Likeness.EVEN_SPECTRAL and steps.count(1) == 1:
        return bool(steps[1] == 1)
    # Values change least along the true axis.
    columns = np.flatnonzero(~np.isnan(positions))
    below = islice((row for index, row in head.items() if index > across.line), 60)
    values = np.array([_numbers_at(row, columns, notation) for row in below])
    values = values[~np.isnan(values).any(axis=1)]
    if min(values.shape) < 3:
        return len(across.positions) >= len(down.positions)
    along, between = (np.abs(np.diff(values, 2, axis=axis)).mean() for axis in (1, 0))
    if max(along, between) < 2 * min(along, between):
        return across.likeness >= down.likeness
    return bool(along < between)
