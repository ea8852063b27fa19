"""Reading speed beside pandas: a folder of two-column files, and one wide table."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_row, timed

import bandwise as bw


def write_folder(folder: Path, n_files: int = 1000, n_points: int = 7157) -> list[Path]:
    rng = np.random.default_rng(0)
    template = "".join(f"{x:.4f},%.6f\n" for x in np.linspace(4000, 550, n_points))
    paths = [folder / f"sample{number}.csv" for number in range(n_files)]
    folder.mkdir()
    for path in paths:
        path.write_text(template % tuple(rng.random(n_points)), encoding="ascii")
    return paths


def write_table(path: Path, n_spectra: int = 5000, n_points: int = 1868) -> None:
    rng = np.random.default_rng(0)
    header = ",".join(f"{x:.3f}" for x in np.linspace(4000, 400, n_points))
    template = "s%d,class%d" + ",%.6f" * n_points + "\n"
    rows = (template % (row, row % 13, *rng.random(n_points)) for row in range(n_spectra))
    path.write_text(f"name,type,{header}\n{''.join(rows)}", encoding="ascii")


def main() -> None:
    print_row("Input", "Bandwise (s)", "pandas.read_csv (s)", "Speed-up")
    print_row(*["---"] * 4)
    with tempfile.TemporaryDirectory() as scratch:
        folder, table = Path(scratch, "files"), Path(scratch, "table.csv")
        paths = write_folder(folder)
        write_table(table)
        cases = {
            "1,000 files of 7,157 points": (
                lambda: bw.read(folder),
                lambda: np.array([pd.read_csv(path, header=None)[1] for path in paths]),
            ),
            "One table of 5,000 x 1,868": (lambda: bw.read(table), lambda: pd.read_csv(table)),
        }
        for name, jobs in cases.items():
            ours, theirs = (timed(job, repeats=3)[0] for job in jobs)
            print_row(name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
