import io
import shutil
import threading
import time
from contextlib import ExitStack
from urllib.parse import parse_qsl, urlsplit

import httpx
import numpy as np
import pandas as pd
import pytest
import uvicorn
from bs4 import BeautifulSoup

from bandwise.web import tasks
from bandwise.web.app import create_app
from bandwise.web.server import listen


class Server:
    """Bandwise on loopback with a limit of 2 MB, and what a browser would ask of it."""

    def __init__(self, folder, model_file):
        self.folder, self.model_file, self.port = folder, model_file, 0
        self._running = ExitStack()

    def start(self, model_files=None, watch=None, max_megabytes=2):
        self.stop()
        given = [self.model_file] if model_files is None else model_files
        self.app = create_app(self.folder, given, watch, max_megabytes)
        listener = self._running.enter_context(listen(self.port))
        self.port = listener.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_level="warning"))
        thread = threading.Thread(target=self._server.run, args=([listener],))
        thread.start()
        self._running.callback(thread.join)
        self._running.callback(setattr, self._server, "should_exit", True)
        client = httpx.Client(base_url=self.address, trust_env=False, timeout=60)
        self.client = self._running.enter_context(client)

    def stop(self):
        self._running.close()

    def page(self, address):
        response = self.client.get(address, headers={"accept": "text/html"})
        return BeautifulSoup(response.text, "html.parser")

    def texts(self, address, selector):
        return [" ".join(each.text.split()) for each in self.page(address).select(selector)]

    def form(self, paths):
        root = self.folder.parent
        return [("files", (path.relative_to(root).as_posix(), path.read_bytes())) for path in paths]

    def drop(self, task, paths, **settings):
        """The address that the browser goes to, once any job has ended."""
        answer = self.client.post(f"/drop/{task}", params=settings, files=self.form(paths))
        return self.ended(answer.raise_for_status().json()["address"])

    def press(self, address, wait=True, **changes):
        """Press the button of the form at `address`."""
        path, query = urlsplit(address)[2:4]
        task, settings = path.strip("/") or "identify", dict(parse_qsl(query)) | changes
        job = self.client.post(f"/start/{task}", params=settings).json()["address"]
        return self.ended(job) if wait else job

    def ended(self, address):
        while address.split("/")[-1] in self.app.state.runner.running:
            time.sleep(0.01)
        return address

    def table(self, address):
        link = self.page(address).select_one("#as-csv")["href"]
        return pd.read_csv(io.BytesIO(self.client.get(link).content))


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("given") / "abc.bwm"
    model.save(path)
    return path


@pytest.fixture
def server(model_file, tmp_path):
    """A server of its own, which was given the model abc.bwm."""
    server = Server(tmp_path / "kept", model_file)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def client(server):
    return server.client


@pytest.fixture
def held_training(monkeypatch):
    """An event. Until it is set, a training stays at its first step."""
    go_on, train = threading.Event(), tasks.train

    def held(spectra, progress, **options):
        while not go_on.wait(0.01):
            progress("Training", 1, 4)
        return train(spectra, progress=progress, **options)

    monkeypatch.setattr(tasks, "train", held)
    yield go_on
    go_on.set()


@pytest.fixture
def write_files(tmp_path):
    """Writes each spectrum as a two-column file, under the name given for it."""

    def write(spectra, names):
        paths = [tmp_path / name for name in names]
        for path, values in zip(paths, spectra.values, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savetxt(path, np.c_[spectra.axis, values], delimiter=",")
        return paths

    return write


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("put Chromium on the PATH to test in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        arguments = ["--disable-gpu", *offline]
        browser = playwright.chromium.launch(executable_path=chromium, args=arguments)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that lists its `errors` and the addresses that it `asked` for."""
    page = browser.new_page(viewport={"width": 1100, "height": 900})
    page.set_default_timeout(60_000)
    page.errors, page.asked = [], []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: page.asked.append(request.url))
    yield page
    page.close()
