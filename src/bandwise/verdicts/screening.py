"""Finding the faulty spectra among those to train on, which would loosen every limit."""

import numpy as np

from bandwise.linalg.kernels import squared_distances
from bandwise.preprocessing.derivatives import savitzky_golay
from bandwise.preprocessing.scatter import unit_norm
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.codes import codes_of, rows_by_code
from bandwise.verdicts.quality import Quality
from bandwise.verdicts.usual import usual_extent

FAR = 4.0
"""A faulty spectrum is this many times further from all others than samples usually lie apart."""
NEIGHBOURS = 600
FEWEST_SAMPLES = 4
"""A class keeps all its spectra unless this many of its samples would remain."""


def sound_rows(spectra: LabelledSpectra) -> np.ndarray:
    """Which rows are fit to learn from."""
    faults = np.array(Quality.fit(spectra).faults(spectra.values), dtype=bool)
    values = binned(spectra.values, bins(spectra.axis)[0])
    slopes = unit_norm(savitzky_golay(values, 5, 2, 1))
    sound = ~faults & ~_isolated(values, spectra) & ~_isolated(slopes, spectra)
    for rows in rows_by_code(spectra.labels):
        remaining = np.unique(spectra.groups[rows[sound[rows]]])
        if len(remaining) < FEWEST_SAMPLES:
            sound[rows] = True
    return sound


def _isolated(values: np.ndarray, spectra: LabelledSpectra) -> np.ndarray:
    groups = codes_of(spectra.groups)
    others = sample_rows(NEIGHBOURS, spectra.labels, groups)
    centred = values - np.median(values[others], axis=0)
    to_another_sample, to_any = np.empty((2, len(values)))
    for rows in np.array_split(np.arange(len(values)), 1 + len(values) // 4096):
        distances = squared_distances(centred[rows], centred[others])
        distances[rows[:, None] == others] = np.inf
        to_any[rows] = distances.min(axis=1)
        distances[groups[rows, None] == groups[others]] = np.inf
        to_another_sample[rows] = distances.min(axis=1)
    # An odd sample whose replicates agree is no faulty measurement.
    return to_any > FAR**2 * usual_extent(to_another_sample, spectra.labels, 0.1)[2]
