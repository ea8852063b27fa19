"""Fewer rows for the steps whose cost grows faster than their need for data."""

import numpy as np


def thinned(y: np.ndarray, most: int) -> np.ndarray:
    """About `most` ascending row numbers, evenly spaced within each class. No class is lost."""
    if len(y) <= most:
        return np.arange(len(y))
    kept = []
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        count = max(len(rows) * most // len(y), min(len(rows), 3))
        kept.append(rows[np.arange(count) * len(rows) // count])
    return np.sort(np.concatenate(kept))
