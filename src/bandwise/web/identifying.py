"""From files or numbers to verdicts: for the page, and for lab systems."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from bandwise.errors import BandwiseError
from bandwise.io import Unreadable, reading
from bandwise.io.writing import write_table
from bandwise.model.model import Model
from bandwise.report.figures.spectra_figures import over_class
from bandwise.report.rendering import plot_json
from bandwise.spectra import Spectra
from bandwise.utils.plain_values import records
from bandwise.web.requests import Form, ReadOptions, TheStore, download, files
from bandwise.web.uploads import Upload, UploadReader

router = APIRouter(prefix="/api")
Batches = Iterable[Spectra | Unreadable]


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


@dataclass(frozen=True, eq=False)
class Batch:
    model: Model
    answers: pd.DataFrame
    shapes: list[np.ndarray | None]
    """What to draw, for each row of the answers that has a spectrum."""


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
    return JSONResponse(records(model.stamped(model.identify(spectra))))


@router.post("/batches")
def identify_for_page(store: TheStore, asking: Annotated[Asking, Query()], form: Form) -> Response:
    model = store.model(asking.model)
    shapes: list[Any] = []
    batches = reading.batches(UploadReader(Upload(files(form)), **asking.arguments))
    answers = model.identify(_keeping_shapes(batches, model, shapes))
    key = store.keep(Batch(model, model.stamped(answers), shapes))
    options = [{"name": name} for name in answers.attrs["options"]]
    return JSONResponse(
        {"key": key, "notes": answers.attrs["notes"], "options": options, "rows": records(answers)}
    )


@router.get("/batches/{key}/figures/{row}")
def figure(store: TheStore, key: str, row: int) -> Response:
    batch = store.find(Batch, key)
    shape = batch.shapes[row] if 0 <= row < len(batch.shapes) else None
    if shape is None or pd.isna(label := batch.answers["label"].iloc[row]):
        raise HTTPException(404, "That row has no spectrum to draw.")
    profiles, index = batch.model.identifier.profiles, batch.model.classes.index(label)
    plot = over_class(profiles, index, label, shape)
    return Response(plot_json(plot), media_type="application/json")


@router.get("/batches/{key}/verdicts.{extension}")
def table(store: TheStore, key: str, extension: Literal["csv", "xlsx", "json"]) -> Response:
    with TemporaryDirectory(prefix="bandwise-") as folder:
        path = Path(folder, f"verdicts.{extension}")
        write_table(store.find(Batch, key).answers, path)
        return download(path.read_bytes(), path.name)


def _keeping_shapes(
    batches: Batches, model: Model, shapes: list[np.ndarray | None]
) -> Iterator[Spectra | Unreadable]:
    """Pass the batches on, so that the spectra themselves need not be held."""
    for batch in batches:
        if isinstance(batch, Unreadable):
            shapes.append(None)
        else:
            try:
                values = model.intake.admit(batch).values
                shapes.extend(model.identifier.profiles.shapes(values).astype(np.float32))
            except BandwiseError:  # `identify` lists it, with the reason
                shapes += [None] * len(batch)
        yield batch
