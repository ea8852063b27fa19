"""Playwright cannot drive an ordinary Firefox, so this speaks WebDriver BiDi to it."""

import json
import os
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


class Firefox:
    def __init__(self, connection):
        self._connection, self._ids = connection, count()
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.getTree")["result"]["contexts"][0]["context"]

    def send(self, method, **parameters):
        id = next(self._ids)
        self._connection.send(json.dumps({"id": id, "method": method, "params": parameters}))
        while (answer := json.loads(self._connection.recv(60))).get("id") != id:
            pass
        return answer

    def wait_for(self, expression):
        """The first value that is not empty. While a page loads there is none."""
        target = {"context": self.tab}
        for _ in range(600):
            answer = self.send(
                "script.evaluate", expression=expression, target=target, awaitPromise=True
            )
            value = answer.get("result", {}).get("result", {})
            if value.get("value"):
                return value
            time.sleep(0.1)
        pytest.fail(f"{expression} stayed empty: {answer}")

    def element(self, selector):
        script = f"document.readyState == 'complete' && document.querySelector({selector!r})"
        return {"sharedId": self.wait_for(script)["sharedId"]}

    def text(self, selector):
        return self.wait_for(f"document.querySelector({selector!r}).textContent")["value"]

    def click(self, selector):
        self.element(selector)
        self.wait_for(f"document.querySelector({selector!r}).click() ?? true")

    def choose(self, *paths):
        chooser, files = self.element(".drop input"), list(map(str, paths))
        self.send("input.setFiles", context=self.tab, element=chooser, files=files)


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("put Firefox on the PATH to test in it")
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in OFFLINE.items())
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [program, "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0", "about:blank"]
    home = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=home) as process:
        try:
            addresses = (re.search(r"ws://\S+", line) for line in process.stderr)
            with connect(f"{next(filter(None, addresses))[0]}/session", proxy=None) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def test_from_training_to_a_verdict_its_figure_and_back(
    firefox, server, make_spectra, write_csv, write_files
):
    paths = write_files(make_spectra("ed", samples=1, seed=5), ["one.csv", "two.csv"])
    address = f"{server.address}/train"
    firefox.send("browsingContext.navigate", context=firefox.tab, url=address, wait="complete")
    firefox.choose(write_csv(make_spectra("de", samples=12)))
    firefox.click("button.main")
    firefox.click("a.main")
    firefox.element("#model")
    firefox.choose(*paths)
    firefox.click("#line-2")
    assert firefox.text("#totals") == "2 spectra: 2 identified."
    assert "d: mean" in firefox.text("figure .legend")
    firefox.click("[href='/history']")
    assert firefox.text(".list .name a") == "Identification: one.csv and 1 more"
    firefox.send("browsingContext.traverseHistory", context=firefox.tab, delta=-1)
    assert "d: mean" in firefox.text("figure .legend")
