"""Several tables out: as the sheets of one workbook, or the first of them as CSV."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from bandwise.io.writing import check_table_name, write_table, write_workbook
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
        write_workbook(tables, file)
    return list(tables)
