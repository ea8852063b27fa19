"""How noisy a spectrum is, from that spectrum alone."""

import numpy as np

STRETCHES = 16
_MEAN_OF_FOURTH_DIFFERENCES = np.sqrt(70 * 2 / np.pi)  # their mean size for white noise of 1


def noise_levels(values: np.ndarray) -> np.ndarray:
    """Each row's standard deviation of white noise. Rounding counts as noise.

    Fourth differences leave little of a band, and the median over stretches ignores the sharp ones.
    """
    length = (values.shape[1] - 4) // STRETCHES
    if length < 1:
        return np.zeros(len(values))
    # On a long axis, a part of each stretch tells enough.
    kept = min(length, 64) + 4
    points = np.arange(STRETCHES)[:, None] * length + np.arange(kept)
    sizes = np.abs(np.diff(values[:, points], 4)).mean(axis=2)
    return np.median(sizes, axis=1) / _MEAN_OF_FOURTH_DIFFERENCES
