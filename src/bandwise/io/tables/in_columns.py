"""Tables with the axis down a column and one spectrum per column: most instruments' exports."""

import re
from itertools import pairwise

import numpy as np

from bandwise.io.block import Block, NoSpectra, damaged, not_a_spectrum
from bandwise.io.tables.cells import (
    bad_cell,
    completed_block,
    is_index,
    is_missing,
    is_summary,
    unique_titles,
)
from bandwise.io.tables.column_values import ColumnValues, column_values
from bandwise.io.tables.declarations import Declared, declared_in, kind_in, titles_an_axis
from bandwise.io.tables.grid import Grid, Row, cell_at, column_name, filled
from bandwise.io.tables.layout import Likeness, likeness
from bandwise.spectra.spectra import KINDS
from bandwise.utils.wording import listed

_RAW_SIGNAL = re.compile(r"(?i)sample|target|dark|white|ref\.?|reference|intensity|(rad|raw)\b.*")


def spectra_in_columns(grid: Grid, axis_column: int) -> list[Block]:
    table = column_values(grid, axis_column)
    width = table.values.shape[1]
    axes = [
        axis_column,
        *(c for c in range(axis_column + 2, width - 1) if _is_axis(table, c, axis_column)),
    ]
    spans = pairwise([0, *axes[1:], width])
    blocks = [
        _block(table, axis, range(*span), len(axes) > 1)
        for axis, span in zip(axes, spans, strict=True)
    ]
    if sum(len(block.values) for block in blocks) == 1:
        blocks[0].places, blocks[0].metadata = None, {}
        if is_index(blocks[0].axis) and _has_centre_burst(blocks[0].values[0]):
            raise not_a_spectrum("an interferogram")
    return blocks


def declared_around(above: list[str], below: list[str], title: str, n_points: int) -> Declared:
    """What the lines around a column of values say of it. `title` is that of both its axes."""
    declared = declared_in([*above, *below], title, title)
    if declared.n_points and n_points < declared.n_points:
        raise damaged(f"it has {n_points:,} of the {declared.n_points:,} points that it states")
    return declared


def column_titles(above: list[str]) -> str:
    """The titles and units above a lone spectrum, as against a free remark."""
    lines = [" ".join(filled(re.split(r'[,;|\t"]', line))) for line in above[-10:]]
    last = [line for line in lines if line][-2:]
    return " ".join(x for x in last if titles_an_axis(x) and not re.search(r"\d\d\d|.{100}", x))


def _has_centre_burst(values: np.ndarray) -> bool:
    """A few points swing far to both sides of a level line, as no spectrum's do."""
    swing = values - np.median(values)
    return bool(min(swing.max(), -swing.min()) > 10 * np.quantile(np.abs(swing), 0.9))


def _is_axis(table: ColumnValues, column: int, first_axis: int) -> bool:
    """Cary and Origin repeat the axis, or give another, before each spectrum."""
    first, x, y = table.values[:50, [first_axis, column, column + 1]].T
    if np.array_equal(first, x):
        return True
    whole = ~np.isnan(x + y)
    titled = any(titles_an_axis(cell_at(row, column)) for row in table.above[-2:])
    if whole.sum() < 3:
        return False
    x, y = x[whole], y[whole]
    if titled:
        return likeness(x, y) >= Likeness.SPECTRAL
    alike = np.ptp(x) > 0.2 * np.ptp(first) and likeness(y, x) < Likeness.EVEN
    return bool(alike and likeness(x, y) == Likeness.EVEN_SPECTRAL)


def _block(table: ColumnValues, axis: int, span: range, paired: bool) -> Block:
    """The spectra in a span of columns, on the axis in one of them."""
    present = ~np.isnan(table.values[:, span.start : span.stop])
    lines = np.flatnonzero(present.sum(axis=1) > paired)
    numeric = [c for c in span if c != axis and present[:, c - span.start].any()]
    numeric = [c for c in numeric if c > axis or not is_index(table.values[lines, c])]
    headers = _headers(table, axis, numeric, paired)
    columns, notes = _spectra_among(table, [c for c in span if c != axis], numeric, headers, axis)
    if not columns:
        raise NoSpectra("has an axis but no measured values beside it.")
    above, below = ([" ".join(row) for row in rows] for rows in (table.above, table.below))
    if len(numeric) == 1 and not paired:
        titles = [column_titles(above), *(cell_at(row, axis) for row in headers[-1:])]
    else:
        titles = [cell_at(row, axis) for row in headers if titles_an_axis(cell_at(row, axis))]
        titles += [cell_at(row, columns[0]) for row in headers if _names_one_kind(row, columns)]
    values = table.values[:, columns][lines].T.copy()
    block = Block(
        values,
        table.values[lines, axis],
        *declared_around(above, below, " ".join([table.words, *titles]), len(lines))[:3],
        places=[f"column {column + 1}" for column in columns],
        metadata=_metadata(headers, axis, columns),
        notes=notes,
    )
    for index in np.flatnonzero(np.isnan(values).any(axis=1)).tolist():
        line, column = lines[np.isnan(values[index]).argmax()], columns[index]
        title = "".join(f" ('{cell_at(row, column)}')" for row in headers[:1])
        where = f"row {table.row_numbers[line]}, column {column_name(column)}{title}"
        block.faults[index] = bad_cell(where, table.not_numbers.get((line, column), ""))
    return completed_block(block)


