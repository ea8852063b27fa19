import hashlib
import io
import sys
import tempfile
import time

import pandas as pd
import pytest

import bandwise as bw
from bandwise.io.reading import batches, read_batches
from bandwise.model.model import from_bytes
from bandwise.utils.plain_values import records
from bandwise.web.server import listen
from bandwise.web.uploads import Upload, UploadReader


def form(paths, root):
    return [("files", (path.relative_to(root).as_posix(), path.read_bytes())) for path in paths]


def preview(client, files, **choices):
    key = client.post("/api/uploads", files=files).json()["key"]
    return key, client.post(f"/api/uploads/{key}/preview", json=choices).json()


def trained(client, key, **choices):
    job = client.post(f"/api/uploads/{key}/train", json=choices).json()["key"]
    while not ((status := client.get(f"/api/trainings/{job}").json())["model"] or status["error"]):
        time.sleep(0.05)
    return job, status


def test_numbers_get_the_answers_of_python(client, model, make_spectra):
    new = make_spectra("abd", samples=2, seed=5)
    body = {"axis": new.axis.tolist(), "values": new.values.tolist(), "names": new.names.tolist()}
    rows = client.post("/api/identify", json=body).json()
    expected = records(model.identify(new.replace(groups=None)))
    assert [{key: row[key] for key in expected[0]} for row in rows] == expected
    assert {row["model_sha256"] for row in rows} == {model.sha256}


