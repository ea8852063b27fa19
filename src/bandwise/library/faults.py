"""Samples that are no sound measurement, so that their hits are not to be believed."""

import numpy as np

from bandwise.errors import Option
from bandwise.spectra.spectra import is_flat
from bandwise.verdicts.findings import Fault
from bandwise.verdicts.quality import FLAT, TOO_NOISY, Quality, relative_noise

MOST_NOISE = 0.2
"""As a share of the spectrum's standard deviation. Clean references alone set no limit."""

NOISY = Fault(TOO_NOISY, "too noisy to match: measure again with more scans or more sample")


def measurement_faults(values: np.ndarray, quality: Quality) -> list[Fault | None]:
    """Why each row is unusable, whatever its hits; or None."""
    pairs = zip(is_flat(values), quality.faults(values), strict=True)
    return [FLAT if flat else fault for flat, fault in pairs]


def too_noisy(values: np.ndarray, quality: Quality) -> np.ndarray:
    """Which rows have noise enough to explain a poor match."""
    return quality.too_noisy(values) & (relative_noise(values) > MOST_NOISE)


def upside_down_fault() -> Fault:
    return Fault(
        "upside down",
        "upside down compared with the library, as transmittance is to absorbance: check what "
        f"the files and {Option('kind')} say that the values are",
    )