def _headers(table: ColumnValues, axis: int, columns: list[int], paired: bool) -> list[Row]:
    """The rows next to the data, above or below, that say something of most spectra."""
    width = table.values.shape[1]

    def adjoining(rows: list[Row]) -> list[Row]:
        found = []
        for row in filter(filled, rows):
            if (
                len(row) == len(filled(row)) == width - 1
                and not paired
                and not titles_an_axis(row[0])
            ):
                row = ["", *row]  # R gives the column of row names no header cell
            said = sum(bool(cell_at(row, column)) for column in columns)
            said += paired and bool(cell_at(row, axis))
            if said <= len(columns) / 2 or is_summary(cell_at(row, axis)):
                break
            found.append(row)
        return found

    above = adjoining(table.above[::-1])[::-1]
    if len(columns) > 1:
        return above + adjoining(table.below)
    return above[-2:] if paired else [row for row in table.above if filled(row)][-1:]


def _names_one_kind(row: Row, columns: list[int]) -> bool:
    kinds = {kind_in(cell_at(row, column)) for column in columns}
    return len(kinds) == 1 and None not in kinds


def _spectra_among(
    table: ColumnValues, columns: list[int], numeric: list[int], headers: list[Row], axis: int
) -> tuple[list[int], list[str]]:
    """Which columns are samples' spectra, and a note for those that are something else."""
    titles = {c: next(filter(None, (cell_at(row, c) for row in headers)), "") for c in columns}
    measured = [c for c in numeric if not _is_same_axis(table.values[:, c], table.values[:, axis])]
    kinds = {c: _quantity([cell_at(row, c) for row in headers]) for c in measured}
    known = list(filter(None, kinds.values()))
    best = min(known, key=KINDS.index) if known and len(known) == len(kinds) else None
    headed_mostly = sum(bool(titles[c]) for c in measured) > len(measured) / 2
    listing, in_numeric = list(titles.values()), set(numeric)

    def objection(column: int) -> str | None:
        title = titles[column]
        if column not in in_numeric:
            unmeasured = is_missing(table.not_numbers.get((0, column), ""))
            return None if unmeasured else "holds no numbers" if title and column > axis else ""
        if column not in measured:
            return "is the axis in another unit"
        if len(measured) == 1:
            return None
        if not title and (headed_mostly or np.isnan(table.values[:, column]).mean() > 0.9):
            return "has a blank header"
        if is_summary(title) and listing.count(title) == 1:
            return "sums up the others"
        return f"is not the {best}" if best and kinds[column] != best else None

    objections = {column: objection(column) for column in columns}
    notes = []
    for why in dict.fromkeys(filter(None, objections.values())):
        names = listed(titles[c] or column_name(c) for c in columns if objections[c] == why)
        notes.append(f"left out column {names}, which {why}.")
    return [column for column in columns if objections[column] is None], notes


def _quantity(titles: list[str]) -> str | None:
    """The kind that a column's titles name. Fibre spectrometers put raw signals beside results."""
    raw = any(_RAW_SIGNAL.fullmatch(title) for title in titles)
    return kind_in(" ".join(titles)) or ("intensity" if raw else None)


def _is_same_axis(values: np.ndarray, axis: np.ndarray) -> bool:
    """Whether one is in cm-1 and the other in nm or micrometres."""
    return any(np.allclose(values[:20] * axis[:20], product, rtol=2e-3) for product in (1e7, 1e4))


def _metadata(headers: list[Row], axis: int, columns: list[int]) -> dict[str, list[str]]:
    titles, cells = [], []
    for row in headers:
        title, said = cell_at(row, axis), [cell_at(row, column) for column in columns]
        if len(columns) == 1 and not said[0]:  # the name stands above the spectrum's own axis
            title, said = "", [title]
        if title == "kind" or len(set(said)) > 1 or not _names_one_kind(row, columns):
            titles.append("name" if not title or titles_an_axis(title) else title)
            cells.append(said)
    return dict(zip(unique_titles(titles), cells, strict=True))
