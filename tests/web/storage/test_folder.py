import pickle

import numpy as np
import pytest

import bandwise as bw


@pytest.fixture(scope="module")
def other(make_spectra):
    return bw.train(make_spectra("de", samples=4), validate=False)


@pytest.fixture
def sample(make_spectra, write_files):
    return write_files(make_spectra("a", samples=1, seed=5), ["sample.csv"])


def names(server):
    return {each["name"]: each["sha256"] for each in server.client.get("/api/models").json()}


def delete(server, address):
    return server.client.post(f"/delete/{address.split('/')[-1]}")


def kept(server, shelf):
    return len(list((server.folder / shelf).iterdir()))


def test_an_opened_model_never_takes_the_place_of_another(server, model, other, sample):
    for each in other, model:
        server.client.post("/models", files={"files": ("abc.bwm", each.to_bytes())})
    assert names(server) == {"abc.bwm": model.sha256, "abc (2).bwm": other.sha256}
    for query, expected in ({}, model), ({"model": "abc (2).bwm"}, other):
        (row,) = server.client.post("/api/identify", params=query, files=server.form(sample)).json()
        assert row["model_sha256"] == expected.sha256


def test_a_later_model_of_the_same_name_is_told_apart(server, model, other, sample, tmp_path):
    result = server.drop("identify", sample, model=model.sha256)
    other.save(tmp_path / "abc.bwm")
    server.start([tmp_path / "abc.bwm"])
    assert names(server) == {"abc.bwm": other.sha256, "abc (earlier).bwm": model.sha256}
    assert server.texts("/", "#about")[0].startswith("Knows 'd', 'e'.")
    assert server.page(result).select_one(".origin a")["href"] == f"/models/{model.sha256}"
    assert server.texts(result, ".line .answer")[0].startswith("a (")


def test_a_file_that_is_no_model_is_refused(server):
    answer = server.client.post("/models", files={"files": ("x.bwm", pickle.dumps([1]))})
    assert (
        "x.bwm: is not a Bandwise model" in answer.json()["error"] and kept(server, "models") == 1
    )


def test_files_go_with_the_last_result_that_needs_them(server, model, sample):
    first = server.drop("identify", sample, model=model.sha256)
    second = server.press(server.page(first).find("a", string="Repeat with other settings")["href"])
    delete(server, first)
    assert server.client.get(first).status_code == 404 and kept(server, "files") == 1
    assert len(server.texts("/history", "tbody tr")) == 1
    delete(server, second)
    assert (kept(server, "files"), kept(server, "results"), kept(server, "models")) == (0, 0, 1)


def test_a_deleted_model_stays_while_a_result_needs_it(server, model, sample):
    result = server.drop("identify", sample, model=model.sha256)
    assert "started with this model" in delete(server, model.sha256).json()["error"]
    server.start([])
    delete(server, model.sha256)
    assert names(server) == {} and server.texts("/", "#model option") == ["none yet"]
    assert len(server.texts(result, "figure")) == 1
    delete(server, result)
    assert kept(server, "models") == 0


def test_a_model_takes_its_training_along_and_not_the_reverse(server, make_spectra, write_csv):
    form = server.drop("train", [write_csv(make_spectra("ab", samples=5))])
    assert server.texts("/files", ".name") == ["data.csv"]
    first, _ = server.press(form), server.press(form)
    assert server.texts("/files", ".name") == []
    delete(server, first)
    delete(server, names(server)["data.bwm"])
    assert (kept(server, "files"), kept(server, "results"), kept(server, "models")) == (0, 0, 1)


def test_damage_costs_one_result_and_runs_no_code(server, model, sample):
    addresses = [server.drop("identify", sample, model=model.sha256) for _ in range(3)]
    cut, pickled, _ = (server.folder / address.strip("/") for address in addresses)
    (cut / "about.json").write_text('{"id": ', encoding="utf-8")
    np.savez(pickled / "result.npz", document=np.array([print]), shapes=[])
    server.start()
    for address in addresses[:2]:
        assert "damaged" in server.texts(address, "main .problem")[0]
    assert server.texts(addresses[2], ".line .outcome") == ["identified"]
    assert len(server.texts("/history", "tbody tr")) == 2


def test_the_history_is_searched_and_paged(server, model, sample, monkeypatch):
    monkeypatch.setattr("bandwise.web.pages.history.PAGE_JOBS", 1)
    server.drop("identify", sample, model=model.sha256)
    server.drop("verify", sample, model=model.sha256, claim="a")
    assert server.texts("/history", ".name a") == ["Verification: sample.csv"]
    for query in "page=2", "find=IDENTIFICATION":
        assert server.texts(f"/history?{query}", ".name a") == ["Identification: sample.csv"]
