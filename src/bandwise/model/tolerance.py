"""Training spectra as a model learns them, so that it bears what an instrument does."""

import numpy as np
from scipy.spatial.distance import pdist

from bandwise.classifiers.ensemble.members import NEARLY_LINEAR, Design, fit_members
from bandwise.classifiers.ensemble.scalings import CENTRED
from bandwise.classifiers.ensemble.views import View, main_views
from bandwise.linalg.ridge import rows_by_group_size
from bandwise.preprocessing.correction import FEWEST_POINTS, Correction
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.disturbances import Disturbances
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.codes import codes_of, rows_by_code
from bandwise.validation.replicates import fingerprints

COPIED_ROWS = 200
WIDTHS = (0.6, 1.0, 1.5)
FAR_APART = 0.8
UNLIKE = 0.5
"""Classes more alike than this differ by details, and so may the materials that must not pass."""


def made_tolerant(
    spectra: LabelledSpectra, n_measured: int, bands_alone: bool, seed: int
) -> tuple[LabelledSpectra, Correction | None]:
    """The spectra to learn from, and the correction that new spectra need as well.

    What can be estimated is removed. The rest is added at random, so that the model learns to
    ignore it. A model of `bands_alone` sees too little of a spectrum to estimate anything. Rows
    past `n_measured` are simulated, and say nothing of how real spectra vary.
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
    values = changes if len(first) == len(copies) else changes[first[copies]]
    values += spectra.values
    if bands_alone:
        return spectra.replace(values=values), None
    correction = Correction.fit(spectra[:n_measured])
    return spectra.replace(values=correction(values)), correction


def widest_copies(spectra: LabelledSpectra, seed: int) -> list[LabelledSpectra]:
    """Some spectra as other instruments might give them, if the classes stay far apart even so."""
    if len(spectra.axis) < FEWEST_POINTS or len(np.unique(spectra.labels)) < 2:
        return []
    some = spectra[sample_rows(COPIED_ROWS, spectra.labels, spectra.groups)]
    if _usual_likeness(some) > UNLIKE:
        return []
    disturbances = Disturbances.on(spectra.axis, spectra.unit)
    widest: list[LabelledSpectra] = []
    for width in WIDTHS:
        copies = some.replace(values=disturbances.on_other_instruments(some.values, width, seed))
        if np.median(_held_out_leads(some.followed_by(copies))[len(some) :]) < FAR_APART:
            break
        widest = [copies]
    return widest


def _usual_likeness(spectra: LabelledSpectra) -> float:
    """The median correlation between the slopes of two classes."""
    values, _ = _slopes(spectra)
    means = [values[rows].mean(axis=0) for rows in rows_by_code(spectra.labels)]
    return float(1 - np.median(pdist(np.array(means), "cosine")))


def _slopes(spectra: LabelledSpectra) -> tuple[np.ndarray, View]:
    starts, segment_starts = bins(spectra.axis)
    view = main_views(len(starts))[3]
    return view.of(binned(spectra.values, starts), segment_starts), view


def _held_out_leads(spectra: LabelledSpectra) -> np.ndarray:
    """How far each row's own class is ahead in one member's output. It is 1 at best."""
    values, view = _slopes(spectra)
    y = codes_of(spectra.labels)
    is_own = np.eye(y.max() + 1, dtype=bool)[y]
    group_rows = rows_by_group_size(codes_of(spectra.groups))
    design = Design(view, CENTRED, NEARLY_LINEAR)
    _, outputs = next(fit_members([design], values, np.arange(len(y)), 1.0 * is_own, group_rows))
    return outputs[is_own] - np.where(is_own, -np.inf, outputs).max(axis=1)
