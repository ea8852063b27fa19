"""Adding each new spectrum of a folder to the day's list, once."""

import hashlib
import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field

from bandwise.errors import BandwiseError, Option
from bandwise.io.folders import readable
from bandwise.web.fields import Settings
from bandwise.web.refusals import unforeseen
from bandwise.web.spelling import on_page_of
from bandwise.web.storage.folder import Folder, Job
from bandwise.web.storage.shelf import Item, Shelf, new_id
from bandwise.web.tasks import keep_answers
from bandwise.web.watching.arrivals import Arrival, Stamp, arrivals
from bandwise.web.watching.scans import Scan, scanned
from bandwise.workflows.identify import BatchRecord

PAUSE = 0.5
"""The least time between two looks, in seconds."""
REST = 2.0
"""How long a file must stay unchanged before it is read."""
LONG_REST = 20.0
"""The same for a file that looks incomplete."""
FILES_AT_A_TIME = 500
LIST_ROWS = 2000
"""From this length a new list begins, since a list is written whole each time."""


class Memory(Item):
    """What is remembered of a watched folder across a restart. Its name is the folder's path.

    Attributes
    ----------
    settings : dict
        The model, and how to read the files.
    stamps, digests : dict
        For each file that is dealt with, its stamp then and the digests of its spectra.
    incomplete : set of str
        The files to try again when the settings change.
    """

    settings: Settings = Field(default_factory=dict)
    stamps: dict[str, Stamp] = Field(default_factory=dict)
    digests: dict[str, list[str]] = Field(default_factory=dict)
    incomplete: set[str] = Field(default_factory=set)


def check_watchable(path: Path, folder: Path) -> None:
    """Refuse a folder that is missing, or that Bandwise would write to.

    Parameters
    ----------
    path : Path
        The folder to watch.
    folder : Path
        Where results are kept.
    """
    if not path.is_dir():
        raise BandwiseError("is not a folder.", "Check {}.", Option("watch"), source=path)
    watched, kept = path.resolve(), folder.resolve()
    if kept.is_relative_to(watched) or watched.is_relative_to(kept):
        cause = f"must lie apart from {kept}, where results are kept."
        options = Option("watch"), Option("folder")
        raise BandwiseError(cause, "Change {} or {}.", *options, source=path)


