"""k nearest neighbours, with every k tried from one sorted list of neighbours."""

from typing import Any

import numpy as np

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.settings import check_count
from bandwise.linalg.kernels import squared_distances
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.chunks import chunks
from bandwise.validation.splits import tuning_folds

K_RANGE = range(3, 21)
_TUNING_ROWS = 2000


def nearest(known: np.ndarray, new: np.ndarray, count: int) -> np.ndarray:
    """For each new row, the numbers of its `count` nearest known rows, nearest first."""
    found = []
    for batch in chunks(len(new), 512):
        distances = squared_distances(new[batch], known)
        last = min(count, len(known)) - 1
        near = np.argpartition(distances, last)[:, :count]
        near_distances = np.take_along_axis(distances, near, axis=1)
        order = np.lexsort((near, near_distances))
        found.append(np.take_along_axis(near, order, axis=1))
    return np.vstack(found)


def votes(neighbours: np.ndarray, n_classes: int) -> np.ndarray:
    """Votes per class from the neighbours' classes. A tie goes to the nearest of the tied."""
    tally = np.zeros((len(neighbours), n_classes))
    for rank, classes in enumerate(neighbours.T):
        tally[np.arange(len(tally)), classes] += 1 + 0.5 ** (rank + 4)
    return tally


class KNNClassifier(SpectralClassifier):
    """The majority class among the nearest training spectra, by Euclidean distance.

    Parameters
    ----------
    n_neighbors : int, optional
        How many spectra vote. By default it is chosen from 3 to 20, by three folds of whole
        samples.
    random_state : int or None, default=0
        The seed of the tuning folds.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    n_neighbors_ : int
        The number in use.
    """

    stored = ("n_neighbors_", "mean_", "rows_", "row_classes_")

    def __init__(self, n_neighbors: int | None = None, random_state: int | None = 0) -> None:
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def chosen(self) -> dict[str, Any]:
        return {"k": self.n_neighbors_}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_count("n_neighbors", self.n_neighbors, 1)
        self.mean_ = X.mean(axis=0)
        centred = X - self.mean_
        self.rows_ = centred.astype(np.float32)
        self.row_classes_ = y
        k = self.n_neighbors or self._tune(centred, y, groups)
        self.n_neighbors_ = int(min(k, len(X)))

    def _tune(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> int:
        hits = np.zeros(len(K_RANGE))
        for train, test in tuning_folds(y, groups, seed=self.random_state):
            test = test[sample_rows(_TUNING_ROWS, y[test])]
            found = nearest(X[train], X[test], K_RANGE[-1])
            neighbours = y[train][found]
            answers = [votes(neighbours[:, :k], len(self.classes_)).argmax(axis=1) for k in K_RANGE]
            hits += (np.array(answers) == y[test]).sum(axis=1)
        return K_RANGE[int(hits.argmax())]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        found = nearest(self.rows_.astype(float), X - self.mean_, self.n_neighbors_)
        n_classes = len(self.classes_)
        # One more vote, shared among all classes, keeps the logarithm finite.
        return np.log(votes(self.row_classes_[found], n_classes) + 1 / n_classes)
