"""Fewer rows for the steps whose cost grows faster than their need for data."""

import numpy as np

from bandwise.utils.codes import codes_of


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


def representatives(labels: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """At most `count` row numbers, ascending: classes take turns, and within each, its groups."""
    if len(labels) <= count:
        return np.arange(len(labels))
    rows = np.random.default_rng(0).permutation(len(labels))
    for codes in (codes_of(groups), codes_of(labels)):
        by_code = np.argsort(codes[rows], kind="stable")
        sorted_codes = codes[rows][by_code]
        turn = np.empty(len(rows), dtype=int)
        turn[by_code] = np.arange(len(rows)) - np.searchsorted(sorted_codes, sorted_codes)
        rows = rows[np.argsort(turn, kind="stable")]
    return np.sort(rows[:count])


def some_rows(values: np.ndarray, most: int = 200) -> np.ndarray:
    """Evenly spread rows, enough to judge the whole by."""
    return values[:: max(1, -(-len(values) // most))]