class Watch:
    """The watch on one folder.

    Parameters
    ----------
    folder : Folder
        Where the lists are kept.
    path : Path
        The folder to watch.

    Attributes
    ----------
    waiting : dict
        The files that are not answered yet, by name.
    trouble : str
        What went wrong at the last look, if anything did.
    """

    def __init__(self, folder: Folder, path: Path) -> None:
        self.folder, self.path = folder, path.resolve()
        self.waiting: dict[str, Arrival] = {}
        self.trouble = ""
        self._doubted: dict[str, Stamp] = {}
        self._busy = threading.Lock()
        self._shelf = Shelf(folder.path / "watched", Memory)
        id = hashlib.sha256(os.fsencode(self.path)).hexdigest()
        with self._shelf.adding(id):
            self._claim = _claimed(self._shelf.path / f"{id}.lock", path)
            fresh = Memory(id=id, name=readable(self.path))
            self.memory = self._shelf[id] if id in self._shelf else self._shelf.save(fresh)
        if len(given := folder.models.given) == 1:
            self.choose(self.memory.settings | {"model": next(iter(given.values())).sha256})

    @property
    def has_model(self) -> bool:
        """Whether a model is chosen. Without one, files wait."""
        return self.memory.settings.get("model", "") in self.folder.models

    @contextmanager
    def running(self) -> Iterator[None]:
        """Inside, a thread keeps looking."""
        stop = threading.Event()
        thread = threading.Thread(target=self._keep_looking, args=(stop,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self.close()

    def close(self) -> None:
        """Let another server watch the folder."""
        self._claim.release()

    def choose(self, settings: Settings) -> None:
        """Use other settings from now on, and try again the files that could not be read.

        Parameters
        ----------
        settings : dict
        """
        with self._busy:
            if settings != self.memory.settings:
                stamps, again = self.memory.stamps, self.memory.incomplete
                stamps = {name: stamp for name, stamp in stamps.items() if name not in again}
                self.memory = self._shelf.save(self.memory, settings=settings, stamps=stamps)
                self._doubted.clear()

    def latest_list(self) -> Job | None:
        """The newest list of this folder's verdicts."""
        lists = self.folder.jobs.items("-watch")
        return next((job for job in lists if job.name == self.memory.name), None)

    def look(self, now: float) -> None:
        """Answer the files that have come to rest.

        Parameters
        ----------
        now : float
            The time in seconds.
        """
        with self._busy, on_page_of("watch"):
            try:
                self._look(now)
                self.trouble = ""
            except BandwiseError as error:
                self.trouble = f"{error} Bandwise keeps trying."
            except Exception as error:  # the next file must still be answered
                if not self.trouble:
                    logging.exception("Watching %s failed.", self.path)
                self.trouble = unforeseen(error)

    def _keep_looking(self, stop: threading.Event) -> None:
        pause = 0.0
        while not stop.wait(pause):
            start = time.monotonic()
            self.look(start)
            effort = 0 if self.waiting and self.has_model else time.monotonic() - start
            pause = min(max(PAUSE, 10 * effort), 10 * PAUSE)  # a large folder must not take a core

    def _look(self, now: float) -> None:
        if not self.path.is_dir():
            self.waiting = {}
            raise BandwiseError("cannot be found.", "Check the drive.", source=self.memory.name)
        self.waiting = arrivals(self.path, self.memory.stamps, self.waiting, now)
        ready = (item for item in self.waiting.items() if self._is_ready(*item, now))
        if self.has_model and (some := dict(islice(ready, FILES_AT_A_TIME))):
            self._answer(some, now)

    def _is_ready(self, name: str, arrival: Arrival, now: float) -> bool:
        rest = LONG_REST if self._doubted.get(name) == arrival.stamp else REST
        return now - arrival.since >= rest and arrival.can_be_opened

    def _answer(self, ready: dict[str, Arrival], now: float) -> None:
        settings = self.memory.settings
        entries = {name: arrival.entry for name, arrival in ready.items()}
        record, scans = scanned(self.folder.models.model(settings["model"]), entries, settings)
        finished = {}
        for name, arrival in ready.items():
            if not scans[name].whole and now - arrival.since < LONG_REST:
                self._doubted[name] = arrival.stamp
            elif arrival.is_unchanged:
                finished[name] = arrival
        if len(finished) < len(ready):
            if finished:  # without the others, whose faults would get into the notes
                self._answer(finished, now)
            return
        new_rows = [row for name, scan in scans.items() for row in self._new_rows(name, scan)]
        # The list comes first: a power cut may then repeat a verdict, but never loses one.
        if record and new_rows:
            self._add_to_list(record.at(new_rows), settings)
        self._remember(ready, scans)

    def _remember(self, answered: dict[str, Arrival], scans: dict[str, Scan]) -> None:
        for name, scan in scans.items():
            self.memory.stamps[name] = answered[name].stamp
            self.memory.digests[name] = list(scan.rows)
            self.memory.incomplete.discard(name)
            if not scan.whole:
                self.memory.incomplete.add(name)
        self.waiting = {name: each for name, each in self.waiting.items() if name not in answered}
        self._shelf.save(self.memory)

    def _new_rows(self, name: str, scan: Scan) -> list[int]:
        """A table to which the instrument adds rows still holds the earlier ones."""
        listed = set(self.memory.digests.get(name, ()))
        return [row for digest, row in scan.rows.items() if digest not in listed]

    def _add_to_list(self, record: BatchRecord, settings: Settings) -> None:
        jobs = self.folder.jobs
        with jobs.lock:
            job = self.latest_list()
            same = job and (job.date.date(), job.settings) == (date.today(), settings)
            if job and same and job.rows < LIST_ROWS:
                record = self.folder.answers(job).followed_by(record)
            else:
                id, names = new_id("watch"), self.folder.names(settings)
                job = Job(
                    id=id, name=self.memory.name, task="watch", settings=settings, names=names
                )
            with jobs.adding(job.id):
                jobs.save(job, **keep_answers(self.folder, job, record))


def _claimed(lock_file: Path, watched: Path) -> FileLock:
    """Two servers would write over each other's lists."""
    lock = FileLock(lock_file, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout as error:
        cause = "is watched by another 'bandwise serve' already."
        raise BandwiseError(
            cause, "Use the page of that one, or stop it.", source=watched
        ) from error
    return lock
