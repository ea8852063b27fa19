"""What the report costs beside `train`, and the web page beside the Python calls."""

import tempfile
import threading
import time
from pathlib import Path

import httpx
import numpy as np
import uvicorn
from common import SHARED, print_row, timed

import bandwise as bw
from bandwise import report
from bandwise.io.writing import as_table
from bandwise.web.app import create_app
from bandwise.web.server import listen


def plastics() -> bw.Spectra:
    data = np.load(SHARED / "data" / "large" / "plastics_big_ftir.npz")
    return bw.Spectra(data["X"], data["axis"], "cm-1", "transmittance", data["y"], data["group"])


def report_row(name: str, spectra: bw.Spectra, path: Path) -> None:
    training, model = timed(lambda: bw.train(spectra))
    writing, _ = timed(lambda: report.write(model, path))
    size = f"{path.stat().st_size / 1e6:.1f}"
    shape = "{:,} x {:,}".format(*spectra.values.shape)
    print_row(name, shape, f"{training:.2f}", f"{writing:.2f}", f"{writing / training:.0%}", size)


def web_rows(client: httpx.Client, model: bw.Model, folder: Path) -> None:
    spectra, table = bw.simulate_orchids(seed=1), folder / "orchids.csv"
    as_table(spectra).to_csv(table, index=False)
    paths = [folder / f"{row}.csv" for row in range(200)]
    for path, values in zip(paths, spectra.values, strict=False):
        np.savetxt(path, np.c_[spectra.axis, values], "%.6f", ",")

    def post(address: str, files: list[Path]) -> dict:
        form = [("files", (path.name, path.read_bytes())) for path in files]
        return client.post(address, files=form).raise_for_status().json()

    def train_on_page() -> None:
        upload = f"/api/uploads/{post('/api/uploads', [table])['key']}"
        client.post(f"{upload}/preview", json={})
        job = f"/api/trainings/{client.post(f'{upload}/train', json={}).json()['key']}"
        while not (status := client.get(job).json())["model"]:
            assert not status["error"], status["error"]
            time.sleep(0.2)

    def identifying(files: list[Path]) -> tuple:
        return lambda: model.identify(bw.read(files)), lambda: post("/api/batches", files)

    jobs = {
        "Identify 1 file": identifying(paths[:1]),
        "Identify 200 files": identifying(paths),
        "Read, train and report": (lambda: report.html(bw.train(bw.read(table))), train_on_page),
    }
    for name, pair in jobs.items():
        python, page = (timed(job, 2)[0] for job in pair)
        print_row(name, f"{python:.2f}", f"{page:.2f}", f"{page / python:.2f}")


def main(folder: Path) -> None:
    orchids = bw.simulate_orchids()
    model = bw.train(orchids, validate=False)
    print_row("Data", "Size", "Train (s)", "Report (s)", "Report / train", "Report (MB)")
    print_row(*["---"] * 6)
    report_row("Plastics", plastics(), folder / "report.html")
    report_row("Simulated orchids", orchids, folder / "report.html")

    print()
    print_row("Simulated orchids", "Python (s)", "Web page (s)", "Page / Python")
    print_row(*["---"] * 4)
    server = uvicorn.Server(uvicorn.Config(create_app([("model", model)]), log_level="warning"))
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=600) as client:
                web_rows(client, model, folder)
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
