"""Values between measured points.

Models see differences far smaller than the error of a straight line between two points, so a cubic
is used wherever there are points enough.
"""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def cubic_weights(axis: np.ndarray, target: np.ndarray, left: np.ndarray) -> "csr_array":
    """Targets x points: the polynomial through the four points around the interval after `left`.

    Beside a gap or crowded points a cubic would swing, and the interval's own two points are used.
    """
    from scipy.sparse import csr_array  # slow to load, and most files need no interpolation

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
