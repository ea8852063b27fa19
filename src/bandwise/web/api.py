"""The interface for lab systems. It keeps nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.concurrency import run_in_threadpool

from bandwise.io.reader import Reader
from bandwise.io.reading import batches
from bandwise.model.model import Model
from bandwise.spectra import Spectra
from bandwise.utils.plain_values import records
from bandwise.web.files import Files
from bandwise.web.receiving import received
from bandwise.web.state import TheFolder
from bandwise.workflows.identify import identify

router = APIRouter(prefix="/api")


class Asking(BaseModel):
    """The model's name, and options of `bandwise.read`."""

    model_config = ConfigDict(extra="forbid")

    model: str | None = None
    label: str | None = None
    group: list[str] | None = None
    sheet: str | None = None
    kind: str | None = None
    unit: str | None = None
    layout: str | None = None


class Numbers(BaseModel):
    """The arguments of `bandwise.Spectra`."""

    model_config = ConfigDict(extra="forbid")

    axis: list[float]
    values: list[list[float]] | list[float]
    unit: str | None = None
    kind: str | None = None
    names: list[str] | None = None
    groups: list[str] | None = None


@router.get("/models")
def _models(folder: TheFolder) -> list[dict[str, Any]]:
    given = {
        name: {"sha256": model.sha256, **model.summary()}
        for name, model in folder.models.given.items()
    }
    saved = {each.name: {"sha256": each.id, **each.summary} for each in folder.models.items()}
    return [{"name": name, **facts} for name, facts in (given | saved | given).items()]


@router.post("/identify")
async def _identify(
    request: Request, folder: TheFolder, asking: Annotated[Asking, Query()]
) -> Response:
    """The rows of `bandwise identify -o answers.json`."""
    model = await run_in_threadpool(folder.models.named, asking.model)
    if request.headers.get("content-type", "").lower().startswith("application/json"):
        return await run_in_threadpool(_of_numbers, model, await request.body(), asking)
    with TemporaryDirectory(prefix="bandwise-") as place:
        files = await received(request, Path(place))
        return await run_in_threadpool(_of_files, model, files, asking)


def _of_numbers(model: Model, body: bytes, asking: Asking) -> Response:
    given = vars(Numbers.model_validate_json(body))
    declared = {name: given[name] or getattr(asking, name) for name in ("unit", "kind")}
    spectra = Spectra(**given | declared, source="The request")
    return JSONResponse(records(identify(model, spectra).answers))


def _of_files(model: Model, files: Files, asking: Asking) -> Response:
    options = asking.model_dump(exclude={"model"})
    if asking.group and len(asking.group) == 1:  # which may be a pattern, or 'none'
        options["group"] = asking.group[0]
    spectra = batches(Reader(files.listing(), **options))
    return JSONResponse(records(identify(model, spectra).answers))
