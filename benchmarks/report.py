"""What the report costs beside `train`."""

import tempfile
from pathlib import Path

import numpy as np
from common import SHARED, print_row, timed

import bandwise as bw
from bandwise import report


def plastics() -> bw.Spectra:
    data = np.load(SHARED / "data" / "large" / "plastics_big_ftir.npz")
    return bw.Spectra(data["X"], data["axis"], "cm-1", "transmittance", data["y"], data["group"])


def report_row(name: str, spectra: bw.Spectra, path: Path) -> None:
    training, model = timed(lambda: bw.train(spectra))
    writing, _ = timed(lambda: report.write(model, path))
    size = f"{path.stat().st_size / 1e6:.1f}"
    shape = "{:,} x {:,}".format(*spectra.values.shape)
    print_row(name, shape, f"{training:.2f}", f"{writing:.2f}", f"{writing / training:.0%}", size)


def main(folder: Path) -> None:
    orchids = bw.simulate_orchids()
    print_row("Data", "Size", "Train (s)", "Report (s)", "Report / train", "Report (MB)")
    print_row(*["---"] * 6)
    report_row("Plastics", plastics(), folder / "report.html")
    report_row("Simulated orchids", orchids, folder / "report.html")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
