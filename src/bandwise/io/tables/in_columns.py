"""Tables with the axis down a column and one spectrum per column: most instruments' exports."""

import re
from itertools import pairwise

import numpy as np

from bandwise.io.block import Block, NoSpectra, not_a_spectrum, numbered
from bandwise.io.tables.cells import (
    are_reciprocal,
    completed_block,
    is_index,
    is_missing,
    runs_one_way,
    unique_titles,
)
from bandwise.io.tables.column_values import ColumnValues
from bandwise.io.tables.declarations import column_titles, declared_around, kind_in, titles_an_axis
from bandwise.io.tables.grid import Row, cell_at, column_name, filled
from bandwise.io.tables.layout import LOWEST_SPECTRAL, Likeness, likeness
from bandwise.io.tables.signals import side_signals
from bandwise.io.tables.summaries import is_statistic
from bandwise.utils.wording import listed

_NAME_LINE = re.compile(
    r"(?i)\W*(?:(?:sample|spectrum) ?(?:name|id)?|title|name)\s*[=:,;\t]\s*(.+)"
)


def spectra_in_columns(tables: list[ColumnValues], axis_column: int) -> list[Block]:
    """The spectra beside the column of index `axis_column`, for each time that the axis starts."""
    passes = [_blocks(table, axis_column) for table in tables]
    blocks = [block for own in passes for block in own]
    if len(tables) > 1:
        for table, own in zip(tables, passes, strict=True):
            _continue_from(blocks[0], own, table.above)
        return numbered(blocks)
    if len(blocks) == len(blocks[0].values) == 1:
        blocks[0].places = None
        blocks[0].metadata = {}
        if is_index(blocks[0].axis) and _has_centre_burst(blocks[0].values[0]):
            raise not_a_spectrum("an interferogram")
    return blocks


def _blocks(table: ColumnValues, first_axis: int) -> list[Block]:
    width = table.values.shape[1]
    top = table.values[:50]
    may_be_axis = (np.abs(top) >= LOWEST_SPECTRAL).any(axis=0) | (top[0] == top[0, first_axis])
    columns = range(first_axis + 2, width - 1)
    later = [each for each in columns if may_be_axis[each] and _is_axis(table, each, first_axis)]
    spans = pairwise([0, *later, width])
    return [
        _block(table, axis, range(*span), paired=bool(later))
        for axis, span in zip([first_axis, *later], spans, strict=True)
    ]


def _continue_from(first: Block, blocks: list[Block], above: list[Row]) -> None:
    """What the top of a file declares holds for all of it. A lone spectrum is named above it."""
    for block in blocks:
        block.unit = block.unit or first.unit
        if not block.kind:
            block.kind, block.percent = first.kind, first.percent
    if len(blocks) == len(blocks[0].values) == 1:
        blocks[0].metadata = {"name": [_name_above(above)]}


