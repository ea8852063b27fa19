"""Several tables out: as the sheets of one workbook, or the first of them as CSV."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from bandwise.io.writing import check_table_name, write_table
from bandwise.utils.atomic import PathLike, replacing

SUFFIXES = (".csv", ".xlsx")


def write_tables(tables: Mapping[str, pd.DataFrame], path: PathLike) -> list[str]:
    """Write as many of the titled `tables` as the format holds, and return their titles."""
    check_table_name(path, SUFFIXES)
    if Path(path).suffix.lower() == ".csv":
        title, first = next(iter(tables.items()))
        write_table(first, path)
        return [title]
    with replacing(path) as file:
        try:
            with Workbook(file, {"constant_memory": True}) as book:
                for title, frame in tables.items():
                    _add_sheet(book, title, frame)
        except FileCreateError as error:
            raise error.args[0] from error
    return list(tables)


def _add_sheet(book: Any, title: str, frame: pd.DataFrame) -> None:
    cells = frame.replace([np.inf, -np.inf], np.nan).astype(object)
    sheet = book.add_worksheet(title)
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    sheet.freeze_panes(1, 0)
    for column, header in enumerate(frame.columns):
        longest = max(len(str(cell)) for cell in (header, *cells[header].head(200)))
        sheet.set_column(column, column, min(longest + 2, 60))
    sheet.write_row(0, 0, list(frame.columns), book.add_format({"bold": True}))
    for row, values in enumerate(cells.where(cells.notna(), None).to_numpy(), start=1):
        sheet.write_row(row, 0, values)
