"""Training spectra as a model learns them, so that it bears what an instrument does."""

import numpy as np

from bandwise.preprocessing.correction import FEWEST_POINTS, Correction
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.disturbances import Disturbances
from bandwise.validation.replicates import fingerprints


def made_tolerant(
    spectra: LabelledSpectra, bands_alone: bool, seed: int
) -> tuple[LabelledSpectra, Correction | None]:
    """The spectra to learn from, and the correction that new spectra need as well.

    What can be estimated is removed. The rest is added at random, so that the model learns to
    ignore it. A model of `bands_alone` sees too little of a spectrum to estimate anything.
    """
    if len(spectra.axis) < FEWEST_POINTS:
        return spectra, None
    rng = np.random.default_rng(seed)
    disturbances = Disturbances.on(spectra.axis, spectra.unit)
    changes = disturbances.rough_changes(spectra.values, rng)
    if bands_alone:
        changes += disturbances.smooth_changes(spectra.values, rng)
    # Copies stay copies, or the model could tell them apart by what was added.
    _, first, copies = np.unique(
        fingerprints(spectra.values), return_index=True, return_inverse=True
    )
    values = spectra.values + changes[first[copies]]
    if bands_alone:
        return spectra.replace(values=values), None
    correction = Correction.fit(spectra)
    return spectra.replace(values=correction(values)), correction
