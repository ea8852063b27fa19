import hashlib
import sys
import tempfile

import pytest

from bandwise.utils.plain_values import records
from bandwise.web.server import listen


def form(paths, root):
    return [("files", (path.relative_to(root).as_posix(), path.read_bytes())) for path in paths]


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
    assert row["label"] == "a" and "alone" in row["reason"]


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


def test_an_error_comes_in_parts_and_names_the_query_parameter(client):
    answer = client.post("/api/identify", params={"model": "other.bwm"}).json()
    assert answer["cause"] == "There is no model 'other.bwm'." and answer["source"] is None
    assert "?model=" in answer["remedy"]
    assert answer["error"] == f"{answer['cause']} {answer['remedy']}"
    assert answer["options"] == [{"name": "model", "value": None}]


def test_groups_give_each_row_its_samples_verdict(client, make_spectra, write_files, tmp_path):
    paths = write_files(make_spectra("a", samples=1, replicates=2), ["s_1.csv", "s_2.csv"])
    query = {"group": "{sample}_*"}
    rows = client.post("/api/identify", params=query, files=form(paths, tmp_path)).json()
    assert [(row["sample"], row["sample_label"]) for row in rows] == [("s", "a")] * 2


def test_a_lab_system_leaves_no_files(server, make_spectra, write_files, tmp_path, monkeypatch):
    files = form(write_files(make_spectra("a", samples=1), ["a.csv"]), tmp_path)
    (inner := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(inner))
    before = set(tmp_path.rglob("*"))
    assert server.client.post("/api/identify", files=files).status_code == 200
    assert set(tmp_path.rglob("*")) == before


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
    for path in "/api/identify", "/drop/identify", "/delete/anything":
        assert client.post(path, headers=headers).status_code == 403
    assert client.get("/history", headers=headers).status_code == 403


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_past_the_limit_is_refused(declared, client):
    body = b" " * 2_000_001
    headers = {"content-type": "application/json"}
    response = client.post("/api/identify", content=body if declared else [body], headers=headers)
    assert response.status_code == 413 and "--max-upload" in response.json()["error"]


def test_serve_listens_on_loopback_and_says_when_the_port_is_taken(run):
    with listen(0) as listener:
        host, port = listener.getsockname()
        result = run("serve", "--port", port, "--folder", "kept")
    assert (host, result.exit_code) == ("127.0.0.1", 2) and "--port" in result.stderr


def test_serve_without_its_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = run("serve", "--folder", "kept")
    assert result.exit_code == 2 and 'pip install ".[web]"' in result.stderr


def test_serve_refuses_a_folder_that_is_a_file(run, tmp_path):
    (tmp_path / "kept").write_text("mine", encoding="utf-8")
    result = run("serve", "--port", 0, "--folder", "kept")
    assert result.exit_code == 2 and "Choose another with --folder" in result.stderr
