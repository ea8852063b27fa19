"""What becomes of a sure answer when two classifiers disagree."""

import numpy as np

from bandwise.verdicts.findings import SURE

SECOND_OPINION = 0.4
"""The probability that goes to the other class: nearly the most that keeps the label."""


def with_second_opinion(probabilities: np.ndarray, others_best: np.ndarray) -> np.ndarray:
    """A sure answer becomes ambiguous where another classifier names another class."""
    is_sure = probabilities.max(axis=1) >= SURE
    rows = np.flatnonzero(is_sure & (probabilities.argmax(axis=1) != others_best))
    shared = probabilities.copy()
    shared[rows] *= 1 - SECOND_OPINION
    shared[rows, others_best[rows]] += SECOND_OPINION
    return shared
