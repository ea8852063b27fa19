"""From class scores to probabilities that mean what they say."""

import numpy as np
from scipy import special


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    """SciPy's, but over the classes by default, and not over the whole array."""
    return special.softmax(scores, axis=axis)


def fit_sharpness(
    scores: np.ndarray, y: np.ndarray, smoothing: float
) -> tuple[np.ndarray, np.ndarray]:
    """The positive factors (inverse temperatures) that minimise log-loss, and those losses.

    `scores` are held out, as models x rows x classes. A share `smoothing` of each label goes to
    its strongest rival, or a few samples without an error would justify certainty.
    """
    rows = np.arange(len(y))
    by_class = np.ascontiguousarray(scores.mT)  # sums over a short last axis are slow
    by_class = by_class - by_class.max(axis=1, keepdims=True)
    scale = -by_class.mean(axis=(1, 2)) + 1e-12
    by_class = (by_class / scale[:, None, None]).astype(np.float32)
    rivals = by_class.copy()
    rivals[:, y, rows] = -np.inf
    own = by_class[:, y, rows]
    wanted = ((1 - smoothing) * own + smoothing * rivals.max(axis=1)).mean(axis=1)

    sharpness = np.full(len(scores), 4, dtype=np.float32)
    for _ in range(12):  # Newton's method on a convex loss
        weighted = softmax(by_class * sharpness[:, None, None], axis=1) * by_class
        expected = weighted.sum(axis=1)
        curvature = ((weighted * by_class).sum(axis=1) - expected**2).mean(axis=1)
        step = (expected.mean(axis=1) - wanted) / np.maximum(curvature, 1e-9)
        previous = sharpness
        sharpness = np.clip(previous - step, previous / 2, previous * 2)
        if np.allclose(previous, sharpness, rtol=0.01):
            break
    normaliser = np.log(np.exp(by_class * sharpness[:, None, None]).sum(axis=1)).mean(axis=1)
    return sharpness / scale, (normaliser - sharpness * wanted).astype(float)


def probability_sharpness(scores: np.ndarray, y: np.ndarray, groups: np.ndarray) -> float:
    """The factor on held-out scores that makes their softmax a probability.

    However few errors were seen, half of one in one more group is assumed (Jeffreys' prior).
    """
    assumed_error = 0.5 / (len(np.unique(groups)) + 1)
    seen_error = np.mean(scores.argmax(axis=1) != y)
    factors, _ = fit_sharpness(scores[None], y, max(assumed_error - seen_error, 0))
    return float(factors[0])