def _name_above(rows: list[Row]) -> str:
    """What a line such as `Title = oil 1` says, or else the last line that titles no axis."""
    lines = [filled(row) for row in rows if filled(row)]
    for cells in lines:
        if match := _NAME_LINE.match(" ".join(cells)) or _NAME_LINE.match(",".join(cells)):
            return match[1].strip("=:, ")
    remarks = [cells for cells in lines if not any(map(titles_an_axis, cells))]
    return " ".join(remarks[-1]).strip("#[] ") if remarks else ""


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
    others = [column for column in span if column != axis]
    has_numbers = present.any(axis=0)
    numeric = [column for column in others if has_numbers[column - span.start]]
    numeric = [
        column for column in numeric if column > axis or not is_index(table.values[lines, column])
    ]
    headers = _headers(table, axis, numeric, paired)
    columns, notes = _spectra_among(table, others, numeric, headers, axis)
    if not columns:
        raise NoSpectra("has an axis but no measured values beside it.")
    above = [" ".join(row) for row in table.above]
    below = [" ".join(row) for row in table.below]
    if len(numeric) == 1 and not paired:
        titles = [column_titles(above), *(cell_at(row, axis) for row in headers[-1:])]
    else:
        titles = [cell_at(row, axis) for row in headers if titles_an_axis(cell_at(row, axis))]
        titles += [cell_at(row, columns[0]) for row in headers if _names_one_kind(row, columns)]
    declared = declared_around(above, below, " ".join([table.words, *titles]), len(lines))

    def locate(spectrum: int, point: int) -> tuple[str, str]:
        line, column = lines[point], columns[spectrum]
        where = f"row {table.row_numbers[line]}, column {column_name(column)}"
        if headers:
            where += f" ('{cell_at(headers[0], column)}')"
        return where, table.not_numbers.get((line, column), "")

    block = Block(
        table.values.take(lines, axis=0).T[columns],
        table.values[lines, axis],
        *declared[:3],
        places=[f"column {column + 1}" for column in columns],
        metadata=_metadata(headers, axis, columns),
        notes=notes,
    )
    return completed_block(block, locate)


def _headers(table: ColumnValues, axis: int, columns: list[int], paired: bool) -> list[Row]:
    """The rows next to the data, above or below, that say something of most spectra."""
    width = table.values.shape[1]

    def adjoining(rows: list[Row]) -> list[Row]:
        found = []
        for row in filter(filled, rows):
            one_short = len(row) == len(filled(row)) == width - 1
            if one_short and not paired and not titles_an_axis(row[0]):
                row = ["", *row]  # R gives the column of row names no header cell
            said = sum(bool(cell_at(row, column)) for column in columns)
            said += paired and bool(cell_at(row, axis))
            if said <= len(columns) / 2 or is_statistic(cell_at(row, axis)):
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
    titles = {
        column: " ".join(filled([cell_at(row, column) for row in headers])) for column in columns
    }
    axes = _other_axes(table, numeric, titles, axis)
    measured = [column for column in numeric if column not in axes]
    side = side_signals({column: titles[column] for column in measured if table.in_use[column]})
    mostly_titled = sum(bool(titles[column]) for column in measured) > len(measured) / 2
    has_numbers = set(numeric)

    def objection(column: int) -> str | None:
        """Blank for a column that is left out without a word."""
        if column not in has_numbers:
            if is_missing(table.not_numbers.get((0, column), "")) and not side:
                return None
            return "holds no numbers" if titles[column] and column > axis else ""
        if column in axes:
            return "is another axis"
        if len(measured) == 1:
            return None
        if not titles[column] and (mostly_titled or np.isnan(table.values[:, column]).mean() > 0.9):
            return "has a blank header"
        if column in side or (side and not table.in_use[column]):
            return "is another signal of the same measurement"
        return None

    objections = {column: objection(column) for column in columns}
    notes = []
    for why in dict.fromkeys(filter(None, objections.values())):
        left_out = [column for column in columns if objections[column] == why]
        names = listed(titles[column] or column_name(column) for column in left_out)
        notes.append(f"left out column {names}, which {why}.")
    return [column for column in columns if objections[column] is None], notes


def _other_axes(
    table: ColumnValues, columns: list[int], titles: dict[int, str], axis: int
) -> set[int]:
    """The columns that hold the positions again: in another unit, or as pixels."""

    def is_axis(column: int) -> bool:
        values = table.values[:, column]
        if are_reciprocal(values, table.values[:, axis]):
            return True
        if not runs_one_way(values):
            return False
        if titles[column]:
            return titles_an_axis(titles[column]) or bool((np.diff(values) == 1).all())
        return (
            len(values) >= 20
            and likeness(values, values * 0) >= Likeness.SPECTRAL
            and column < columns[-1]
        )

    axes = set(filter(is_axis, columns[:6] + columns[-2:]))
    return axes if len(axes) < len(columns) else set()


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
