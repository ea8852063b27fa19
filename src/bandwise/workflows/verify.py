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
    """Tell whether each spectrum is what it is claimed to be.

    Parameters
    ----------
    model : Model
    spectra : Spectra, or the batches of `bandwise.io.read_batches`
        Their labels are the claims, unless `claim` is given.
    claim : str, optional
        The class that all of them should be.
    keep_shapes : bool
        Whether to keep what figures need.
    progress : callable, optional
        Called with a stage's name, the steps done and the steps in all.
    """
    found = model.collected(spectra, progress, keep_shapes)
    return BatchRecord.of(model, found, found.verification(claim))
