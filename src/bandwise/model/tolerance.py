"""Training spectra as a model learns them, so that it bears what an instrument does."""

import numpy as np

from bandwise.preprocessing.correction import FEWEST_POINTS, Correction
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.disturbances import Disturbances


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
    values = disturbances.rough_changes(spectra.values, rng)
    values += spectra.values
    if bands_alone:
        values += disturbances.smooth_changes(spectra.values, rng)
        return spectra.replace(values=values), None
    correction = Correction.fit(spectra)
    return spectra.replace(values=correction(values)), correction
