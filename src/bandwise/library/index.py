"""References made ready for the samples of one grid."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.library.grid import Grid, covered
from bandwise.library.metric import BROAD, Metric
from bandwise.library.sections import Section
from bandwise.spectra.sampling import sample_rows

FITTED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Index:
    """One section of a library on one grid."""

    section: Section
    metric: Metric
    vectors: np.ndarray
    additive: np.ndarray
    """The part of the `vectors` in which mixtures are looked for."""
    slopes: np.ndarray
    """Of length 1, and not whitened: for plain correlation."""

    @classmethod
    def build(
        cls, section: Section, grid: Grid, sections: list[Section], substances: np.ndarray
    ) -> Self:
        """The metric is fitted to all `sections` that cover the grid, so that scores compare."""
        examples, codes = [], []
        for other in sections:
            if covered(other.spectra.axis, grid.points).all():
                own = substances[other.rows]
                rows = sample_rows(FITTED_ROWS, own)
                examples.append(grid.values_of(other.spectra[rows]))
                codes.append(own[rows])
        metric = Metric.fit(np.vstack(examples), np.concatenate(codes), grid)
        values = grid.values_of(section.spectra)
        vectors = metric.vectors(values)
        return cls(section, metric, vectors, metric.additive_part(vectors), BROAD.of(values, grid))

    @property
    def grid(self) -> Grid:
        return self.metric.grid

    def values(self, rows: np.ndarray) -> np.ndarray:
        """Some references on the grid, by their numbers within the section."""
        return self.grid.values_of(self.section.spectra[rows])
