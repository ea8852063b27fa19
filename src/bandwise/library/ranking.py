"""From the scores of reference spectra to a ranking of substances."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.utils.codes import rows_by_code

NOT_COMPARED = -99.0
"""The score of a reference that shares no range with the sample."""
POOLED = 3
SHARPNESS = 6
"""The higher, the less a substance gains from references other than its closest."""


@dataclass(frozen=True, eq=False)
class Substances:
    """The substances of a library, those with the most references first."""

    names: np.ndarray
    codes: np.ndarray
    """For each reference, the number of its substance."""
    members: list[np.ndarray]
    """For each substance, the numbers of its references."""
    layers: list[np.ndarray]
    """The first reference of every substance, the second of those that have two, and so on."""

    @classmethod
    def of(cls, labels: np.ndarray) -> Self:
        members = sorted(rows_by_code(labels), key=len, reverse=True)
        codes, places = np.empty((2, len(labels)), dtype=int)
        for code, rows in enumerate(members):
            codes[rows] = code
            places[rows] = np.arange(len(rows))
        in_layers = np.lexsort((codes, places))
        layers = np.split(in_layers, np.cumsum(np.bincount(places))[:-1])
        return cls(labels[[rows[0] for rows in members]], codes, members, layers)

    def __len__(self) -> int:
        return len(self.names)

    def scores(self, by_reference: np.ndarray) -> np.ndarray:
        """Samples x substances: the closest reference's score, raised where others agree."""
        best = by_reference.take(self.layers[0], axis=1)
        if len(self.layers) == 1:
            return best
        several = best[:, : len(self.layers[1])]
        leaders = [several, *(np.full_like(several, -np.inf) for _ in range(POOLED - 1))]
        for layer in self.layers[1:]:
            _insert(by_reference.take(layer, axis=1), leaders)
        several[:] = _pooled(leaders)
        return best

    def closest(self, by_reference: np.ndarray, code: int) -> int:
        """The number of a substance's best reference, given one sample's scores."""
        rows = self.members[code]
        return int(rows[by_reference[rows].argmax()])


def best_first(scores: np.ndarray, count: int) -> np.ndarray:
    """For each row, the columns of its `count` highest scores."""
    columns = np.sort(np.argpartition(scores, -count, axis=1)[:, -count:])
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)


def _insert(new: np.ndarray, leaders: list[np.ndarray]) -> None:
    """Keep the highest scores so far, in order. `new` has the first of their columns."""
    for leader in leaders:
        held = leader[:, : new.shape[1]]
        lower = np.minimum(held, new)
        np.maximum(held, new, out=held)
        new = lower


def _pooled(leaders: list[np.ndarray]) -> np.ndarray:
    """Distances combine as parallel resistors do, so an exact copy always scores 1."""
    nearest, *others = (np.maximum(1 - scores, np.float32(1e-9)) for scores in leaders)
    support = 1 + sum((nearest / distance) ** SHARPNESS for distance in others)
    return 1 - nearest * support ** (-1 / SHARPNESS)
