"""Probabilities for a method whose scores only rank the classes."""

from dataclasses import dataclass

import numpy as np

from bandwise.linalg.softmax import softmax

USUAL_SHARPNESS = 6.0
"""It gave about the least log-loss over the public sets and the methods together."""


@dataclass(frozen=True)
class ProbabilityScale:
    """A class's odds fall as a power of how far its score is behind the best.

    A power, not an exponential: the scores of distance methods have tails so long that one
    mislabelled sample would flatten every probability.
    """

    margin: float
    """The classifier's usual lead of the best class, since tuning changes the scores' scale."""
    sharpness: float

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.sharpness * log_gaps(scores, self.margin))


def usual_margin(scores: np.ndarray) -> float:
    """The median lead of the best class over the second."""
    ranked = np.sort(scores, axis=1)
    return float(np.median(ranked[:, -1] - ranked[:, -2])) or 1.0


def log_gaps(scores: np.ndarray, margin: float) -> np.ndarray:
    gaps = scores.max(axis=1, keepdims=True) - scores
    return -np.log1p(gaps / margin)
