"""Rows in small batches."""

import numpy as np

CACHED_VALUES = 100_000


def chunks(count: int, size: int) -> list[slice]:
    """Slices of `size` that cover `count` rows."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def cached_rows(values: np.ndarray) -> list[slice]:
    """Batches that fit in the processor's cache, where a pass is several times as fast."""
    return chunks(len(values), max(1, CACHED_VALUES // values.shape[1]))


def spreads(values: np.ndarray) -> np.ndarray:
    """The standard deviation of each row."""
    found = np.empty(len(values))
    for rows in cached_rows(values):
        found[rows] = values[rows].std(axis=1)
    return found
