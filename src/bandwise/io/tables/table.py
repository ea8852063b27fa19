"""From a grid to its spectra, whichever way they run."""

from collections.abc import Iterable, Iterator

from bandwise.errors import BandwiseError
from bandwise.io.block import Block, NoSpectra
from bandwise.io.tables.column_values import column_values
from bandwise.io.tables.grid import Grid, with_known_numbers
from bandwise.io.tables.in_columns import spectra_in_columns
from bandwise.io.tables.in_rows import spectra_in_rows
from bandwise.io.tables.layout import find_axis, head_of, no_axis
from bandwise.io.tables.long import spectra_in_long
from bandwise.io.tables.plain_columns import plain_columns
from bandwise.io.tables.without_axis import spectra_without_axis

_WIDE = 100


def read_table(grid: Grid, layout: str | None) -> Iterator[Block]:
    """The spectra of a grid, which run as `layout` says, or else as its axis shows."""
    taken, blocks = _opened(grid, layout)
    for block in blocks:
        block.layout = taken
        yield block


def holds_spectra(grid: Grid, layout: str | None) -> bool:
    """Whether a worksheet is one to choose from, even if it has a fault."""
    try:
        head = head_of(grid)
        axis = find_axis(head, grid.notation, layout)
        if axis and layout != "long":
            return len(axis.positions) >= 5
        return any(len(block.axis) >= 5 for block in _opened(grid, layout)[1])
    except NoSpectra:
        return False
    except BandwiseError:
        return True


def _opened(grid: Grid, layout: str | None) -> tuple[str, Iterable[Block]]:
    if grid.delimiter and layout in (None, "columns") and (table := plain_columns(grid)):
        return "columns", spectra_in_columns([table], 0)
    head = head_of(grid)
    if layout in (None, "long") and (blocks := spectra_in_long(grid, head, layout == "long")):
        return "long", blocks
    axis = find_axis(head, grid.notation, layout)
    if axis and axis.in_header:
        return "rows", spectra_in_rows(grid, axis.line)
    if axis:
        width = len(head[max(head)])
        if grid.delimiter and width > _WIDE + axis.line:
            grid = with_known_numbers(grid, axis.line + 1, width)
        return "columns", spectra_in_columns(column_values(grid, axis.line), axis.line)
    if layout in ("rows", "columns"):
        return layout, spectra_without_axis(grid, in_rows=layout == "rows")
    raise no_axis(head, grid.notation)
