"""Fewer rows, for the steps whose cost grows faster than their need for data."""

import numpy as np

from bandwise.utils.codes import codes_of

ENOUGH_TO_JUDGE = 200


def sample_rows(count: int, labels: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """At most `count` row numbers, ascending. Classes take turns, and within each its groups."""
    if len(labels) <= count:
        return np.arange(len(labels))
    rows = np.random.default_rng(0).permutation(len(labels))
    if groups is not None:
        rows = _in_turns(rows, codes_of(groups))
    rows = _in_turns(rows, codes_of(labels))
    return np.sort(rows[:count])


def some_rows(values: np.ndarray) -> np.ndarray:
    """Enough rows to judge the whole by."""
    return values[sample_rows(ENOUGH_TO_JUDGE, np.zeros(len(values)))]


def _in_turns(rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The first row of each code, then the second of each, and so on."""
    by_code = np.argsort(codes[rows], kind="stable")
    sorted_codes = codes[rows][by_code]
    turn = np.empty(len(rows), dtype=int)
    turn[by_code] = np.arange(len(rows)) - np.searchsorted(sorted_codes, sorted_codes)
    return rows[np.argsort(turn, kind="stable")]
