import shutil
import threading

import httpx
import numpy as np
import pytest
import uvicorn

from bandwise.web.app import create_app
from bandwise.web.server import listen


@pytest.fixture
def address(model):
    """A server of its own on loopback, with the model abc.bwm and a limit of 2 MB."""
    config = uvicorn.Config(create_app([("abc.bwm", model)], 2), log_level="warning")
    server = uvicorn.Server(config)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client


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
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that lists its `errors` and the addresses that it `asked` for."""
    page = browser.new_page(viewport={"width": 1100, "height": 900})
    page.set_default_timeout(90_000)
    page.errors, page.asked = [], []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: page.asked.append(request.url))
    yield page
    page.close()
