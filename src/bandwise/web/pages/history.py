"""All that was done, and deleting some of it."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from bandwise.errors import BandwiseError
from bandwise.web.fields import TASKS
from bandwise.web.pages.rendering import page
from bandwise.web.state import TheFolder, TheRunner
from bandwise.web.storage.folder import Job

PAGE_JOBS = 50

router = APIRouter()


@router.get("/history")
def _history(
    request: Request,
    runner: TheRunner,
    find: str = "",
    number: Annotated[int, Query(alias="page", ge=1, le=1_000_000)] = 1,
) -> Response:
    found = (job for job in runner.folder.jobs.items() if find.strip().casefold() in _text(job))
    some = list(islice(found, (number - 1) * PAGE_JOBS, number * PAGE_JOBS + 1))
    jobs = [job if job.totals else runner.job(job.id) for job in some[:PAGE_JOBS]]
    more = len(some) > PAGE_JOBS
    return page(request, "history.html", jobs=jobs, find=find, number=number, more=more)


@router.get("/files")
def _unused_files(request: Request, folder: TheFolder) -> Response:
    needed = folder.needed()
    uploads = [upload for upload in folder.uploads.items() if upload.id not in needed]
    return page(request, "files.html", uploads=uploads)


@router.post("/delete/{id}")
def _delete(request: Request, runner: TheRunner, id: str) -> dict[str, str]:
    folder, watch = runner.folder, request.app.state.watch
    if id in runner.running:
        raise BandwiseError("This is still running.", "Open it and stop it first.")
    if any(model.sha256 == id for model in folder.models.given.values()):
        remedy = "Start Bandwise without it, and then delete it."
        raise BandwiseError("Bandwise was started with this model.", remedy)
    if watch and watch.memory.settings.get("model") == id:
        remedy = 'Choose another on the page "Watch" first.'
        raise BandwiseError("This model answers for the watched folder.", remedy)
    folder.delete(id)
    return {}


def _text(job: Job) -> str:
    words = [f"{job.date:%Y-%m-%d}", TASKS[job.task].noun, job.name, job.totals or ""]
    return "\n".join([*words, *job.names.values()]).casefold()
