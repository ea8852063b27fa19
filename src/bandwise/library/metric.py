"""How alike two spectra are: cosines of derivatives, in which mere variation counts for little."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from bandwise.classifiers.ensemble.views import View
from bandwise.library.grid import Grid
from bandwise.library.variation import changes
from bandwise.preprocessing.scatter import unit_norm
from bandwise.utils.chunks import chunks
from bandwise.utils.codes import rows_by_code
from bandwise.utils.parallel import threaded

SIMULATED_ROWS = 600
SMALL = 0.3
"""Changes are simulated at this share of their size, which a view follows nearly in proportion."""
COMMON = 0.15
"""How much the library's own shapes are discounted: what all have tells none from another."""
CHUNK_ROWS = 1024


class Aspect(NamedTuple):
    """A view, and as `ridge` the noise in it, against the library's spread."""

    view: View
    ridge: float

    def of(self, values: np.ndarray, grid: Grid) -> np.ndarray:
        """Rows of length 1."""
        return unit_norm(self.view.of(values, grid.segment_starts))


BROAD = Aspect(View("plain", 1, 21, stride=4), ridge=1.0)
"""The one aspect in which the spectra of a mixture add up."""
ASPECTS = (
    BROAD,
    Aspect(View("root", 2, 5), ridge=2.0),
    Aspect(View("local", 2, 7, neighbourhood=45, floor=0.1), ridge=2.0),
)


@dataclass(frozen=True, eq=False)
class Metric:
    """One whitening matrix for each of the `ASPECTS`."""

    grid: Grid
    whiteners: list[np.ndarray]

    @classmethod
    def fit(cls, values: np.ndarray, substances: np.ndarray, grid: Grid) -> Self:
        """From references on the grid, and the number of each one's substance."""
        rng = np.random.default_rng(0)
        sources = values[np.resize(rng.permutation(len(values)), SIMULATED_ROWS)]
        changed = [sources + SMALL * change for change in changes(sources, grid, rng)]

        def whitener(aspect: Aspect) -> np.ndarray:
            before = aspect.of(sources, grid)
            moves = (aspect.of(each, grid) - before for each in changed)
            variation = np.sum([_second_moment(move) for move in moves], axis=0) / SMALL**2
            return _whitener(aspect.of(values, grid), substances, variation, aspect.ridge)

        return cls(grid, threaded(whitener, ASPECTS))

    def vectors(self, values: np.ndarray) -> np.ndarray:
        """One row per spectrum. The product of two rows is their score, from -1 to 1."""
        width = sum(map(len, self.whiteners))
        vectors = np.empty((len(values), width), dtype=np.float32)

        def fill(rows: slice) -> None:
            pairs = zip(ASPECTS, self.whiteners, strict=True)
            parts = [_whitened(aspect.of(values[rows], self.grid), to) for aspect, to in pairs]
            vectors[rows] = np.hstack(parts) / np.sqrt(len(ASPECTS))

        threaded(fill, chunks(len(values), CHUNK_ROWS))
        return vectors

    def additive_part(self, vectors: np.ndarray) -> np.ndarray:
        """The `BROAD` part of some vectors, at length 1."""
        return vectors[:, : len(self.whiteners[0])] * np.float32(np.sqrt(len(ASPECTS)))

    def strengths(self, values: np.ndarray) -> np.ndarray:
        """What each spectrum was divided by to give its `additive_part`."""
        slopes = BROAD.view.of(values, self.grid.segment_starts)
        return np.linalg.norm(slopes @ self.whiteners[0], axis=1)


def _whitener(
    shapes: np.ndarray, substances: np.ndarray, variation: np.ndarray, ridge: float
) -> np.ndarray:
    size = shapes.shape[1]
    covariance = variation + _scatter_within(shapes, substances)
    if np.ptp(substances):
        covariance += COMMON * _second_moment(shapes)
        spread = shapes.var(axis=0).sum() + 1e-3 * np.trace(variation) + 1e-9
    else:
        spread = 1.0  # with nothing to tell apart, it is that of unrelated shapes
    covariance[np.diag_indices(size)] += ridge * spread / size
    return solve_triangular(cholesky(covariance), np.eye(size)).astype(np.float32)


def _scatter_within(shapes: np.ndarray, substances: np.ndarray) -> np.ndarray:
    members = rows_by_code(substances)
    deviations = np.vstack([shapes[rows] - shapes[rows].mean(axis=0) for rows in members])
    return deviations.T @ deviations / max(len(shapes) - len(members), 1)


def _second_moment(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows / len(rows)


def _whitened(shapes: np.ndarray, whitener: np.ndarray) -> np.ndarray:
    whitened = shapes.astype(np.float32) @ whitener
    return whitened / (np.linalg.norm(whitened, axis=1, keepdims=True) + np.float32(1e-30))
