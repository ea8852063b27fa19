"""The application: its parts, and how it refuses."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from bandwise.errors import BandwiseError
from bandwise.web import api
from bandwise.web.guard import Guard
from bandwise.web.pages import assets, forms, history, models, results, watched
from bandwise.web.pages.rendering import page
from bandwise.web.refusals import Refused, refusal, unforeseen
from bandwise.web.runner import Runner
from bandwise.web.spelling import SpellOptions
from bandwise.web.storage.folder import Folder
from bandwise.web.watching.watch import Watch, check_watchable


def create_app(
    folder: Path,
    model_files: Sequence[Path] = (),
    watch: Path | None = None,
    max_megabytes: int = 1000,
) -> FastAPI:
    """The page, and the interface for lab systems.

    Parameters
    ----------
    folder : Path
        Where models and results are kept.
    model_files : list of Path
        Models to offer, beside those in the folder.
    watch : Path, optional
        A folder whose new spectra are identified.
    max_megabytes : int
        The most that one upload may hold.
    """
    if watch:
        check_watchable(watch, folder)
    # FastAPI's pages of documentation would load scripts from the network.
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.folder = Folder(folder)
    app.state.folder.models.offer(model_files)
    app.state.runner = Runner(app.state.folder)
    app.state.watch = Watch(app.state.folder, watch) if watch else None
    app.add_middleware(Guard, max_megabytes=max_megabytes)
    app.add_middleware(SpellOptions)
    for kind in BandwiseError, HTTPException, RequestValidationError, ValidationError, Exception:
        app.add_exception_handler(kind, _refuse)
    for routes in api, assets, forms, history, models, results, watched:
        app.include_router(routes.router)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with app.state.watch.running() if app.state.watch else nullcontext():
        yield


def _refuse(request: Request, error: Exception) -> Response:
    reason, status = _reason(error)
    wants_page = "text/html" in request.headers.get("accept", "")
    if wants_page and not request.url.path.startswith("/api/"):
        return page(request, "error.html", status, problem=str(reason))
    return refusal(reason, status)


def _reason(error: Exception) -> tuple[BandwiseError, int]:
    match error:
        case BandwiseError():
            return error, 400
        case Refused():
            return error.reason, error.status_code
        case HTTPException():
            return BandwiseError(error.detail), error.status_code
        case RequestValidationError() | ValidationError():
            first = error.errors()[0]
            place = " ".join(map(str, first["loc"][:2])) or "The request"
            return BandwiseError(f"{first['msg']}.", source=place), 400
    return BandwiseError(unforeseen(error)), 500
