import errno
import os
from pathlib import Path

import pandas as pd
import pytest

import bandwise as bw
from bandwise.utils.plain_values import records
from bandwise.web.app import create_app
from bandwise.web.watching import watch as watch_module
from bandwise.web.watching.watch import LONG_REST, REST


class Lab:
    """An instrument's folder, and a watch on it whose clock the test moves."""

    def __init__(self, tmp_path, model_file, make_spectra):
        self.path, self.kept, self.model_file = tmp_path / "scans", tmp_path / "kept", model_file
        self.make_spectra, self.now, self.watch = make_spectra, 0, None
        self.path.mkdir()
        self.restart()

    def restart(self, model_files=None):
        if self.watch:
            self.watch.close()
        given = [self.model_file] if model_files is None else model_files
        self.watch = create_app(self.kept, given, self.path).state.watch

    def scan(self, label, seed=5):
        spectra = self.make_spectra(label, samples=1, seed=seed)
        return "".join(f"{x},{y}\n" for x, y in zip(spectra.axis, spectra.values[0], strict=True))

    def save(self, name, text):
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def after(self, seconds=REST):
        """The name and label of each row, in all lists."""
        self.watch.look(self.now)
        self.now += seconds
        self.watch.look(self.now)
        folder = self.watch.folder
        tables = [folder.answers(job).answers[["name", "label"]] for job in folder.jobs.items()][
            ::-1
        ]
        return [
            (name, label or "")
            for table in tables
            for name, label in map(dict.values, records(table))
        ]


@pytest.fixture
def lab(tmp_path, model_file, make_spectra):
    lab = Lab(tmp_path, model_file, make_spectra)
    yield lab
    lab.watch.close()


def test_files_appear_once_at_rest_and_the_folder_is_only_read(lab):
    def contents():
        return {path: path.stat().st_mtime_ns for path in [lab.path, *lab.path.rglob("*")]}

    lab.save("one.csv", lab.scan("a"))
    lab.save("May/two.csv", lab.scan("b"))
    for name in "notes.pdf", "Thumbs.db", "~$one.csv", ".hidden/three.csv":
        lab.save(name, lab.scan("c"))
    lab.save("verdicts.csv", "name,verdict,model_sha256\n")
    before = contents()
    assert lab.after(REST / 2) == []
    assert sorted(lab.after()) == [("May/two.csv", "b"), ("one.csv", "a")]
    assert len(lab.after(LONG_REST)) == 2 and not lab.watch.waiting
    assert contents() == before


@pytest.mark.parametrize("pause", [REST / 2, 2 * REST])
def test_a_file_written_in_steps_appears_once_and_whole(lab, pause):
    text = lab.scan("a")
    almost_all = len(text) - 2 * len(text.splitlines()[-1])
    for end in 0, len(text) // 2, almost_all:
        lab.save("slow.csv", text[:end])
        assert lab.after(pause) == []
    lab.save("slow.csv", text)
    assert lab.after() == [("slow.csv", "a")]


def test_an_unfinished_file_leaves_no_note_beside_a_finished_one(lab):
    lab.save("one.csv", lab.scan("a"))
    lab.save("slow.csv", "\n".join(lab.scan("b").splitlines()[:-2]))
    assert lab.after() == [("one.csv", "a")]
    assert lab.watch.latest_list().notes == ()


def test_a_file_that_changes_while_it_is_read_waits(lab, monkeypatch):
    scanned = watch_module.scanned

    def overtaken(*arguments):
        found = scanned(*arguments)
        lab.save("scan.csv", lab.scan("b"))
        monkeypatch.undo()
        return found

    lab.save("scan.csv", lab.scan("a"))
    monkeypatch.setattr(watch_module, "scanned", overtaken)
    assert lab.after() == []
    assert lab.after() == [("scan.csv", "b")]


def test_a_temporary_name_is_not_listed(lab):
    lab.save("scan.csv.part", lab.scan("a"))
    assert lab.after(LONG_REST) == []
    (lab.path / "scan.csv.part").rename(lab.path / "scan.csv")
    assert lab.after() == [("scan.csv", "a")]


