"""Replicates that nothing marks as such, found from the spectra."""

import numpy as np

from bandwise.spectra import LabelledSpectra
from bandwise.utils.codes import rows_by_code

NEARNESS = ((0.25, 0.35), (0.05, 0.12))
"""How near a row is to the one before, against the usual distance within its class, and the share
of rows that must be so near to rule out chance. Duplicates throughout make it a half."""


def similar_spectra(spectra: LabelledSpectra) -> np.ndarray:
    """A code per row, shared by rows of a class that are near enough to be one sample."""
    values, labels = spectra.values, spectra.labels
    classes = [rows for rows in rows_by_code(labels) if len(rows) >= 4]
    thinned = values[:, :: max(1, values.shape[1] // 500)]
    steps = [(_steps(thinned[rows]), _usual_distance(thinned[rows])) for rows in classes]
    for near, share in NEARNESS:
        runs = np.arange(len(values))
        for rows, (distances, usual) in zip(classes, steps, strict=True):
            starts = np.r_[True, distances >= near * usual]
            if starts.sum() >= 2:
                runs[rows] = rows[starts][np.cumsum(starts) - 1]
        if np.count_nonzero(runs != np.arange(len(values))) > max(2, share * len(values)):
            return runs
    return np.arange(len(values))


def _usual_distance(rows: np.ndarray) -> float:
    """Above the median of random pairs, since with few samples many pairs are replicates."""
    rng = np.random.default_rng(0)
    pairs = [_steps(rng.permutation(rows)) for _ in range(1 + 100 // len(rows))]
    return float(np.quantile(pairs, 0.7))


def _steps(rows: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.diff(rows, axis=0), axis=1)
