"""Rows in small batches, for work that passes over them many times."""

import numpy as np

CACHED_VALUES = 100_000


def cached_rows(values: np.ndarray) -> list[slice]:
    """Batches that fit in the processor's cache, where a pass is several times as fast."""
    count = max(1, CACHED_VALUES // values.shape[1])
    return [slice(start, start + count) for start in range(0, len(values), count)]


def spreads(values: np.ndarray) -> np.ndarray:
    """The standard deviation of each row."""
    found = np.empty(len(values))
    for rows in cached_rows(values):
        found[rows] = values[rows].std(axis=1)
    return found