def test_each_new_scan_under_one_name_is_listed_but_not_a_touch(lab):
    for label in "aaba":
        lab.save("scan.csv", lab.scan(label))
        os.utime(lab.path / "scan.csv", (lab.now, lab.now))
        rows = lab.after()
    assert [label for _, label in rows] == ["a", "b", "a"]


def test_of_a_growing_table_only_new_rows_are_listed(lab, make_spectra, write_csv):
    spectra = make_spectra("ab", samples=2, seed=5)
    for count in 3, 4:
        write_csv(spectra[:count], "scans/day.csv")
        rows = lab.after()
    assert rows == [(f"day.csv: {n}", c) for n, c in zip(spectra.names, "aabb", strict=True)]


def test_a_file_that_is_no_spectrum_is_listed_after_a_long_rest(lab):
    lab.save("method.exp", "scans = 32")
    assert lab.after() == []
    assert lab.after(LONG_REST) == [("method.exp", "")]
    lab.save("method.exp", "scans = 128")
    assert len(lab.after(LONG_REST)) == 1


def test_a_locked_file_waits_until_it_opens(lab, monkeypatch):
    open_path = Path.open

    def locked(path, *arguments, **options):
        if path.name == "scan.csv":
            raise PermissionError(errno.EACCES, "in use by another process")
        return open_path(path, *arguments, **options)

    lab.save("scan.csv", lab.scan("a"))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        assert lab.after(2 * LONG_REST) == []
    assert lab.after() == [("scan.csv", "a")]


def test_a_folder_that_vanishes_and_returns_repeats_nothing(lab):
    lab.save("one.csv", lab.scan("a"))
    lab.after()
    away = lab.path.rename(lab.path.with_name("away"))
    lab.after()
    assert "cannot be found" in lab.watch.trouble and not lab.path.exists()
    away.rename(lab.path)
    lab.save("two.csv", lab.scan("b"))
    assert lab.after() == [("one.csv", "a"), ("two.csv", "b")] and not lab.watch.trouble


def test_a_restart_repeats_nothing_and_misses_nothing(lab):
    lab.save("one.csv", lab.scan("a"))
    lab.after()
    lab.save("two.csv", lab.scan("b"))
    lab.restart([])
    assert lab.after() == [("one.csv", "a"), ("two.csv", "b")]
    lab.watch.folder.delete(lab.watch.latest_list().id)
    lab.restart()
    assert lab.after() == []


def test_a_full_disk_loses_no_scan(lab, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    lab.save("one.csv", lab.scan("a"))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert lab.after() == [] and "No space left" in lab.watch.trouble
    assert lab.after() == [("one.csv", "a")]


def test_new_settings_try_the_unread_files_again(lab, model, make_spectra):
    spectra = make_spectra("a", samples=1, seed=5)
    percent = pd.Series(100 * 10 ** -spectra.values[0], spectra.axis)
    lab.save("percent.csv", percent.to_csv(header=False, lineterminator="\n"))
    assert lab.after(LONG_REST) == [("percent.csv", "")]
    lab.watch.choose({"model": model.sha256, "kind": "transmittance"})
    assert lab.after() == [("percent.csv", ""), ("percent.csv", "a")]


def test_a_download_has_the_rows_that_were_on_the_screen(lab, server):
    lab.save("one.csv", lab.scan("a"))
    lab.after()
    link = server.page(f"/results/{lab.watch.latest_list().id}").select_one("#as-json")["href"]
    lab.save("two.csv", lab.scan("b"))
    assert len(lab.after()) == 2
    assert [row["name"] for row in server.client.get(link).json()] == ["one.csv"]


def test_folders_that_cannot_be_watched_are_refused(lab, tmp_path):
    cases = [
        (lab.kept, lab.path, "another 'bandwise serve'"),
        (lab.kept, tmp_path / "missing", "is not a folder"),
        (lab.path / "results", lab.path, "must lie apart"),
    ]
    for folder, watched, message in cases:
        with pytest.raises(bw.BandwiseError, match=message):
            create_app(folder, watch=watched)
    assert not list(lab.path.iterdir())
