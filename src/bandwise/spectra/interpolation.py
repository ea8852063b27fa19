"""Values between measured points.

Models see differences far smaller than the error of a straight line between two points, so a cubic
is used wherever there are points enough.
"""

import numpy as np
from scipy.linalg import solveh_banded
from scipy.sparse import csr_array


def cubic_weights(axis: np.ndarray, target: np.ndarray, left: np.ndarray) -> csr_array:
    """Targets x points: the polynomial through the four points around the interval after `left`.

    Beside a gap or crowded points a cubic would swing, and the interval's own two points are used.
    """
    count = min(4, len(axis))
    around = np.clip(left - 1, 0, len(axis) - count)[:, None] + np.arange(count)
    knots = axis[around]
    widths = np.diff(knots)
    even = widths.max(axis=1, keepdims=True) < 2.5 * widths.min(axis=1, keepdims=True)
    used = even | (around == left[:, None]) | (around == left[:, None] + 1)
    weights = used * 1.0
    for one in range(count):
        for other in set(range(count)) - {one}:
            factor = (target - knots[:, other]) / (knots[:, one] - knots[:, other])
            weights[:, one] *= np.where(used[:, other], factor, 1)
    starts = np.arange(len(target) + 1) * count
    return csr_array((weights.ravel(), around.ravel(), starts), (len(target), len(axis)))


def undo_upsampling(
    axis: np.ndarray, values: np.ndarray, target: np.ndarray, steps: np.ndarray, cubic: np.ndarray
) -> np.ndarray:
    """`cubic`, but with the original values for rows that were joined up from the target's points.

    Software often exports a finer axis by drawing straight lines. Their corners then lie at the
    target, and least squares finds them exactly, where interpolating again would round them off.
    """
    left = np.searchsorted(target, axis, side="right") - 1
    inside = np.flatnonzero((left >= 0) & (left < len(target) - 1))
    inside = inside[np.diff(target)[left[inside]] < 2.5 * steps[left[inside]]]
    if len(inside) < 1.02 * len(target) + 2:
        return cubic
    axis, values, left = axis[inside], values[:, inside].T, left[inside]
    share = (axis - target[left]) / np.diff(target)[left]
    cells = (np.tile(np.arange(len(axis)), 2), np.r_[left, left + 1])
    lines = csr_array((np.r_[1 - share, share], cells), (len(axis), len(target)))
    corners, with_lines = _least_squares(lines, values, cubic.T)
    _, with_curves = _least_squares(cubic_weights(target, axis, left), values, cubic.T)
    return np.where(with_lines < with_curves / 10, corners, cubic.T).T


def _least_squares(
    weights: csr_array, values: np.ndarray, guess: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The solution nearest to `guess`, and each column's sum of squared residuals."""
    normal = weights.T @ weights
    count = min(4, len(guess))
    bands = np.array([np.r_[normal.diagonal(k), np.zeros(k)] for k in range(count)])
    bands[0] += 1e-9
    fitted = guess + solveh_banded(bands, weights.T @ (values - weights @ guess), lower=True)
    return fitted, np.square(values - weights @ fitted).sum(axis=0)
