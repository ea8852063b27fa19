"""What opens under a line of a result: its spectra, their figures, and a search's hits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandwise.io.reading import batches
from bandwise.report.elements import Plot
from bandwise.report.figures.authenticity_figures import answer_plot, how_to_read
from bandwise.report.figures.search_figures import overlay_plot
from bandwise.spectra import Spectra
from bandwise.utils.blas import one_blas_thread
from bandwise.utils.plain_values import records
from bandwise.web.pages.lines import PASSED, spectrum_lines
from bandwise.web.storage.folder import Folder, Job
from bandwise.web.tasks import library_of, reader
from bandwise.workflows.identify import BatchRecord
from bandwise.workflows.search import searched


@dataclass(frozen=True)
class Details:
    """What opens under a line.

    Parameters
    ----------
    name : str
        Of the spectrum that is drawn.
    plot : dict or None
        None if it cannot be drawn.
    sha256 : str or None
        Of its file.
    caption : str
    replicates : list of dict
        The lines of all spectra of the sample.
    drawn : int
        Which of them this is, from 1.
    hits : list of dict
        Those of a search.
    """

    name: str
    plot: Plot | None
    sha256: str | None = None
    caption: str = ""
    replicates: Sequence[dict[str, Any]] = ()
    drawn: int = 1
    hits: Sequence[dict[str, Any]] = ()


def details(folder: Folder, job: Job, line: int, spectrum: int | None) -> Details:
    """What is behind a line.

    Parameters
    ----------
    folder : Folder
    job : Job
    line : int
        Its number, from 1.
    spectrum : int or None
        The replicate to draw, from 1. By default, the first that did not pass.
    """
    if job.task == "search":
        return _of_search(folder, job, line - 1)
    record = folder.answers(job)
    if "sample" not in record.answers:
        return _of_spectrum(record, line - 1)
    sample = record.per_sample["sample"].iloc[line - 1]
    rows = np.flatnonzero(record.answers["sample"] == sample)
    replicates = spectrum_lines(record.answers.iloc[rows])
    if spectrum is None or not 1 <= spectrum <= len(rows):
        spectrum = int(replicates["outcome"].isin(PASSED).argmin()) + 1
    drawn = _of_spectrum(record, rows[spectrum - 1])
    return replace(drawn, replicates=records(replicates), drawn=spectrum)


def _of_spectrum(record: BatchRecord, row: int) -> Details:
    answer, shape = record.answers.iloc[row], record.shapes[row]
    sha256 = answer.dropna().get("file_sha256")
    if shape is None:
        return Details(answer["name"], None, sha256)
    with one_blas_thread():
        plot = answer_plot(record.model, answer, shape)
    return Details(answer["name"], plot, sha256, how_to_read([answer["verdict"]]))


def _of_search(folder: Folder, job: Job, line: int) -> Details:
    table = folder.hits(job).table
    top = int(table["rank"].max())
    hits = table.iloc[line * top : (line + 1) * top]
    found = hits[hits["label"].notna()]
    plot = _overlay(folder, job, line, top) if len(found) else None
    return Details(hits["name"].iloc[0], plot, hits=records(found[found["usable"]]))


def _overlay(folder: Folder, job: Job, row: int, top: int) -> Plot | None:
    """From the job's own files and library. Saved for each sample, it would take far more room."""
    for batch in batches(reader(folder, job.settings)):
        if isinstance(batch, Spectra) and row < len(batch):
            with library_of(folder, job.settings) as library:
                found = searched(library, batch[row : row + 1], top, with_overlays=True)
            return overlay_plot(found.overlays[0], library.unit) if found.overlays else None
        row -= len(batch) if isinstance(batch, Spectra) else 1
    return None
