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
    stretches = values[:, points]
    sizes = np.abs(np.diff(stretches, 4)).mean(axis=2)
    noise = np.median(sizes, axis=1) / _MEAN_OF_FOURTH_DIFFERENCES
    return np.maximum(noise, _coarse_rounding(stretches))


def _coarse_rounding(stretches: np.ndarray) -> np.ndarray:
    """Where most neighbours are equal, the differences miss the error of the rounding."""
    steps = np.abs(np.diff(stretches)).reshape(len(stretches), -1)
    least = np.where(steps > 0, steps, np.inf).min(axis=1)
    coarse = (np.mean(steps == 0, axis=1) > 0.5) & np.isfinite(least)
    return np.where(coarse, least / np.sqrt(12), 0)
