"""From a job's settings to the call of a workflow, and from what that returns to saved files."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, cast

from bandwise import report
from bandwise.io.folders import Data, Listing
from bandwise.io.reader import Reader
from bandwise.io.reading import batches
from bandwise.library.library import Library
from bandwise.model.model import Model
from bandwise.report.pages.record import command_line
from bandwise.utils.progress import Progress
from bandwise.utils.wording import counted
from bandwise.web.fields import FIELDS, READING, TASKS, Settings, arguments
from bandwise.web.spelling import on_page_of
from bandwise.web.storage.folder import Folder, Job
from bandwise.web.storage.models import REPORT_FILE
from bandwise.web.storage.results import RESULT_FILE, Hits, save_answers, save_hits
from bandwise.workflows.identify import BatchRecord, identify
from bandwise.workflows.search import opened, searched
from bandwise.workflows.train import train
from bandwise.workflows.update.joining import held_and_other
from bandwise.workflows.update.workflow import update
from bandwise.workflows.verify import verify

Outcome = dict[str, Any]
"""The attributes that a `Job` gains when it is done."""

MOST_NAMED = 12
"""The files that a command spells out."""
_FLAGS = {"ranges": "range", "settings": "set"}
_one_search = threading.RLock()


def perform(folder: Folder, job: Job, progress: Progress) -> Outcome:
    """Do a job, and save what it makes.

    Parameters
    ----------
    folder : Folder
    job : Job
    progress : callable
        Called with a stage's name, the steps done and the steps in all.
    """
    progress("Reading", 0, 0)
    tasks = {"identify": _identify, "verify": _verify, "search": _search, "library": _add_library}
    return (tasks | {"train": _train, "update": _update})[job.task](folder, job, progress)


def reader(folder: Folder, settings: Settings) -> Reader:
    """The reader of a job's files.

    Parameters
    ----------
    folder : Folder
    settings : dict
    """
    listing, options = _input(folder, settings)
    return Reader(listing, **options)


def split_exclusions(model: Model, settings: Settings) -> tuple[list[str], Settings]:
    """For an update: the names to leave out of the model, and the settings for the new files.

    Parameters
    ----------
    model : Model
    settings : dict
    """
    names = arguments(settings, ["exclude"]).get("exclude", [])
    in_model, in_files = held_and_other(model, names)
    return in_model, settings | {"exclude": "\n".join(in_files)}


@contextmanager
def library_of(folder: Folder, settings: Settings) -> Iterator[Library]:
    """Yield the library of a search. It stays prepared, and serves one search at a time.

    Parameters
    ----------
    folder : Folder
    settings : dict
    """
    with _one_search:
        yield _library(folder, settings["library"], settings.get("ranges", ()))


def keep_answers(folder: Folder, job: Job, record: BatchRecord) -> Outcome:
    """Save the answers of a job.

    Parameters
    ----------
    folder : Folder
    job : Job
    record : BatchRecord
    """
    with folder.jobs.lock:
        save_answers(record, folder.jobs.path / job.id / RESULT_FILE)
    remarks = {name: tuple(record.answers.attrs[name]) for name in ("notes", "options")}
    return {"totals": record.totals, "rows": len(record.answers), **remarks}


def command(folder: Folder, job: Job, *more: str) -> str:
    """What does the same in a terminal.

    Parameters
    ----------
    folder : Folder
    job : Job
    *more : str
        Words to end with.
    """
    chosen = folder.files(job.settings["files"]).chosen if "files" in job.settings else [job.name]
    words = [job.names[name] for name in ("model", "library") if name in job.names]
    words += chosen if len(chosen) <= MOST_NAMED else [*chosen[:MOST_NAMED], "..."]
    for name, text in (job.settings | job.names).items():
        if name not in ("model", "library", "files"):
            words += _flags(name, text)
    return command_line(["identify" if job.task == "watch" else job.task, *words, *more])


def _input(folder: Folder, settings: Settings) -> tuple[Listing, dict[str, Any]]:
    sheet = folder.files(settings["labels"]).first if "labels" in settings else None
    listing = folder.files(settings["files"]).listing(without=sheet)
    return listing, {"labels": sheet, **arguments(settings, READING)}


def _flags(name: str, text: str) -> list[str]:
    flag = f"--{_FLAGS.get(name, name)}"
    if FIELDS[name].control == "tick":
        return [flag]
    lines = filter(None, map(str.strip, text.splitlines()))
    return [word for line in lines for word in (flag, line)]


def _identify(folder: Folder, job: Job, progress: Progress) -> Outcome:
    model = folder.models.model(job.settings["model"])
    with_labels = "label" in job.settings or "labels" in job.settings
    spectra = batches(reader(folder, job.settings))
    return keep_answers(folder, job, identify(model, spectra, with_labels, True, progress))


def _verify(folder: Folder, job: Job, progress: Progress) -> Outcome:
    model = folder.models.model(job.settings["model"])
    spectra = batches(reader(folder, job.settings))
    record = verify(model, spectra, job.settings.get("claim"), True, progress)
    return keep_answers(folder, job, record)


def _search(folder: Folder, job: Job, progress: Progress) -> Outcome:
    top = arguments(job.settings, ["top"]).get("top", 5)
    with library_of(folder, job.settings) as library:
        found = searched(library, batches(reader(folder, job.settings)), top, True, progress)
    progress("Drawing the record", 0, 0)
    hits = Hits(found.stamped(), report.html(found, command(folder, job)))
    save_hits(hits, folder.jobs.path / job.id / RESULT_FILE)
    notes = tuple(hits.table.attrs["notes"])
    return {"totals": found.totals, "rows": len(hits.table), "notes": notes}


def _add_library(folder: Folder, job: Job, progress: Progress) -> Outcome:
    with library_of(folder, {"library": job.id}) as library:
        return {"totals": f"{library.size}.", "notes": tuple(library.notes)}


@lru_cache(1)
def _library(folder: Folder, id: str, ranges: str | tuple[()]) -> Library:
    if id in folder.models:
        return opened(folder.models.model(id), ranges)
    with on_page_of("library"):
        listing, options = _input(folder, folder.jobs[id].settings)
        return opened(cast("Data", listing), ranges, **options)


def _train(folder: Folder, job: Job, progress: Progress) -> Outcome:
    options = arguments(job.settings, TASKS["train"].method)
    model = train(reader(folder, job.settings).everything(), **options, progress=progress)
    first = folder.files(job.settings["files"]).chosen[0]
    return _keep_model(folder, job, model, f"{PurePosixPath(first).stem}.bwm", progress)


def _update(folder: Folder, job: Job, progress: Progress) -> Outcome:
    earlier = folder.models.model(job.settings["model"])
    in_model, for_files = split_exclusions(earlier, job.settings)
    spectra = reader(folder, for_files).everything()
    options = arguments(job.settings, TASKS["update"].method)
    model = update(earlier, spectra, exclude=in_model, **options, progress=progress)
    name = f"{job.names['model'].removesuffix('.bwm').partition(' (updated)')[0]} (updated).bwm"
    return _keep_model(folder, job, model, name, progress)


def _keep_model(folder: Folder, job: Job, model: Model, name: str, progress: Progress) -> Outcome:
    progress("Drawing the report", 0, 0)
    content = model.to_bytes()
    model.sha256 = hashlib.sha256(content).hexdigest()
    saved = folder.models.add(content, model, name)
    path = folder.models.path / saved.id / REPORT_FILE
    if not path.exists():  # the same model may have been made before
        report.write(model, path, command(folder, job, "-o", saved.name))
    classes = counted(len(model.classes), "class", "classes")
    return {"totals": f"Made {saved.name}, a model of {classes}.", "made": saved.id}
