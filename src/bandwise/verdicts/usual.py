"""What is usual among the training spectra, and what is too much."""

import numpy as np
from scipy.special import stdtrit

from bandwise.utils.codes import rows_by_code


def usual_extent(numbers: np.ndarray, labels: np.ndarray, odd: float = 0.02) -> np.ndarray:
    """Low, middle and high, ignoring a share `odd` at each end but never a small class."""
    low = np.quantile(numbers, odd, method="higher")
    high = np.quantile(numbers, 1 - odd, method="lower")
    medians = [np.median(numbers[rows]) for rows in rows_by_code(labels)]
    return np.array([min(low, *medians), np.median(numbers), max(high, *medians)])


def rejection_limit(scores: np.ndarray, groups: np.ndarray, alpha: float) -> float:
    """The score that a spectrum of a new group exceeds with probability `alpha`.

    By rank, each group counting once, where there are groups enough (19 for 5%). With fewer, by
    Student's prediction bound, which widens as the groups get few.
    """
    sizes = np.bincount(groups)
    count = len(sizes)
    if alpha * (count + 1) >= 1:
        order = np.argsort(scores)
        ranks = np.cumsum(1 / sizes[groups[order]]) / count * len(scores)
        return float(np.interp((1 - alpha) * (len(scores) + 1), ranks, scores[order]))
    freedom = max(count - 1, 1)
    spread = scores.std() * np.sqrt((count + 1) / freedom)
    return float(scores.mean() + stdtrit(freedom, 1 - alpha) * spread)
