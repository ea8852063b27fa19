"""The application: its page, its models, and how it refuses."""

import mimetypes
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from plotly.offline import get_plotlyjs
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from bandwise.errors import BandwiseError
from bandwise.model.model import Model, from_bytes
from bandwise.web import identifying, training
from bandwise.web.guard import Guard, TooLarge
from bandwise.web.refusals import refusal
from bandwise.web.requests import Form, TheStore, download, files
from bandwise.web.spelling import SpellOptions
from bandwise.web.store import Store

router = APIRouter()


def create_app(models: Iterable[tuple[str, Model]] = (), max_megabytes: int = 1000) -> FastAPI:
    """The page for these named models. Uploads past `max_megabytes` are refused."""
    # FastAPI's pages of documentation would load scripts from the network.
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.store = Store(models)
    app.add_middleware(Guard, max_megabytes=max_megabytes)
    app.add_middleware(SpellOptions)
    for kind in BandwiseError, HTTPException, RequestValidationError, ValidationError:
        app.add_exception_handler(kind, _refuse)
    for routes in router, identifying.router, training.router:
        app.include_router(routes)
    # On Windows the registry may call scripts plain text, which a browser would refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/report", StaticFiles(packages=[("bandwise.report", "assets")]))
    app.mount("/", StaticFiles(packages=[("bandwise.web", "static")], html=True))
    return app


@router.get("/plotly.js")
def plotly() -> Response:
    return Response(get_plotlyjs(), media_type="text/javascript")


@router.get("/api/models")
def list_models(store: TheStore) -> list[dict[str, Any]]:
    return [
        {"name": name, "sha256": model.sha256, **model.summary()}
        for name, model in list(store.models.items())
    ]


@router.post("/api/models")
def open_model(store: TheStore, form: Form) -> dict[str, str]:
    name, content = files(form)[0]
    return {"name": store.add_model(name, from_bytes(content.read(), name))}


@router.get("/api/model-file")
def model_file(store: TheStore, model: str) -> Response:
    return download(store.model(model).to_bytes(), model)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.store.clear()


def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case BandwiseError():
            return refusal(error)
        case TooLarge():
            return refusal(error.reason, error.status_code)
        case HTTPException():
            return refusal(BandwiseError(error.detail), error.status_code)
        case RequestValidationError() | ValidationError():
            first = error.errors()[0]
            place = " ".join(map(str, first["loc"][:2])) or "The request"
            return refusal(BandwiseError(f"{first['msg']}.", source=place))
    raise error
