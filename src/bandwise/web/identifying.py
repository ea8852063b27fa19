"""From files or numbers to verdicts: for the page, and for lab systems."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import pandas as pd
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from bandwise.io import reading
from bandwise.io.writing import write_table
from bandwise.model.answers import Batches
from bandwise.report.figures.authenticity_figures import answer_plot
from bandwise.report.rendering import plot_json
from bandwise.spectra import Spectra
from bandwise.utils.plain_values import records
from bandwise.web.requests import Form, ReadOptions, TheStore, download, files
from bandwise.web.uploads import Upload, UploadReader
from bandwise.workflows.identify import BatchRecord
from bandwise.workflows.identify import identify as identify_batch

router = APIRouter(prefix="/api")


class Asking(ReadOptions):
    model: str | None = None


class Numbers(BaseModel):
    """The arguments of `bandwise.Spectra`."""

    model_config = ConfigDict(extra="forbid")

    axis: list[float]
    values: list[list[float]] | list[float]
    unit: str | None = None
    kind: str | None = None
    names: list[str] | None = None
    groups: list[str] | None = None


async def _json(request: Request) -> bytes | None:
    is_json = request.headers.get("content-type", "").lower().startswith("application/json")
    return await request.body() if is_json else None


@router.post("/identify")
def identify(
    store: TheStore,
    asking: Annotated[Asking, Query()],
    body: Annotated[bytes | None, Depends(_json)],
    form: Form,
) -> Response:
    """The rows of `bandwise identify -o answers.json`."""
    model = store.model(asking.model)
    spectra: Spectra | Batches
    if body is None:
        spectra = reading.batches(UploadReader(Upload(files(form)), **asking.arguments))
    else:
        given = vars(Numbers.model_validate_json(body))
        declared = {name: given[name] or getattr(asking, name) for name in ("unit", "kind")}
        spectra = Spectra(**given | declared, source="The request")
    return JSONResponse(records(identify_batch(model, spectra).answers))


@router.post("/batches")
def identify_for_page(store: TheStore, asking: Annotated[Asking, Query()], form: Form) -> Response:
    model = store.model(asking.model)
    batches = reading.batches(UploadReader(Upload(files(form)), **asking.arguments))
    record = identify_batch(model, batches, keep_shapes=True)
    key, answers = store.keep(record), record.answers
    options = [{"name": name} for name in answers.attrs["options"]]
    return JSONResponse(
        {"key": key, "notes": answers.attrs["notes"], "options": options, "rows": records(answers)}
    )


@router.get("/batches/{key}/figures/{row}")
def figure(store: TheStore, key: str, row: int) -> Response:
    batch = store.find(BatchRecord, key)
    shape = batch.shapes[row] if 0 <= row < len(batch.shapes) else None
    if shape is None or pd.isna(batch.answers["label"].iloc[row]):
        raise HTTPException(404, "That row has no spectrum to draw.")
    plot = answer_plot(batch.model, batch.answers.iloc[row], shape)
    return Response(plot_json(plot), media_type="application/json")


@router.get("/batches/{key}/verdicts.{extension}")
def table(store: TheStore, key: str, extension: Literal["csv", "xlsx", "json"]) -> Response:
    with TemporaryDirectory(prefix="bandwise-") as folder:
        path = Path(folder, f"verdicts.{extension}")
        write_table(store.find(BatchRecord, key).answers, path)
        return download(path.read_bytes(), path.name)
