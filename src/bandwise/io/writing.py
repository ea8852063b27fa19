"""Tables out: CSV, Excel and JSON."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.spectra import Spectra
from bandwise.utils.atomic import PathLike, replacing

if TYPE_CHECKING:
    from pandas import DataFrame

FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run. In CSV it gets an apostrophe, which reading takes off."""

CONVERTED_BY = "converted_by"
"""The column that marks a table as one that `convert` may replace. Reading takes it off."""

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384


def check_table_name(
    path: PathLike, suffixes: tuple[str, ...] = (".csv", ".xlsx", ".json")
) -> None:
    """Refuse a name that ends in none of the `suffixes`, and so chooses no format."""
    if Path(path).suffix.lower() not in suffixes:
        raise BandwiseError(f"the name must end in {' or '.join(suffixes)}.", source=path)


def as_table(spectra: Spectra) -> "DataFrame":
    """The frame of the spectra, with the mark of a table that `convert` may replace."""
    metadata = {title: cells for title, cells in spectra.metadata.items() if title != CONVERTED_BY}
    table = spectra.replace(metadata=metadata).to_frame()
    n_own = 3 if spectra.groups is not None else 1 + (spectra.labels is not None)
    table.insert(n_own, CONVERTED_BY, "Bandwise")
    return table


def write_table(frame: "DataFrame", path: PathLike) -> None:
    """Write the columns of `frame` in the format that the name ends in. Text stays text."""
    check_table_name(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx" and (len(frame) >= EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS):
        raise BandwiseError(
            "the table is too large for an Excel sheet.", "Save it as .csv.", source=path
        )
    with replacing(path) as file:
        writers = {".csv": _write_csv, ".xlsx": _write_xlsx, ".json": _write_json}
        writers[suffix](frame, file)


def _write_csv(frame: "DataFrame", file: BinaryIO) -> None:
    text = frame.select_dtypes(exclude=["number", "bool"])
    safe = frame.copy(deep=False)
    for header in text:
        safe[header] = text[header].map(_inert)
    safe.columns = [_inert(header) for header in frame.columns]
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    safe.to_csv(file, index=False, encoding="utf-8-sig", lineterminator="\r\n")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _write_xlsx(frame: "DataFrame", file: BinaryIO) -> None:
    write_workbook({"Sheet1": frame}, file)


def write_workbook(tables: Mapping[str, "DataFrame"], file: BinaryIO) -> None:
    """A sheet for each of the titled `tables`."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Without ZIP64, which is used only where it is needed, a sheet ends near 46 million cells.
    settings = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "use_zip64": True}
    try:
        with Workbook(file, settings) as book:
            for title, frame in tables.items():
                _add_sheet(book, title, frame)
    except FileCreateError as error:
        raise error.args[0] from error


def _add_sheet(book: Any, title: str, frame: "DataFrame") -> None:
    cells = frame.replace([np.inf, -np.inf], np.nan).astype(object)
    sheet = book.add_worksheet(title)
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    sheet.freeze_panes(1, 0)
    for column, header in enumerate(frame.columns):
        if isinstance(header, str):
            longest = max(len(str(cell)) for cell in (header, *cells[header].head(200)))
            sheet.set_column(column, column, min(longest + 2, 60))
    sheet.write_row(0, 0, list(frame.columns), book.add_format({"bold": True}))
    for row, values in enumerate(cells.where(cells.notna(), None).to_numpy(), start=1):
        sheet.write_row(row, 0, values)


def _write_json(frame: "DataFrame", file: BinaryIO) -> None:
    text = frame.to_json(
        orient="records", indent=2, force_ascii=False, double_precision=15, date_format="iso"
    )
    file.write(text.encode())
