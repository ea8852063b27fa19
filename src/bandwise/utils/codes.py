"""Names as small whole numbers."""

import numpy as np
from numpy.typing import ArrayLike


def codes_of(names: ArrayLike) -> np.ndarray:
    """Codes from 0 in order of first appearance, so that nothing depends on the spelling."""
    _, first, codes = np.unique(np.asarray(names), return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def rows_by_code(names: np.ndarray) -> list[np.ndarray]:
    """The row numbers of each name, in order of first appearance."""
    codes = codes_of(names)
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
