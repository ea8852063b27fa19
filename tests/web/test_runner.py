import errno
import os

import pytest

from bandwise.web import tasks


@pytest.fixture
def form(server, make_spectra, write_csv):
    return server.drop("train", [write_csv(make_spectra("ab", samples=5))])


def test_a_training_can_be_stopped_and_not_deleted_before(server, form, held_training):
    training = server.press(form, wait=False)
    assert server.texts("/history", ".reason") == ["Running"]
    assert server.client.post(training.replace("results", "delete")).status_code == 400
    server.client.post(f"{training}/stop")
    assert "You stopped this" in server.texts(server.ended(training), "main .problem")[0]
    assert server.texts("/models", ".name a") == ["abc.bwm"]


def test_a_training_that_a_restart_cut_off_says_so(server, form, held_training):
    training = server.press(form, wait=False)
    earlier = server.app.state.runner
    server.start()
    assert "Bandwise stopped before" in server.texts(training, "main .problem")[0]
    assert server.texts(training, "button.main") == ["Train"]
    earlier.running[training.split("/")[-1]].stopping = True


def test_a_full_disk_fails_the_job_with_its_cause(server, form, held_training, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    training = server.press(form, wait=False)
    monkeypatch.setattr(os, "fsync", full)
    held_training.set()
    assert "No space left" in server.texts(server.ended(training), "main .problem")[0]
    assert len(list((server.folder / "models").iterdir())) == 1
    assert not list(server.folder.rglob("*.part"))


def test_an_unforeseen_failure_ends_the_job(server, form, monkeypatch):
    monkeypatch.setattr(tasks, "train", lambda *_, **__: 1 / 0)
    assert "ZeroDivisionError" in server.texts(server.press(form), "main .problem")[0]
