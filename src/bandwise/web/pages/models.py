"""The list of models, and the page of each, with its file and its report."""

from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from bandwise.model.model import from_bytes
from bandwise.model.storage.archive import read_bytes
from bandwise.report.pages.contents import contents
from bandwise.web.files import Files
from bandwise.web.pages.rendering import download, page
from bandwise.web.receiving import received
from bandwise.web.state import TheFolder
from bandwise.web.storage.folder import Folder
from bandwise.web.storage.models import MODEL_FILE

router = APIRouter(prefix="/models")


def model_context(folder: Folder, id: str) -> dict[str, Any]:
    """What the page of a model shows.

    Parameters
    ----------
    folder : Folder
    id : str
    """
    return {"model": folder.models[id], "report": contents(folder.models.model(id))}


@router.get("")
def _models(request: Request, folder: TheFolder) -> Response:
    return page(request, "models.html", models=folder.models.newest_first())


@router.post("")
async def _open(request: Request, folder: TheFolder) -> dict[str, str]:
    with TemporaryDirectory(prefix="bandwise-") as place:
        return await run_in_threadpool(_added, folder, await received(request, Path(place)))


@router.get("/{id}")
def _model(request: Request, folder: TheFolder, id: str) -> Response:
    return page(request, "model.html", **model_context(folder, id), job=None)


@router.get("/{id}/file")
def _file(folder: TheFolder, id: str) -> Response:
    saved = folder.models[id]
    return download(read_bytes(folder.models.path / saved.id / MODEL_FILE), saved.name)


@router.get("/{id}/report")
def _report(folder: TheFolder, id: str, save: bool = False) -> Response:
    content = folder.models.report(id)
    name = f"{folder.models[id].name.removesuffix('.bwm')}.report.html"
    return download(content, name) if save else HTMLResponse(content)


def _added(folder: Folder, files: Files) -> dict[str, str]:
    content, name = files.first.entry.content(), PurePosixPath(files.first.name).name
    return {"id": folder.models.add(content, from_bytes(content, name), name).id}
