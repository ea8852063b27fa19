"""One support vector machine per pair of classes: libsvm solves them, plain arrays keep them."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.svm import _libsvm

from bandwise.utils.chunks import chunks


def gaussian_kernel_less_one(distances: np.ndarray, gamma: float) -> np.ndarray:
    """The kernel less one. The bias absorbs the constant, and a small gamma keeps its digits."""
    kernel = -gamma * distances
    return np.expm1(kernel, out=kernel)


class PairwiseSVMs(NamedTuple):
    classes: np.ndarray
    """The class of each support vector, ascending."""
    weights: np.ndarray
    """Support vectors x classes: each vector's dual weight against that class."""
    biases: np.ndarray
    """Classes x classes, in favour of the row's class."""

    def scores(self, kernel: np.ndarray) -> np.ndarray:
        """Each class's margin against its closest rival, or 0 for a class that beats all others.

        If margins are log-odds, this is the log of a class's probability over the best one's.
        """
        edges = np.searchsorted(self.classes, np.arange(len(self.biases) + 1)).tolist()
        members = [slice(start, stop) for start, stop in pairwise(edges)]
        scores = np.empty((len(kernel), len(members)))
        for rows in chunks(len(kernel), 256):
            part = kernel[rows]
            pulls = np.array([part[:, own] @ self.weights[own] for own in members])
            scores[rows] = (pulls.T - pulls + self.biases.T[:, None]).min(axis=0)
        return scores


class Solution(NamedTuple):
    support: np.ndarray
    """The support vectors' row numbers."""
    svms: PairwiseSVMs
    effort: float
    """The solver's iterations per row and pair of classes."""


def solve(kernel: np.ndarray, y: np.ndarray, C: float) -> Solution:
    """Fit to class codes from 0 with no gaps."""
    # The solver under SVC, whose own checks take ten times as long as a small fit.
    _libsvm.set_verbosity_wrap(0)
    support, _, counts, duals, intercepts, *_, iterations = _libsvm.fit(
        np.ascontiguousarray(kernel), y.astype(float), kernel="precomputed", C=C
    )
    classes = y[support]
    n_classes = len(counts)
    weights = np.zeros((len(classes), n_classes))
    is_rival = classes[:, None] != np.arange(n_classes)
    weights[is_rival] = np.abs(duals).T.ravel()
    biases = np.zeros((n_classes, n_classes))
    biases[_upper_triangle(n_classes)] = intercepts
    effort = iterations.sum() / (len(y) * (n_classes - 1))
    return Solution(support, PairwiseSVMs(classes, weights, biases - biases.T), effort)


@cache
def _upper_triangle(size: int) -> tuple[np.ndarray, np.ndarray]:
    return np.triu_indices(size, 1)
