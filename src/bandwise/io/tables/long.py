"""Long format: a row for each value, with its sample and its position, in any order."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, groupby, islice, zip_longest
from typing import NamedTuple

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError, Option
from bandwise.io.block import Block, numbered
from bandwise.io.tables.cells import bad_cell, completed_block, is_index, unique_titles
from bandwise.io.tables.declarations import declared_in, titles_an_axis
from bandwise.io.tables.grid import CodedColumn, Grid, Row, cell_at, column_name, filled, is_comment
from bandwise.io.tables.layout import Head, suit_an_axis
from bandwise.io.tables.numbers import Notation
from bandwise.io.tables.signals import side_signals, signal_rank
from bandwise.io.tables.summaries import is_total
from bandwise.spectra.metadata import names_an_id
from bandwise.utils.codes import codes_of, rows_by_code
from bandwise.utils.wording import listed

_WIDEST = 30


class _Column(NamedTuple):
    """Each distinct cell once, and for each row its code, its number and whether it is blank."""

    number: int
    title: str
    cells: Sequence[str]
    codes: np.ndarray
    numbers: np.ndarray
    blank: np.ndarray

    @property
    def is_numeric(self) -> bool:
        return bool(np.isnan(self.numbers).mean() < 0.5)

    @property
    def titles_wavelengths(self) -> bool:
        """A map has a column `X` too, so that title is no proof."""
        return titles_an_axis(self.title) and self.title[:2].strip(" ([").upper() != "X"

    def cell(self, row: int) -> str:
        return self.cells[self.codes[row]]

    def at(self, rows: np.ndarray) -> "_Column":
        return self._replace(
            codes=self.codes[rows], numbers=self.numbers[rows], blank=self.blank[rows]
        )


class _Roles(NamedTuple):
    axis: _Column
    positions: np.ndarray
    values: _Column
    describing: list[_Column]
    samples: np.ndarray
    """A code for each row."""


def spectra_in_long(grid: Grid, head: Head, stated: bool) -> list[Block]:
    """The spectra, or none if the table is not long. If that is `stated`, it must be."""
    start, titles = _start(head, grid.notation)
    if len(titles) >= 3 and (stated or _may_be_long(head, start, titles, grid.notation)):
        columns, row_numbers = _columns(grid, start, titles)
        titled = [column for column in reversed(columns) if column.titles_wavelengths]
        # A spectrum has more points than a map has steps along a side.
        for axis in titled or sorted(columns, key=lambda column: -len(column.cells)):
            if roles := _roles(axis, columns, grid.notation, stated):
                above = [" ".join(row) for index, row in head.items() if index < start]
                return _blocks(roles, row_numbers, above)
    if stated:
        raise BandwiseError(
            "is not in long format, with columns for the sample, the axis and the value.",
            "Name the axis column 'wavenumber' or 'wavelength', or check {}.",
            Option("layout"),
        )
    return []


def _start(head: Head, notation: Notation) -> tuple[int, list[str]]:
    """The index of the first row of data, and a title or a blank for each of its columns."""
    rows = {index: _trimmed(row) for index, row in head.items() if len(row) <= _WIDEST}
    if len(rows) < max(4, len(head) / 2):
        return 0, []
    shapes = {
        index: tuple(np.isnan(notation.numbers(row))) for index, row in islice(rows.items(), 150)
    }
    usual = Counter(shapes.values()).most_common(1)[0][0]
    start = next(index for index, shape in shapes.items() if shape == usual)
    while start - 1 in shapes and not all(shapes[start - 1]) and len(rows[start - 1]) == len(usual):
        start -= 1
    before = [index for index in shapes if index < start][-2:]
    # A row of units may stand directly under the titles.
    above = [rows[index] for index in before if index >= before[-1] - 1]
    headers = [header for row in above if (header := _as_header(row, len(usual)))]
    titles = (" ".join(header[column] for header in headers) for column in range(len(usual)))
    return start, [title.strip("# ") for title in titles]


def _trimmed(row: Row) -> Row:
    last = max(column for column, cell in enumerate(row) if cell.strip())
    return row[: last + 1]


def _as_header(row: Row, width: int) -> Row:
    if len(filled(row)) == width:  # Renishaw doubles the tabs in its header
        return filled(row)
    if len(row) == width - 1:  # R gives row names no title
        return ["", *row] if row[0] else [*row, ""]
    return row[:width] if len(row) >= width else []


def _may_be_long(head: Head, start: int, titles: list[str], notation: Notation) -> bool:
    """Spares most other tables a pass: they have more columns of ever new numbers."""
    rows = [row for index, row in head.items() if index >= start][:100]
    varied = 0
    for column, title in enumerate(titles):
        numbers = notation.numbers([cell_at(row, column) for row in rows])
        is_varied = len(np.unique(numbers)) > len(rows) / 2
        varied += is_varied and signal_rank(title) is None and not is_index(numbers)
    return varied <= (3 if any(map(titles_an_axis, titles)) else 2) or len(titles) <= 4


def _columns(grid: Grid, start: int, titles: list[str]) -> tuple[list[_Column], np.ndarray]:
    """The columns that are in use, without the rows of notes and totals, and the rows' numbers."""
    coded = grid.coded_columns(start) if grid.coded_columns else _coded(grid, start, len(titles))
    columns = []
    for number, (title, (cells, codes)) in enumerate(zip(titles, coded, strict=False)):
        numbers = grid.notation.numbers(cells)
        texts = {code: cells[code] for code in np.flatnonzero(np.isnan(numbers)).tolist()}
        blank = np.isin(codes, [code for code, text in texts.items() if not text])
        columns.append(_Column(number, title, cells, codes, numbers[codes], blank))
        if number == 0:
            is_note = np.isin(codes, [code for code, text in texts.items() if _opens_note(text)])
    n_filled = sum(~column.blank for column in columns)
    rows = np.flatnonzero((n_filled >= 2) & ~is_note)
    if len(rows) < len(is_note):
        columns = [column.at(rows) for column in columns]
    return [column for column in columns if not column.blank.all()], start + 1 + rows


