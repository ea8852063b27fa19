"""From an upload to a model: confirm what was understood, train, and fetch the results."""

import threading
from collections import Counter
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException

from bandwise import report
from bandwise.errors import BandwiseError
from bandwise.report.pages.record import command_line, size
from bandwise.spectra import LabelledSpectra
from bandwise.utils.wording import counted, span
from bandwise.web.refusals import error_json
from bandwise.web.requests import Form, ReadOptions, TheStore, files
from bandwise.web.store import Store
from bandwise.web.uploads import Upload, UploadReader
from bandwise.workflows.preparation import prepare
from bandwise.workflows.train import train

router = APIRouter(prefix="/api")
_one_at_a_time = threading.Lock()


@dataclass
class Training:
    """How far a training has come, and in the end its model or its error."""

    stage: str = "Waiting for another training to finish"
    done: int = 0
    total: int = 0
    error: str | None = None
    options: list[dict[str, Any]] = field(default_factory=list)
    """Those that the error names."""
    model: str | None = None
    """Its name in the store, once all is finished."""
    page: str = ""

    def run(self, store: Store, upload: Upload, options: ReadOptions) -> None:
        try:
            with _one_at_a_time:
                self.progress("Reading", 0, 0)
                spectra = UploadReader(upload, **options.arguments).everything()
                model = train(spectra, progress=self.progress)
                self.progress("Drawing the report", 0, 0)
                name = f"{PurePosixPath(min(upload.tops)).stem or 'model'}.bwm"
                self.page = report.html(model, _command(upload, options, name))
            self.model = store.add_model(name, model)
        except BandwiseError as error:
            self.options = error_json(error)["options"]
            self.error = str(error)
        except Exception as error:
            self.error = f"Training failed ({error!r}). The window of bandwise serve says more."
            raise

    def progress(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total


@router.post("/uploads")
def upload(store: TheStore, form: Form) -> dict[str, str]:
    """Keep the files, and return the key that they are known by."""
    label_sheet = files(form, "labels")[0] if "labels" in form else None
    return {"key": store.keep(Upload(files(form), label_sheet))}


@router.post("/uploads/{key}/preview")
def preview(store: TheStore, key: str, options: ReadOptions) -> dict[str, Any]:
    """What `train` would work on, or the `problem` that would stop it."""
    reader = UploadReader(store.find(Upload, key), **options.arguments)
    try:
        found = _described(prepare(reader.everything(), one_class=True))
    except BandwiseError as error:
        found = {"problem": str(error), "options": error_json(error)["options"]}
    described = reader.descriptions
    return found | {
        "source": reader.source,
        "columns": list(described.metadata) if described else [],
        "label": described.label_column if described else None,
    }


@router.post("/uploads/{key}/train")
def start(store: TheStore, key: str, options: ReadOptions) -> dict[str, str]:
    """Train in the background."""
    training = Training()
    job = (training.run, store, store.find(Upload, key), options)
    # In this context, messages spell options as the page does.
    threading.Thread(target=copy_context().run, args=job, daemon=True).start()
    return {"key": store.keep(training)}


@router.get("/trainings/{key}")
def status(store: TheStore, key: str) -> dict[str, Any]:
    """How far the training has come."""
    return {
        name: value for name, value in vars(store.find(Training, key)).items() if name != "page"
    }


@router.get("/trainings/{key}/report.html")
def page(store: TheStore, key: str) -> Response:
    """The report of a finished training."""
    if not (training := store.find(Training, key)).page:
        raise HTTPException(404, "There is no report until training has finished.")
    return HTMLResponse(training.page)


def _described(spectra: LabelledSpectra) -> dict[str, Any]:
    labels = spectra.labels.tolist()
    pairs = set(zip(labels, spectra.groups.tolist(), strict=True))
    samples = Counter(label for label, _ in pairs)
    return {
        "summary": f"{size(spectra)}: {counted(len(spectra.axis), 'point')} from "
        f"{span(spectra.axis, spectra.unit)}.",
        "classes": [
            [name, count, samples[name]] for name, count in sorted(Counter(labels).items())
        ],
        "notes": list(spectra.notes),
    }


def _command(upload: Upload, options: ReadOptions, name: str) -> str:
    """What does the same in a terminal."""
    chosen = vars(options) | {"group": ",".join(options.group or ())}
    chosen["labels"] = upload.label_sheet.name if upload.label_sheet else None
    words = [word for key, value in chosen.items() if value for word in (f"--{key}", value)]
    return command_line(["train", *upload.tops, *words, "-o", name])
