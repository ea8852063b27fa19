"""One support vector machine per pair of classes: libsvm solves them, plain arrays keep them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from bandwise.utils.quiet import ignoring_warnings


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
        edges = np.searchsorted(self.classes, np.arange(len(self.biases) + 1))
        members = [slice(start, stop) for start, stop in pairwise(edges)]
        scores = np.empty((len(kernel), len(members)))
        for rows in gen_batches(len(kernel), 256):
            pulls = np.stack([kernel[rows, own] @ self.weights[own] for own in members], axis=1)
            scores[rows] = (pulls - pulls.mT + self.biases).min(axis=2)
        return scores


class Solution(NamedTuple):
    support: np.ndarray
    """The support vectors' row numbers."""
    svms: PairwiseSVMs
    effort: float
    """The solver's iterations per row and pair of classes."""


def solve(kernel: np.ndarray, y: np.ndarray, C: float) -> Solution:
    """Fit to class codes from 0 with no gaps."""
    unchecked = config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, ignoring_warnings("The number of unique classes"):  # usual for spectra
        svc = SVC(C=C, kernel="precomputed", random_state=0).fit(kernel, y)
    classes = y[svc.support_]
    n_classes = len(svc.classes_)
    weights = np.zeros((len(classes), n_classes))
    is_rival = classes[:, None] != np.arange(n_classes)
    weights[is_rival] = np.abs(svc.dual_coef_).T.ravel()
    biases = np.zeros((n_classes, n_classes))
    # scikit-learn turns the sign round when there are two classes.
    intercepts = -svc.intercept_ if n_classes == 2 else svc.intercept_
    biases[np.triu_indices(n_classes, 1)] = intercepts
    effort = svc.n_iter_.sum() / (len(y) * (n_classes - 1))
    return Solution(svc.support_, PairwiseSVMs(classes, weights, biases - biases.T), effort)