def _coded(grid: Grid, start: int, width: int) -> Iterator[CodedColumn]:
    seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    codes = [array("q") for _ in range(width)]
    rows = islice(grid.rows(), start, None)
    while chunk := list(islice(rows, 200)):
        # A first row of blanks fills the chunk out to the full width.
        transposed = zip_longest([""] * width, *chunk, fillvalue="")
        for known, own, cells in zip(seen, codes, transposed, strict=False):
            own.extend(map(known.__getitem__, map(str.strip, cells[1:])))
    for known, own in zip(seen, codes, strict=True):
        yield CodedColumn(list(known), np.array(own))


def _opens_note(cell: str) -> bool:
    return is_total(cell) or is_comment([cell])


def _roles(
    axis: _Column, columns: list[_Column], notation: Notation, stated: bool
) -> _Roles | None:
    """What the other columns hold if `axis` holds the positions, or None if it cannot."""
    positions = _positions(axis, notation)
    rows = np.flatnonzero(~np.isnan(positions))
    if len(rows) < len(positions) / 2 or not _could_be_axis(axis, positions[rows], stated):
        return None
    points = codes_of(positions[rows])
    others = [column for column in columns if column is not axis]
    if _repeats(points):
        others = [column for column in others if not _follows(column.codes[rows], points)]
    describing, samples = _keys(others, rows, points)
    measured = _measured(others, describing)
    if not measured or not (samples.any() or stated):
        return None
    is_complete = np.median(np.bincount(samples)) >= 0.9 * (points.max() + 1)
    if not axis.titles_wavelengths and (len(measured) > 1 or not (is_complete or stated)):
        return None
    if len(measured) > 1:
        names = listed(column.title or column_name(column.number) for column in measured)
        cause = f"is in long format, but has several columns of values: {names}."
        raise BandwiseError(cause, "Keep one of them.")
    all_samples = np.full(len(positions), -1)
    all_samples[rows] = samples
    return _Roles(axis, positions, measured[0], describing, all_samples)


def _could_be_axis(column: _Column, positions: np.ndarray, stated: bool) -> bool:
    """Under a clear title, samples may have their own positions. Else they must share them."""
    points = np.unique(positions)
    if len(points) < 3 or names_an_id(column.title):
        return False
    if column.titles_wavelengths:
        goes_back = np.abs(np.diff(positions)).sum() > 1.5 * np.ptp(points)
        return bool(stated or goes_back or _repeats(positions))
    is_spectral = len(points) >= 10 and 100 <= np.median(points) <= 60_000
    return _repeats(positions) and bool(stated or is_spectral or titles_an_axis(column.title))


def _repeats(positions: np.ndarray) -> bool:
    return len(positions) >= 1.5 * len(np.unique(positions))


def _measured(columns: list[_Column], describing: list[_Column]) -> list[_Column]:
    taken = {column.number for column in describing}
    left = [column for column in columns if column.number not in taken and column.is_numeric]
    left = [
        column for column in left if not (is_index(column.numbers) or column.titles_wavelengths)
    ]
    side = side_signals({column.number: column.title for column in left})
    return [column for column in left if column.number not in side]


def _positions(column: _Column, notation: Notation) -> np.ndarray:
    """Stacking a wide table leaves its headers, such as `X1100`, in a column."""
    if column.is_numeric:
        return column.numbers
    positions, words = notation.positions(column.cells)
    return positions[column.codes] if suit_an_axis(words) else column.numbers


