"""Any input as one table."""

from typing import Any

from bandwise.io import files_in, read
from bandwise.io.folders import Data
from bandwise.io.writing import as_table, check_table_name, write_table
from bandwise.spectra import Spectra
from bandwise.utils.atomic import PathLike, check_output


def convert(data: Data, output: PathLike, **options: Any) -> Spectra:
    """Write any input as one CSV or xlsx table, which reads back as the same spectra."""
    check_table_name(output, (".csv", ".xlsx"))
    check_output(output, [*files_in(data), *filter(None, [options.get("labels")])])
    spectra = read(data, **options)
    write_table(as_table(spectra), output)
    return spectra
