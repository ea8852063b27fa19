"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.io.block import Block, NoSpectra
from bandwise.io.formats.text import read_grid
from bandwise.io.tables.grid import Grid, Row, Run
from bandwise.io.tables.layout import find_layout
from bandwise.io.tables.numbers import Notation
from bandwise.spectra.metadata import spelling_key
from bandwise.spectra.spectra import cell_text
from bandwise.utils.wording import listed


def read_workbook(path: Path, sheet: str | None) -> Iterator[Block]:
    grids = worksheets(path, sheet)
    names = [name for name, grid in grids.items() if len(grids) == 1 or _holds_spectra(grid)]
    if len(names) > 1:
        raise BandwiseError(f"has spectra in sheets {listed(names, 30)}. Choose one with --sheet.")
    if not names:
        raise NoSpectra(f"no spectra were found in any of its sheets, {listed(grids)}.")
    for number, block in enumerate(read_grid(grids[names[0]])):
        if len(grids) > 1 and not number:
            block.notes.append(f"read sheet '{names[0]}', the only one with spectra.")
        yield block


def worksheets(path: Path, only: str | None = None) -> dict[str, Grid]:
    """The visible sheets by name, or the one asked for."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_unpacked_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            if only is not None:
                names = [s.name for s in sheets if spelling_key(s.name) == spelling_key(only)]
                if not names:
                    there = listed((s.name for s in sheets), 30)
                    raise BandwiseError(f"has no sheet '{only}'. Its sheets are {there}.")
            return {name: _grid(book, name) for name in names}
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise BandwiseError(
            f"cannot be opened as a workbook ({error}). Open it in Excel and save it again as "
            ".xlsx, without a password."
        ) from error


def _check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), "unpacked")


def _grid(book: Any, name: str) -> Grid:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in .ods and .xlsb
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), None
    cells = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in merged or ():
        # A merged label holds for each of its cells. A title across the sheet stays one cell.
        if top < len(cells) and left < len(cells[top]) and (left > 0 or right == left):
            for row in cells[top : bottom + 1]:
                row[left : right + 1] = [cells[top][left]] * len(row[left : right + 1])

    def rows(run: Run | None = None) -> Iterator[Row]:
        return (list(map(cell_text, row)) for row in cells)

    typed = (c for row in islice(cells, 200) for c in row[:50] if isinstance(c, str))
    return Grid(rows, Notation("", Notation.of(typed).decimal_comma))


def _holds_spectra(grid: Grid) -> bool:
    try:
        return len(find_layout(grid).axis) >= 5
    except NoSpectra:
        return False
