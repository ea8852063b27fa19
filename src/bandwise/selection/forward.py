"""Forward selection: each band is the one that best explains what the others leave unexplained."""

import numpy as np

from bandwise.classifiers.settings import check_number
from bandwise.linalg.row_space import squared_norms
from bandwise.selection.base import DEFAULT_BANDS, BandSelector, Selected


def forward_order(
    X: np.ndarray, targets: np.ndarray, count: int, ridge: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Columns in the order that most reduces the ridge residual of `targets`, and their gains.

    A column's gain is the most that it would have taken off the residual at any step. Ridge
    regression is least squares with one extra row per column, so each step is a Gram-Schmidt
    step, made here on inner products alone. `ridge` is relative to the mean column's squared norm.
    """
    columns = np.ascontiguousarray((X - X.mean(axis=0)).T)
    norms = squared_norms(columns)
    penalty = max(ridge, 1e-10) * (norms.mean() or 1.0)
    norms += penalty
    overlaps = columns @ targets
    directions = np.zeros((count, len(columns)))
    order = np.empty(count, dtype=int)
    best_gains = np.zeros(len(columns))
    for step in range(count):
        gains = squared_norms(overlaps) / np.maximum(norms, penalty)
        gains[order[:step]] = -1
        best_gains = np.maximum(best_gains, gains)
        band = gains.argmax()
        order[step] = band
        length = np.sqrt(max(norms[band], penalty))
        explained = directions[:step, band] @ directions[:step]
        directions[step] = (columns @ columns[band] - explained) / length
        overlaps -= np.outer(directions[step], overlaps[band] / length)
        norms -= np.square(directions[step])
    return order, best_gains


class ForwardSelector(BandSelector):
    """Adds, one at a time, the band that most improves a regression of the one-hot labels.

    Parameters
    ----------
    n_bands : int or None, default=38
        The number of bands to keep.
    ridge : float, default=0.01
        The penalty that keeps out points with little but noise. 0 gives plain least squares.

    Attributes
    ----------
    bands_ : ndarray of int
        The column numbers of the chosen points, ascending.
    importances_ : ndarray of shape (n_points,)
        The root of the most that each point would have explained at any step, from 0 to 1.
    """

    def __init__(self, n_bands: int | None = DEFAULT_BANDS, ridge: float = 0.01) -> None:
        self.n_bands = n_bands
        self.ridge = ridge

    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Selected:
        check_number("ridge", self.ridge, 0, 1000)
        sizes = [count or min(DEFAULT_BANDS, X.shape[1]) for count in counts]
        one_hot = np.eye(y.max() + 1)[y]
        order, gains = forward_order(X, one_hot, max(sizes), self.ridge)
        return np.sqrt(gains), [order[:size] for size in sizes]