def _keys(
    columns: list[_Column], rows: np.ndarray, points: np.ndarray
) -> tuple[list[_Column], np.ndarray]:
    """The columns that describe a sample and not a point, and the sample of each of the `rows`."""
    most_samples = 2 * np.bincount(points).max() if _repeats(points) else max(len(rows) / 10, 1)
    describing = []
    samples = np.zeros(len(rows), dtype=int)
    for column in sorted(columns, key=lambda column: (column.is_numeric, len(column.cells))):
        is_signal = signal_rank(column.title) is not None and not names_an_id(column.title)
        if column.is_numeric and is_signal:
            continue
        codes = _filled_down(column)
        finer = codes_of(samples * len(column.cells) + codes[rows])
        if finer.max() < most_samples:
            describing.append(column._replace(codes=codes))
            samples = finer
    return sorted(describing, key=lambda column: column.number), samples


def _follows(codes: np.ndarray, points: np.ndarray) -> bool:
    """Whether the cells change with the point alone, as a pixel number does."""
    at_points = np.empty(points.max() + 1, dtype=int)
    at_points[points] = codes
    return bool((at_points[points] == codes).all() and codes.min() < codes.max())


def _filled_down(column: _Column) -> np.ndarray:
    """A name that is typed only on a sample's first row holds for the rows below it."""
    typed = ~column.blank
    if typed.mean() > 0.25 or (typed[1:] & typed[:-1]).any():
        return column.codes
    return column.codes[np.maximum.accumulate(np.where(typed, np.arange(len(typed)), 0))]


def _blocks(roles: _Roles, row_numbers: np.ndarray, above: list[str]) -> list[Block]:
    unplaced = (roles.samples < 0) & ~np.isnan(roles.values.numbers)
    if unplaced.any():
        raise bad_cell(*_located(roles.axis, int(unplaced.argmax()), row_numbers))
    placed = np.flatnonzero(roles.samples >= 0)
    spectra = [
        scan
        for rows in rows_by_code(roles.samples[placed])
        for scan in _scans(placed[rows], roles.positions)
    ]
    longest = max(spectra, key=len)
    declared = declared_in(above, roles.axis.title or roles.axis.cell(0), roles.values.title)
    titles = unique_titles(
        [each.title or f"column {column_name(each.number)}" for each in roles.describing]
    )
    blocks, sources = [], []
    for _, alike in groupby(spectra, key=lambda rows: roles.positions[rows].tobytes()):
        rows = np.array(list(alike))
        limits.check_size(*rows.shape)
        described = [[column.cell(row) for row in rows[:, 0]] for column in roles.describing]
        metadata = dict(zip(titles, described, strict=True))
        axis = roles.positions[rows[0]]
        block = Block(roles.values.numbers[rows], axis, *declared[:3], metadata=metadata)
        if len(axis) < min(3, len(longest)):
            _mark_as_strays(block, row_numbers[rows[:, 0]], roles.positions[longest])
        blocks.append(block)
        sources.append(rows)

    def completed(block: Block, rows: np.ndarray) -> Block:
        return completed_block(block, lambda *at: _located(roles.values, rows[at], row_numbers))

    return list(map(completed, numbered(blocks), sources))


def _mark_as_strays(block: Block, row_numbers: np.ndarray, usual_axis: np.ndarray) -> None:
    """A name that is misspelt in one row looks like a sample with a single point."""
    block.axis = usual_axis
    block.values = np.ones((len(row_numbers), len(usual_axis)))
    for index, number in enumerate(row_numbers):
        name = listed(cells[index] for cells in block.metadata.values())
        cause = f"row {number} is for {name}, which has too few rows to be a spectrum."
        block.faults[index] = BandwiseError(cause, "Spell it as in the sample's other rows.")


def _scans(rows: np.ndarray, positions: np.ndarray) -> list[np.ndarray]:
    """One sample's rows by position: once, or once for each scan that nothing numbers."""
    own = positions[rows]
    order = np.argsort(own, kind="stable")
    counts = np.unique(own, return_counts=True)[1]
    if counts.mean() < 1.5:
        return [rows[order]]
    if counts.min() == counts.max():
        scans = order.reshape(len(counts), -1).T
        in_succession = (scans.max(axis=1)[:-1] < scans.min(axis=1)[1:]).all()
        by_position = np.count_nonzero(np.diff(own)) == len(counts) - 1
        if in_succession or by_position:
            return list(rows[scans])
    raise BandwiseError(
        "is in long format, but a sample has several values at one position.",
        "Add a column that numbers the spectra of each sample.",
    )


def _located(column: _Column, row: int, row_numbers: np.ndarray) -> tuple[str, str]:
    return f"row {row_numbers[row]}, column {column_name(column.number)}", column.cell(row)
