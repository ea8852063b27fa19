"""From an upload to a model: confirm what was understood, train, and fetch the results."""

import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException

from bandwise import report
from bandwise.errors import BandwiseError
from bandwise.report.record import command_line, size
from bandwise.spectra import Spectra
from bandwise.web.bench import Bench
from bandwise.web.requests import Form, Reading, TheBench, files
from bandwise.web.uploads import Upload, UploadReader
from bandwise.wording import counted, span
from bandwise.workflows.preparation import prepare
from bandwise.workflows.training import train

router = APIRouter(prefix="/api")
_one_at_a_time = threading.Lock()


@dataclass
class Training:
    stage: str = "Waiting for another training to finish"
    done: int = 0
    total: int = 0
    error: str | None = None
    model: str | None = None
    """Its name on the bench, once all is finished."""
    page: str = ""

    def run(self, bench: Bench, upload: Upload, reading: Reading) -> None:
        try:
            with _one_at_a_time:
                self.progress("Reading", 0, 0)
                spectra = UploadReader(upload, **reading.arguments).everything()
                model = train(spectra, progress=self.progress)
                self.progress("Drawing the report", 0, 0)
                name = f"{PurePosixPath(min(upload.tops)).stem or 'model'}.bwm"
                self.page = report.html(model, _command(upload, reading, name))
            model.spectra = None
            self.model = bench.add_model(name, model)
        except BandwiseError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"Training failed ({error!r}). The window of bandwise serve says more."
            raise

    def progress(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total


@router.post("/uploads")
def upload(bench: TheBench, form: Form) -> dict[str, str]:
    label_sheet = files(form, "labels")[0] if "labels" in form else None
    return {"key": bench.keep(Upload(files(form), label_sheet))}


@router.post("/uploads/{key}/preview")
def preview(bench: TheBench, key: str, reading: Reading) -> dict[str, Any]:
    """What `train` would work on, or the `problem` that would stop it."""
    reader = UploadReader(bench.find(Upload, key), **reading.arguments)
    try:
        found = _described(prepare(reader.everything()))
    except BandwiseError as error:
        found = {"problem": str(error)}
    return found | {
        "source": reader.source,
        "columns": reader.columns,
        "label": reader.label_column,
    }


@router.post("/uploads/{key}/train")
def start(bench: TheBench, key: str, reading: Reading) -> dict[str, str]:
    training, data = Training(), bench.find(Upload, key)
    threading.Thread(target=training.run, args=(bench, data, reading), daemon=True).start()
    return {"key": bench.keep(training)}


@router.get("/trainings/{key}")
def status(bench: TheBench, key: str) -> dict[str, Any]:
    return {
        name: value for name, value in vars(bench.find(Training, key)).items() if name != "page"
    }


@router.get("/trainings/{key}/report.html")
def page(bench: TheBench, key: str) -> Response:
    if not (training := bench.find(Training, key)).page:
        raise HTTPException(404, "There is no report until training has finished.")
    return HTMLResponse(training.page)


def _described(spectra: Spectra) -> dict[str, Any]:
    assert spectra.labels is not None and spectra.groups is not None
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


def _command(upload: Upload, reading: Reading, name: str) -> str:
    """What does the same in a terminal."""
    chosen = vars(reading) | {"group": ",".join(reading.group or ())}
    chosen["labels"] = upload.label_sheet and upload.named(upload.label_sheet)
    options = [word for key, value in chosen.items() if value for word in (f"--{key}", value)]
    return command_line(["train", *upload.tops, *options, "-o", name])