def test_files_get_their_hashes_and_may_be_a_little_short(
    client, make_spectra, write_files, tmp_path
):
    (path,) = write_files(make_spectra("a", samples=1, seed=5).at(slice(3, None)), ["s.csv"])
    (row,) = client.post("/api/identify", files=form([path], tmp_path)).json()
    assert row["file_sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    batch = client.post("/api/batches", files=form([path], tmp_path)).json()
    assert batch["rows"][0]["label"] == "a" and "missing end" in batch["notes"][-1]
    assert client.get(f"/api/batches/{batch['key']}/figures/0").status_code == 200


def test_a_bad_file_costs_only_its_own_row(client, make_spectra, write_files, tmp_path):
    paths = write_files(make_spectra("ab", samples=1, seed=5), ["s10.csv", "s9.csv"])
    files = [*form(paths, tmp_path), ("files", ("empty.csv", b""))]
    rows = client.post("/api/identify?model=abc.bwm", files=files).json()
    assert [(row["name"], row["label"]) for row in rows] == [
        ("empty.csv", None),
        ("s9.csv", "b"),
        ("s10.csv", "a"),
    ]
    assert rows[0]["reason"].startswith("empty.csv: is empty")


@pytest.mark.parametrize(
    ("query", "request_parts", "message"),
    [
        ("", {"json": {"axis": [1, 2], "values": [1, 2]}}, "the model needs 900 to 1800"),
        ("", {"json": {"axis": [1, 2], "values": [[1, 2], [3]]}}, "rows of one length"),
        ("", {"json": {"values": [1, 2]}}, "axis: Field required"),
        ("", {"content": b"{", "headers": {"content-type": "application/json"}}, "Invalid JSON"),
        ("", {}, "No file came"),
        ("?model=other", {}, "The models are 'abc.bwm'"),
        ("?knid=absorbance", {}, "knid"),
        ("?kind=opacity", {"files": {"files": ("a.csv", b"1,2")}}, "is not a kind"),
        ("", {"files": [("files", ("a.csv", b"1,2"))] * 2}, "a.csv: came twice"),
    ],
)
def test_bad_input_gets_one_message(query, request_parts, message, client):
    response = client.post(f"/api/identify{query}", **request_parts)
    assert response.status_code == 400 and message in response.json()["error"]


def test_a_folder_of_classes_gives_the_model_of_python(client, make_spectra, write_files, tmp_path):
    spectra = make_spectra("ab", samples=6, replicates=2)
    names = [f"oils/{label}/s{row // 2}_{row % 2}.csv" for row, label in enumerate(spectra.labels)]
    files = form(write_files(spectra, names), tmp_path)[::-1]
    files += [
        ("files", (f"oils/a/{name}", b"x")) for name in ("Thumbs.db", "leaf.jpg", "notes.txt")
    ]
    key, found = preview(client, files, group=["{sample}_*"])
    assert (found["label"], found["classes"]) == ("folder", [["a", 12, 6], ["b", 12, 6]])
    assert "Skipped 'leaf.jpg': not spectra." in found["notes"]
    job, status = trained(client, key, group=["{sample}_*"])
    content = client.get("/api/model-file", params={"model": status["model"]}).content
    local = bw.train(bw.read(tmp_path / "oils", group="{sample}_*"), validate=False)
    assert from_bytes(content, "it").training.sha256 == local.training.sha256
    assert "bandwise train oils --group" in client.get(f"/api/trainings/{job}/report.html").text


def test_tables_are_labelled_by_their_own_names(client, make_spectra):
    def table(spectra):
        return pd.DataFrame(spectra.values, columns=spectra.axis).to_csv(index=False)

    files = [
        ("files", (f"{name}.csv", table(make_spectra([name], 5)))) for name in ("hemp", "jute")
    ]
    assert preview(client, files)[1]["classes"] == [["hemp", 5, 5], ["jute", 5, 5]]


def test_a_label_sheet_is_matched_to_the_names(client, make_spectra, write_files, tmp_path):
    paths = write_files(make_spectra("ab", samples=3), [f"leaf {name}.csv" for name in "uvwxyz"])
    rows = [f"{path.name},{label}" for path, label in zip(paths, "aaabb", strict=False)]
    sheet = ("labels", ("which.csv", "\n".join(["file,variety", *rows])))
    _, found = preview(client, [*form(paths, tmp_path), sheet])
    assert (found["label"], found["classes"]) == ("variety", [["a", 3, 3], ["b", 2, 2]])
    assert "which.csv: has no row for 'leaf z.csv'." in found["notes"]


def test_instrument_files_read_as_from_their_folder(shared):
    def facts(batches):
        return [
            (each.names.tolist(), each.values.tobytes()) if isinstance(each, bw.Spectra) else each
            for each in batches
        ]

    folder = shared / "formats"
    paths = [path for path in folder.rglob("*") if path.is_file()]
    sent = [(name, io.BytesIO(content)) for _, (name, content) in form(paths, shared)]
    assert facts(batches(UploadReader(Upload(sent)))) == facts(read_batches(folder))


def test_a_wrong_choice_still_offers_the_columns(client, make_spectra, write_csv, tmp_path):
    key, found = preview(client, form([write_csv(make_spectra())], tmp_path), label="colour")
    assert found["problem"].startswith("data.csv: has no column 'colour'")
    assert found["columns"] == ["name", "class", "sample"]
    assert trained(client, key, label="colour")[1]["error"] == found["problem"]


def test_a_model_never_takes_the_place_of_another(client, model, make_spectra):
    other = bw.train(make_spectra("de", samples=4), "knn", validate=False)
    names = [
        client.post("/api/models", files={"files": ("abc.bwm", each.to_bytes())}).json()["name"]
        for each in (other, model)
    ]
    assert names == ["abc (2).bwm", "abc.bwm"]
    body = {"axis": model.spectra.axis.tolist(), "values": model.spectra.values[0].tolist()}
    assert client.post("/api/identify", json=body).json()[0]["model_sha256"] == model.sha256


def test_downloads_keep_a_formula_as_text(client, make_spectra, write_files, tmp_path):
    paths = write_files(make_spectra("a", samples=1), ["=1+1.csv"])
    key = client.post("/api/batches", files=form(paths, tmp_path)).json()["key"]
    assert "\n'=1+1.csv," in client.get(f"/api/batches/{key}/verdicts.csv").text
    workbook = io.BytesIO(client.get(f"/api/batches/{key}/verdicts.xlsx").content)
    assert pd.read_excel(workbook, engine="calamine")["name"].tolist() == ["=1+1.csv"]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://localhost:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"host": "other.test"},
    ],
)
def test_other_sites_are_refused(headers, client):
    assert client.get("/api/models").status_code == 200
    assert client.get("/api/models", headers=headers).status_code == 403
    assert client.post("/api/identify", headers=headers).status_code == 403


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_past_the_limit_is_refused(declared, client):
    body = b" " * 2_000_001
    headers = {"content-type": "application/json"}
    response = client.post("/api/identify", content=body if declared else [body], headers=headers)
    assert response.status_code == 413 and "--max-upload" in response.json()["error"]


def test_an_uploaded_name_is_never_a_path(client, tmp_path, monkeypatch):
    (inner := tmp_path / "one" / "two").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(inner))
    names = ["../leaf.csv", str(tmp_path / "leaf.csv"), "..\\leaf2.csv", "leaf:1", "CON", "/"]
    response = client.post("/api/uploads", files=[("files", (name, b"1,2")) for name in names])
    stored = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert response.status_code == 200 and len(stored) == len(names)
    assert all(inner in path.parents and path.name.startswith("upload-") for path in stored)


def test_identifying_leaves_no_files(client, make_spectra, write_files, tmp_path, monkeypatch):
    files = form(write_files(make_spectra("a", samples=1), ["a.csv"]), tmp_path)
    (inner := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(inner))
    for path in "/api/identify", "/api/batches":
        assert client.post(path, files=files).status_code == 200
    assert not list(inner.iterdir())


def test_serve_listens_on_loopback_and_says_when_the_port_is_taken(run):
    with listen(0) as listener:
        host, port = listener.getsockname()
        result = run("serve", "--port", port)
    assert (host, result.exit_code) == ("127.0.0.1", 2) and "--port" in result.stderr


def test_serve_without_its_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = run("serve")
    assert result.exit_code == 2 and 'pip install ".[web]"' in result.stderr
