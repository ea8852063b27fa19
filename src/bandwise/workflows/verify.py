"""Whether the samples of one batch are what they are claimed to be."""

from bandwise.model.answers import Batches
from bandwise.model.model import Model
from bandwise.spectra import Spectra
from bandwise.utils.progress import Progress, silent
from bandwise.workflows.identify import BatchRecord


def verify(
    model: Model,
    spectra: Spectra | Batches,
    claim: str | None = None,
    keep_shapes: bool = False,
    progress: Progress = silent,
) -> BatchRecord:
    found = model.collected(spectra, progress, keep_shapes)
    return BatchRecord.of(model, found, found.verification(claim))
