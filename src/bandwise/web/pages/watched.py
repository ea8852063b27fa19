"""The page of the watched folder: its settings, and its newest list of verdicts."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from bandwise.errors import BandwiseError
from bandwise.web.fields import TASKS
from bandwise.web.pages.forms import form_context
from bandwise.web.pages.lines import View
from bandwise.web.pages.rendering import page
from bandwise.web.pages.results import table_context
from bandwise.web.refusals import Refused
from bandwise.web.watching.watch import Watch

router = APIRouter(prefix="/watch")


async def _watch(request: Request) -> Watch:
    if request.app.state.watch is None:
        remedy = "Start again with: bandwise serve MODEL --watch DIR"
        raise Refused(404, BandwiseError("No folder is watched.", remedy))
    return request.app.state.watch


TheWatch = Annotated[Watch, Depends(_watch)]


@router.get("")
def _page(request: Request, watch: TheWatch, view: Annotated[View, Query()]) -> Response:
    state = _state(watch)  # before the list is read, so that no later change is missed
    settings, job = dict(watch.memory.settings), watch.latest_list()
    if not watch.has_model:
        settings.pop("model", None)
    table = table_context(watch.folder, job, view) if job else {"job": None}
    form = form_context(watch.folder, "watch", settings)
    return page(request, "watch.html", **form, **table, state=state)


@router.get("/state")
def _state(watch: TheWatch) -> dict[str, Any]:
    job = watch.latest_list()
    waiting = list(watch.waiting)
    return {
        "list": job and [job.id, job.rows],
        "waiting": [len(waiting), waiting[:3]],
        "trouble": watch.trouble,
    }


@router.post("")
def _choose(request: Request, watch: TheWatch) -> dict[str, str]:
    settings = TASKS["watch"].settings(request.query_params)
    if "model" not in watch.folder.names(settings):
        raise BandwiseError("There is no model yet.", "Open a model file, or train a model.")
    watch.choose(settings)
    return {"address": "/watch"}
