"""The form of each task, and what dropping files on it or pressing its button does."""

from collections import Counter
from itertools import chain
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from bandwise.errors import BandwiseError
from bandwise.io.reader import Reader
from bandwise.report.pages.record import size
from bandwise.spectra import LabelledSpectra
from bandwise.utils.wording import counted, span
from bandwise.web.fields import LEARNING, TASKS, Settings, arguments
from bandwise.web.pages.rendering import form_address, page
from bandwise.web.receiving import received
from bandwise.web.runner import Runner
from bandwise.web.spelling import on_page_of
from bandwise.web.state import TheFolder, TheRunner
from bandwise.web.storage.folder import Folder, Job, Upload
from bandwise.web.storage.shelf import new_id
from bandwise.web.tasks import reader, split_exclusions
from bandwise.workflows.preparation import narrowed, prepare
from bandwise.workflows.update.joining import joined_with, kept_spectra

router = APIRouter()
TaskName = Literal["identify", "verify", "search", "train", "update", "library"]


def form_page(
    request: Request, folder: Folder, task: str, settings: Settings, failed: Job | None = None
) -> Response:
    """A task's form. Before a training, it also shows what was understood of the files.

    Parameters
    ----------
    request : Request
    folder : Folder
    task : str
    settings : dict
    failed : Job, optional
        The job that these settings ended in.
    """
    context = form_context(folder, task, settings)
    context |= {"failed": failed, "understood": None, "problem": None, "options": []}
    if failed:
        context |= {"problem": failed.error, "options": failed.options}
    elif task in LEARNING and "files" in settings:
        with on_page_of(task):
            context |= _check(folder, task, context["settings"], context["choices"])
    return page(request, "form.html", **context)


def form_context(folder: Folder, task: str, settings: Settings) -> dict[str, Any]:
    """What the fields of a task show and offer.

    Parameters
    ----------
    folder : Folder
    task : str
    settings : dict
    """
    models = {saved.id: saved.name for saved in folder.models.newest_first()}
    choices: dict[str, dict[str, str]] = {"model": models}
    if task == "search":
        libraries = {job.id: job.name for job in folder.jobs.items("-library") if job.totals}
        choices["library"] = libraries | models
    for name in {"model", "library"} & {*TASKS[task].fields} - {*settings}:
        given = [model.sha256 for model in folder.models.given.values() if name == "model"]
        ids = chain(folder.last_used(name), given, choices[name])
        if first := next((id for id in ids if id in choices[name]), None):
            settings = {name: first} | settings
    names = folder.names(settings)
    source = settings.get("model") or settings.get("library") or ""
    model = folder.models.get(source)
    if task == "verify" and model:
        choices["claim"] = _as_choices(model.summary["classes"])
    if "files" in settings:
        choices["sheet"] = _as_choices(folder.files(settings["files"]).worksheets)
    return {
        "task": task,
        "settings": settings,
        "names": names,
        "choices": choices,
        "model": model,
        "library": folder.jobs.get(source),
    }


def _form(request: Request, folder: TheFolder) -> Response:
    task = request.url.path.strip("/") or "identify"
    return form_page(request, folder, task, TASKS[task].settings(request.query_params))


for _task in TASKS.keys() - {"watch"}:
    router.add_api_route(form_address(_task), _form)


@router.post("/files")
async def _upload(request: Request, folder: TheFolder) -> dict[str, str]:
    id = new_id("files")
    with folder.uploads.adding(id) as place:
        files = await received(request, place)
        listing = await run_in_threadpool(files.listing)
        folder.uploads.save(Upload(id=id, name=listing.source, names=files.names))
    return {"id": id}


@router.post("/drop/{task}")
async def _drop(request: Request, runner: TheRunner, task: TaskName) -> dict[str, str]:
    """Files to learn from are checked by the user first. Others are answered at once."""
    settings = _asked_for(request, runner.folder, task)
    settings["files"] = (await _upload(request, runner.folder))["id"]
    if task in LEARNING:
        return {"address": form_address(task, **settings)}
    return await run_in_threadpool(_started, runner, task, settings)


@router.post("/start/{task}")
def _start(request: Request, runner: TheRunner, task: TaskName) -> dict[str, str]:
    settings = _asked_for(request, runner.folder, task)
    if "files" not in settings:
        raise BandwiseError("There are no files yet.", "Drop some on the page.")
    return _started(runner, task, settings)


def _asked_for(request: Request, folder: Folder, task: str) -> Settings:
    settings = TASKS[task].settings(request.query_params)
    if "model" in TASKS[task].fields and "model" not in settings:
        raise BandwiseError("There is no model yet.", "Open a model file, or train a model.")
    if task == "search" and "library" not in settings:
        raise BandwiseError("There is no library yet.", "Add a library first.")
    folder.names(settings)  # which refuses what is no longer there
    return settings


def _started(runner: Runner, task: str, settings: Settings) -> dict[str, str]:
    job = runner.start(task, settings)
    return {"address": f"/results/{job.id}"}


def _check(
    folder: Folder, task: str, settings: Settings, choices: dict[str, dict[str, str]]
) -> dict[str, Any]:
    """What would be learnt from, or the problem. Either way, `choices` gains the files' columns."""
    files: Reader | None = None
    try:
        options = arguments(settings, TASKS[task].method)
        if task == "update":
            model = folder.models.model(settings["model"])
            files = reader(folder, split_exclusions(model, settings)[1])
            number = len(model.training.history) + 1
            together = joined_with(model, kept_spectra(model), files.everything(), number)
            earlier = model.training.notes
            notes = tuple(note for note in together.notes if note not in earlier)
            spectra = together[together.additions == number].replace(notes=notes)
        else:
            files = reader(folder, settings)
            spectra = prepare(files.everything(), merge=options.get("merge"), one_class=True)
            spectra = narrowed(spectra, options.get("ranges", ()), average=False)
        return {"understood": _described(spectra)}
    except BandwiseError as error:
        return {"problem": str(error), "options": [option.name for option in error.options]}
    finally:
        if files and files.descriptions:
            columns = _as_choices(list(files.descriptions.metadata))
            choices |= {"label": columns, "group": columns | {"none": "none"}, "across": columns}


def _described(spectra: LabelledSpectra) -> dict[str, Any]:
    labels = spectra.labels.tolist()
    samples = Counter(label for label, _ in set(zip(labels, spectra.groups.tolist(), strict=True)))
    return {
        "summary": f"{size(spectra)}: {counted(len(spectra.axis), 'point')} from "
        f"{span(spectra.axis, spectra.unit)}.",
        "classes": [(name, n, samples[name]) for name, n in sorted(Counter(labels).items())],
        "notes": spectra.notes,
    }


def _as_choices(names: list[str]) -> dict[str, str]:
    return {name: name for name in names}
