import errno
import mimetypes
import os
from pathlib import Path

import pytest

import bandwise as bw
from bandwise.io.reader import Reader
from bandwise.io.reading import batches, read_batches
from bandwise.web import receiving
from bandwise.web.files import Files


def test_many_large_files_need_few_open_files(server):
    resource = pytest.importorskip("resource")
    server.start(max_megabytes=100)
    files = [("files", (f"{number}.spa", bytes(1_100_000))) for number in range(70)]
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with Path(__file__).open("rb") as probe:
        first_free = probe.fileno()
    server.client.post("/api/identify", files=files[:1])  # so that all is imported
    resource.setrlimit(resource.RLIMIT_NOFILE, (first_free + 40, limits[1]))
    try:
        rows = server.client.post("/api/identify", files=files).json()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert len(rows) == 70 and len({row["file_sha256"] for row in rows}) == 1


def test_an_uploaded_name_is_never_a_path(server, tmp_path):
    names = ["../leaf.csv", str(tmp_path / "leaf.csv"), "..\\leaf2.csv", "leaf:1", "CON", "/", "叶"]
    before = set(tmp_path.rglob("*"))
    answer = server.client.post("/files", files=[("files", (name, b"1,2")) for name in names])
    stored = {path for path in set(tmp_path.rglob("*")) - before if path.is_file()}
    place = server.folder / "files" / answer.json()["id"]
    assert stored == {place / name for name in [*"0123456", "about.json"]}
    assert "叶" in (place / "about.json").read_text(encoding="utf-8")


def test_a_refused_upload_leaves_nothing(server, monkeypatch):
    def send(**request):
        response = server.client.post("/files", **request)
        assert not list((server.folder / "files").iterdir())
        return response.status_code, response.json()["error"]

    headers = {"content-type": "multipart/form-data; boundary=x"}
    part = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\n1,2'
    assert "incomplete" in send(content=part, headers=headers)[1]
    assert "damaged" in send(content=b"no form", headers=headers)[1]
    assert send(content=[part, bytes(2_000_000)], headers=headers)[0] == 413
    assert "No file came" in send(files={"other": ("a.csv", b"1,2")})[1]
    monkeypatch.setattr(receiving, "MOST_FILES", 1)
    assert send(files=[("files", (name, b"1,2")) for name in "ab"])[0] == 413

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(receiving._Form, "_write", full)
    assert "Make room" in send(files={"files": ("a.csv", b"1,2")})[1]


def test_instrument_files_read_as_from_their_folder(shared, tmp_path):
    def facts(batches):
        return [
            (each.names.tolist(), each.values.tobytes()) if isinstance(each, bw.Spectra) else each
            for each in batches
        ]

    paths = [path for path in (shared / "formats").rglob("*") if path.is_file()]
    for number, path in enumerate(paths):
        (tmp_path / str(number)).write_bytes(path.read_bytes())
    files = Files(tmp_path, [path.relative_to(shared).as_posix() for path in paths])
    assert facts(batches(Reader(files.listing()))) == facts(read_batches(shared / "formats"))


def test_the_types_of_style_and_scripts_do_not_depend_on_the_system(server, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    page = server.page("/")
    style = server.client.get(page.select_one("link[rel=stylesheet]")["href"])
    script = server.client.get(page.select_one("script")["src"])
    assert style.headers["content-type"].startswith("text/css")
    assert script.headers["content-type"].startswith("text/javascript")
