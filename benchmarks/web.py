"""What the web page costs beside the Python calls, from the upload to the result's page."""

import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import numpy as np
import pandas as pd
import uvicorn
from common import SHARED, print_row, timed

import bandwise as bw
from bandwise import report
from bandwise.io import read_batches
from bandwise.web.app import create_app
from bandwise.web.server import listen

MANY = 10_000


def write_table(path: Path, data: dict, rows: np.ndarray) -> Path:
    about = pd.DataFrame({"sample": data["group"][rows], "class": data["y"][rows]})
    values = pd.DataFrame(data["X"][rows], columns=data["axis"])
    pd.concat([about, values], axis=1).to_csv(path, index=False, float_format="%.6g")
    return path


class Page:
    """The requests that a browser makes."""

    def __init__(self, client: httpx.Client) -> None:
        self.client = client

    def run(self, task: str, path: Path, **settings: str) -> str:
        files = {"files": (path.name, path.read_bytes())}
        address = self.client.post(f"/drop/{task}", params=settings, files=files).json()["address"]
        if task in ("train", "update"):
            self.client.get(address)  # where the user checks what was understood
            address = self.client.post(f"/start/{task}?{urlsplit(address).query}").json()["address"]
        while "ended" not in self.client.get(f"{address}/progress").json():
            time.sleep(0.2)
        assert 'class="problem" role="alert" data-options' not in self.client.get(address).text
        return address


def main(folder: Path) -> None:
    data = dict(np.load(SHARED / "data" / "chickpea_nir.npz"))
    rows = np.arange(len(data["X"]))
    training = write_table(folder / "training.csv", data, rows[rows % 5 > 0])
    new = write_table(folder / "new.csv", data, rows[::5])
    one = write_table(folder / "one.csv", data, rows[:1])
    many = write_table(folder / "many.csv", data, np.resize(rows, MANY))
    model = bw.train(bw.read(training), validate=False)
    model.save(folder / "model.bwm")
    library = bw.prepare_library(training)

    app = create_app(folder / "kept", [folder / "model.bwm"])
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=600) as client:
                page, sha256 = Page(client), model.sha256
                added = page.run("library", training).rpartition("/")[2]
                jobs = {
                    "Identify 1": (
                        lambda: model.identify(read_batches(one)),
                        lambda: page.run("identify", one, model=sha256),
                    ),
                    f"Identify {MANY:,}": (
                        lambda: model.identify(read_batches(many)),
                        lambda: page.run("identify", many, model=sha256),
                    ),
                    "Verify 190": (
                        lambda: model.verify(read_batches(new)),
                        lambda: page.run("verify", new, model=sha256),
                    ),
                    "Search 190": (
                        lambda: bw.search(library, new),
                        lambda: page.run("search", new, library=added),
                    ),
                    "Train on 760, with the report": (
                        lambda: report.html(bw.train(bw.read(training))),
                        lambda: page.run("train", training),
                    ),
                    "Update with 190, with the report": (
                        lambda: report.html(bw.update(model, bw.read(new))),
                        lambda: page.run("update", new, model=sha256),
                    ),
                }
                print_row("Chickpeas, 331 points", "Python (s)", "Web page (s)")
                print_row(*["---"] * 3)
                for name, pair in jobs.items():
                    print_row(name, *(f"{timed(job, 2)[0]:.2f}" for job in pair))
                result = page.run("identify", many, model=sha256)
                for query in "page=100", "find=row09", "show=not-passed", "open=1":
                    seconds, _ = timed(lambda query=query: client.get(f"{result}?{query}"), 2)
                    print_row(f"Show {MANY:,}: {query}", "", f"{seconds:.2f}")
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
