"""The page of a job: its progress, and then its result, with the downloads and the record."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse

from bandwise import report
from bandwise.errors import BandwiseError
from bandwise.io.writing import write_table
from bandwise.web.pages.details import details
from bandwise.web.pages.forms import form_page
from bandwise.web.pages.lines import View, filters, lines_of, shown
from bandwise.web.pages.models import model_context
from bandwise.web.pages.rendering import download, page
from bandwise.web.refusals import Refused
from bandwise.web.spelling import on_page_of
from bandwise.web.state import TheFolder, TheRunner
from bandwise.web.storage.folder import Folder, Job
from bandwise.web.tasks import command

router = APIRouter(prefix="/results/{id}")


def table_context(folder: Folder, job: Job, view: View) -> dict[str, Any]:
    """What the table of a result shows. A lone line is open, and so is a watched folder's newest.

    Parameters
    ----------
    folder : Folder
    job : Job
    view : View
    """
    lines = lines_of(folder.hits(job) if job.task == "search" else folder.answers(job))
    watched = job.task == "watch"
    on_page = shown(lines[::-1] if watched else lines, view)
    opened = len(lines) if view.open is None and (watched or len(lines) == 1) else view.open
    is_open = opened and any(line["number"] == opened for line in on_page.lines)
    return {
        "job": job,
        "view": view,
        "columns": list(lines),
        "filters": filters(lines),
        "shown": on_page,
        "opened": opened,
        "details": details(folder, job, opened, view.spectrum) if opened and is_open else None,
    }


@router.get("")
def _job(request: Request, runner: TheRunner, id: str, view: Annotated[View, Query()]) -> Response:
    folder, job = runner.folder, runner.job(id)
    if job.error:
        return form_page(request, folder, job.task, job.settings, failed=job)
    if not job.totals:
        return page(request, "running.html", job=job)
    if job.made:
        return page(request, "model.html", **model_context(folder, job.made), job=job)
    if job.task == "library":
        return page(request, "library.html", job=job)
    return page(request, "result.html", **table_context(folder, job, view))


@router.get("/progress")
def _progress(runner: TheRunner, id: str) -> dict[str, Any]:
    running = runner.running.get(id)
    return vars(running) if running else {"ended": True}


@router.post("/stop")
def _stop(runner: TheRunner, id: str) -> dict[str, str]:
    if running := runner.running.get(id):
        running.stopping = True
    return {}


def _with_table(folder: TheFolder, id: str, rows: Annotated[int | None, Query(ge=1)] = None) -> Job:
    """A watched folder's list grows, so its links say how many `rows` were on the screen."""
    job = folder.jobs[id]
    if not job.rows:
        raise Refused(404, BandwiseError("This has no table of results."))
    if job.task == "watch" and rows:
        return job.model_copy(update={"rows": min(rows, job.rows)})
    return job


WithTable = Annotated[Job, Depends(_with_table)]


@router.get("/table.{extension}")
def _table(
    folder: TheFolder, job: WithTable, extension: Literal["csv", "xlsx", "json"]
) -> Response:
    table = folder.hits(job).table if job.task == "search" else folder.answers(job).answers
    with TemporaryDirectory(prefix="bandwise-") as place:
        path = Path(place, _file_name(job, extension))
        write_table(table, path)
        return download(path.read_bytes(), path.name)


@router.get("/record")
def _record(folder: TheFolder, job: WithTable, save: bool = False) -> Response:
    if job.task == "search":
        text = folder.hits(job).record
    else:
        with on_page_of(job.task):
            text = report.html(folder.answers(job), command(folder, job))
    content = text.encode(errors="replace")
    return download(content, _file_name(job, "html")) if save else HTMLResponse(content)


def _file_name(job: Job, extension: str) -> str:
    return f"{job.task}-{job.date:%Y-%m-%d-%H%M%S}.{extension}"
