"""Any input as one table."""

from typing import Any

from bandwise.io import files_in, read
from bandwise.io.folders import Data
from bandwise.io.writing import as_table, check_table_name, write_table
from bandwise.spectra import Spectra
from bandwise.utils.atomic import PathLike
from bandwise.utils.outputs import CONVERTED, check_kind, check_place


def convert(data: Data, output: PathLike, **options: Any) -> Spectra:
    """Write any input as one CSV or xlsx table, which reads back as the same spectra.

    Parameters
    ----------
    data : path or list of paths
        Files, folders and zip archives of folders.
    output : path
        The table to write. It replaces only a table that was converted earlier.
    **options
        Those of `read`.

    Returns
    -------
    Spectra
        What was written.
    """
    check_table_name(output, (".csv", ".xlsx"))
    inputs = [*files_in(data), *filter(None, [options.get("labels")])]
    check_place(output, inputs)
    check_kind(output, CONVERTED)
    spectra = read(data, **options)
    write_table(as_table(spectra), output)
    return spectra
