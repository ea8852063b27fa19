"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError, Option
from bandwise.io.block import Block, NoSpectra
from bandwise.io.tables.grid import Grid, Row, Run
from bandwise.io.tables.numbers import Notation
from bandwise.io.tables.table import holds_spectra, read_table
from bandwise.spectra.metadata import spelling_key
from bandwise.spectra.spectra import cell_text
from bandwise.utils.wording import listed

_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>(?:[^<]|<(?!/?c[ >]))*+</c>')
_FAR, _MOST_STRAYS = 1000, 100
"""A few cells beyond this many empty rows or columns are no part of the table."""


def read_workbook(raw: bytes, sheet: str | None, layout: str | None) -> Iterator[Block]:
    """The spectra in the worksheet `sheet`, or else in the only one that has any."""
    notes: list[str] = []
    grids = worksheets(raw, sheet, notes)
    names = [name for name, grid in grids.items() if len(grids) == 1 or holds_spectra(grid, layout)]
    if len(names) > 1:
        cause = f"has spectra in sheets {listed(names, 30)}."
        raise BandwiseError(cause, "Choose one, for example with {}.", Option("sheet", names[0]))
    if not names:
        raise NoSpectra(f"no spectra were found in any of its sheets, {listed(grids)}.")
    if len(grids) > 1:
        notes.append(f"read sheet '{names[0]}', the only one with spectra.")
    for block in read_table(grids[names[0]], layout):
        block.notes += notes
        yield block


def worksheets(
    raw: bytes, only: str | None = None, notes: list[str] | None = None
) -> dict[str, Grid]:
    """The visible sheets by name, or `only` that one. What is left out is added to `notes`."""
    import python_calamine as calamine

    try:
        content = _without_strays(raw, [] if notes is None else notes)
        with calamine.CalamineWorkbook.from_filelike(BytesIO(content)) as book:
            sheets = [
                each
                for each in book.sheets_metadata
                if each.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            if only is None:
                names = [
                    each.name
                    for each in sheets
                    if each.visible == calamine.SheetVisibleEnum.Visible
                ]
            else:
                names = [_sheet_called(only, [each.name for each in sheets])]
            return {name: _grid(book, name) for name in names}
    except calamine.PasswordError as error:
        raise BandwiseError("needs a password.", "Save it again without one.") from error
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        NotImplementedError,
        UnicodeDecodeError,
    ) as error:
        if "limit exceeded" in str(error):
            raise BandwiseError(
                f"has a sheet that is too large ({error}).",
                "Delete any cells far from the table, or save the table as CSV.",
            ) from error
        raise BandwiseError(
            f"cannot be opened as a workbook ({error}).",
            "Open it in Excel, and save it again as .xlsx without a password.",
        ) from error


def _sheet_called(wanted: str, names: list[str]) -> str:
    for name in names:
        if spelling_key(name) == spelling_key(wanted):
            return name
    cause = f"has no sheet '{wanted}'. Its sheets are {listed(names, 30)}."
    raise BandwiseError(cause, "Check {}.", Option("sheet"))


def _without_strays(raw: bytes, notes: list[str]) -> bytes:
    """Calamine fills in every cell up to the last one, which takes a gigabyte for one far stray."""
    if not raw.startswith(b"PK"):
        return raw
    with zipfile.ZipFile(BytesIO(raw)) as archive:
        members = archive.infolist()
        limits.check_bytes(sum(member.file_size for member in members), "unpacked")
        sparse = [member for member in members if _is_sparse(archive, member)]
        if not sparse:
            return raw
        trimmed = BytesIO()
        with zipfile.ZipFile(trimmed, "w") as copy:
            for member in members:
                content = archive.read(member)
                copy.writestr(
                    member.filename, _trimmed(content, notes) if member in sparse else content
                )
    return trimmed.getvalue()


def _is_sparse(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    """Whether a sheet spans more cells than it has bytes."""
    if not member.filename.startswith("xl/worksheets/"):
        return False
    with archive.open(member) as sheet:
        last = _LAST_CELL.search(sheet.read(4096))
    return bool(last and _column_number(last[1]) * int(last[2]) > max(member.file_size, 100_000))


def _trimmed(sheet: bytes, notes: list[str]) -> bytes:
    cells = _FILLED_CELL.findall(sheet)
    if not cells:
        return sheet
    rows = np.array([int(row) for _, row in cells])
    columns = np.array([_column_number(letters) for letters, _ in cells])
    far = np.flatnonzero((rows > _end_of_table(rows)) | (columns > _end_of_table(columns)))
    if not 0 < len(far) <= _MOST_STRAYS:
        return sheet
    strays = [cells[index] for index in far]
    notes.append(
        f"left out cell {listed(b''.join(cell).decode() for cell in strays)}, far from the table."
    )
    return _FILLED_CELL.sub(lambda cell: b"" if cell.groups() in strays else cell[0], sheet)


def _end_of_table(lines: np.ndarray) -> int:
    used = np.unique(lines)
    gaps = np.flatnonzero(np.diff(used) > _FAR)
    return int(used[gaps[0] if len(gaps) else -1])


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _grid(book: Any, name: str) -> Grid:
    from python_calamine import CellError, MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in .ods
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merged = []
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in cells:
        if CellError in map(type, row):
            row[:] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
    for (top, left), (bottom, right) in merged:
        # A merged label holds for each of its cells. A title across the sheet stays one cell.
        if top < len(cells) and left < len(cells[top]) and (left > 0 or right == left):
            for row in cells[top : bottom + 1]:
                row[left : right + 1] = [cells[top][left]] * len(row[left : right + 1])

    def rows(run: Run | None = None) -> Iterator[Row]:
        return (list(map(cell_text, row)) for row in cells)

    typed = (cell for row in islice(cells, 200) for cell in row[:50] if isinstance(cell, str))
    return Grid(rows, Notation("", Notation.of(typed).decimal_comma))
