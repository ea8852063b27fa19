"""The views that the ensemble takes of a spectrum. Each depends on that spectrum alone."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d

from bandwise.preprocessing.derivatives import savitzky_golay
from bandwise.preprocessing.scatter import snv, unit_norm


@dataclass(frozen=True)
class View:
    """A Savitzky-Golay derivative of binned spectra, or none, and then a change of contrast."""

    contrast: str
    """One of "plain", "snv", "unit" (length 1), "root" (weak bands count more) and "local"."""
    derivative: int = 0
    window: int = 0
    order: int = 2
    neighbourhood: int = 0
    """For local contrast: the points whose root mean square each point is divided by."""
    floor: float = 1e-3
    """The share of the mean square of all points that is added to that."""
    stride: int = 1
    """Only every so many points are kept. A wide window makes their neighbours nearly the same."""

    def of(self, X: np.ndarray, segment_starts: np.ndarray) -> np.ndarray:
        edges = pairwise([*segment_starts, X.shape[1]])
        parts = [X[:, start:stop] for start, stop in edges]
        if self.derivative:
            parts = [savitzky_golay(p, self.window, self.order, self.derivative) for p in parts]
        values = parts[0] if len(parts) == 1 else np.hstack(parts)
        values = values[:, :: self.stride]
        match self.contrast:
            case "plain":
                return values
            case "snv":
                return snv(values)
            case "unit":
                return unit_norm(values)
            case "root":
                return unit_norm(np.copysign(np.sqrt(np.abs(values)), values))
            case "local":
                return values / self._local_size(parts)[:, :: self.stride]
        raise ValueError(f"no contrast is called {self.contrast}")

    def _local_size(self, parts: list[np.ndarray]) -> np.ndarray:
        energy = np.hstack([uniform_filter1d(p**2, self.neighbourhood, axis=1) for p in parts])
        return np.sqrt(energy + self.floor * energy.mean(axis=1, keepdims=True) + 1e-300)

    def __str__(self) -> str:
        if not self.derivative:
            return "SNV" if self.contrast == "snv" else "as measured"
        ordinal = "first" if self.derivative == 1 else "second"
        return f"{ordinal} derivative over {self.window} points"


POINTWISE_VIEWS = [View("plain"), View("snv")]


def main_views(n_points: int) -> list[View]:
    """The views that are good for most kinds of sample."""
    fine, medium, wide = _windows(n_points)
    return [
        *POINTWISE_VIEWS,
        *(_derivative("unit", 1, window) for window in (fine, medium, wide)),
        _derivative("unit", 2, wide),
        _local(1, fine, n_points),
    ]


def other_views(n_points: int) -> list[View]:
    fine, medium, wide = _windows(n_points)
    return [
        _derivative("unit", 2, fine),
        _derivative("unit", 2, medium),
        _derivative("plain", 1, medium),
        _derivative("root", 1, fine),
        _derivative("root", 2, wide),
        _local(1, medium, n_points),
        _local(2, medium, n_points),
    ]


def _windows(n_points: int) -> list[int]:
    """Odd widths for narrow, medium and broad bands, whatever the step of the axis."""
    shares_and_least = ((0.004, 5), (0.012, 9), (0.035, 15))
    return [max(least, int(share * n_points) | 1) for share, least in shares_and_least]


def _derivative(contrast: str, derivative: int, window: int) -> View:
    return View(contrast, derivative, window, stride=max(1, window // 6))


def _local(derivative: int, window: int, n_points: int) -> View:
    return replace(_derivative("local", derivative, window), neighbourhood=max(15, n_points // 10))
