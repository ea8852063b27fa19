"""Reading speed beside pandas: tables as people save them, and folders of small files."""

import csv
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_row

import bandwise as bw

FORMS = {
    "plain": {},
    "CRLF": {"lineterminator": "\r\n"},
    "tabs": {"sep": "\t"},
    "semicolons and decimal commas": {"sep": ";", "decimal": ","},
    "every cell quoted": {"quoting": csv.QUOTE_ALL},
}
FILES = {
    "1,000 files of 7,157 points": (1000, 7157, "", "{x:.4f},%.6f\n"),
    "1,000 files of 228 points and 4 columns": (
        1000,
        228,
        "Wavelength (nm),Absorbance (AU),Reference Signal,Sample Signal\n",
        "{x:.4f},%.6f,8000,5000\n",
    ),
}


def table_of(n_spectra: int, n_points: int) -> pd.DataFrame:
    values = np.random.default_rng(0).random((n_spectra, n_points)).round(6)
    described = {"name": [f"s{row}" for row in range(n_spectra)]}
    described["type"] = [f"class{row % 13}" for row in range(n_spectra)]
    index = pd.MultiIndex.from_frame(pd.DataFrame(described))
    axis = pd.Index(np.linspace(4000, 400, n_points).round(3), name="wavenumber")
    return pd.DataFrame(values, index, axis)


def write_folder(folder: Path, n_files: int, n_points: int, header: str, line: str) -> list[Path]:
    rng = np.random.default_rng(0)
    template = header + "".join(line.format(x=x) for x in np.linspace(4000, 550, n_points))
    paths = [folder / f"sample{number}.csv" for number in range(n_files)]
    folder.mkdir()
    for path in paths:
        path.write_text(template % tuple(rng.random(n_points)), encoding="ascii")
    return paths


def seconds(job: Callable[[], object]) -> np.ndarray:
    """On the clock, and of the processor."""
    start = np.array([time.perf_counter(), time.process_time()])
    job()
    return np.array([time.perf_counter(), time.process_time()]) - start


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    """The best of three runs, taken in turns."""
    own, peer = np.min([[seconds(ours), seconds(theirs)] for _ in range(3)], axis=0)
    print_row(name, f"{own[0]:.2f}", f"{peer[0]:.2f}", *(f"{ratio:.2f}x" for ratio in own / peer))


def compare_table(name: str, table: pd.DataFrame, path: Path, **form: object) -> None:
    table.to_csv(path, **form)
    notation = {key: form[key] for key in ("sep", "decimal") if key in form}
    compare(name, partial(bw.read, path), partial(pd.read_csv, path, **notation))


def read_each(paths: list[Path]) -> list[pd.DataFrame]:
    return list(map(pd.read_csv, paths))


def main() -> None:
    print_row("Input", "Bandwise (s)", "pandas.read_csv (s)", "Time", "Processor time")
    print_row(*["---"] * 5)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.csv")
        table = table_of(5000, 1868)
        for name, form in FORMS.items():
            compare_table(f"5,000 x 1,868, {name}", table, path, **form)
        labels_last = table.reset_index()[[*table.columns, "name", "type"]]
        compare_table("5,000 x 1,868, labels last", labels_last, path, index=False)
        compare_table("5,000 x 1,868, in columns", table.droplevel("type").T, path)
        compare_table("500 x 1,868", table[:500], path)
        compare_table("500 x 1,868, long", table[:500].stack().to_frame("absorbance"), path)
        compare_table("5,000 x 125", table_of(5000, 125), path)
        for number, (name, files) in enumerate(FILES.items()):
            folder = Path(scratch, str(number))
            compare(
                name, partial(bw.read, folder), partial(read_each, write_folder(folder, *files))
            )


if __name__ == "__main__":
    main()
