"""Which way up spectra are, where their files do not say what the values are."""

import numpy as np

from bandwise.errors import Option
from bandwise.spectra import Spectra, kinds
from bandwise.spectra.sampling import some_rows
from bandwise.spectra.spectra import as_fractions, in_percent

MIRRORED = -0.7
"""The correlation of slopes under which a sample is a reference upside down."""


def upright(references: Spectra) -> Spectra:
    """As absorbance, if they are or look like transmittance or reflectance."""
    if references.kind is None and _look_like_ratios(some_rows(references.values)):
        references = kinds.declared(references, "transmittance").noting(
            f"Took {references.source} to be transmittance or reflectance, since its bands point "
            f"down. {Option('kind')} says otherwise."
        )
    return kinds.as_absorbance(references)


def turned_over(values: np.ndarray, kind: str | None) -> np.ndarray:
    """One spectrum as absorbance if it can be a ratio, or else as the ratio of its absorbance."""
    if kind is None and _could_be_ratios(values):
        return kinds.absorbance(as_fractions(values, in_percent(values)))
    if values.max() < 10 and values.min() > -10:
        return 10**-values
    return -values


def _could_be_ratios(values: np.ndarray) -> bool:
    highest = 125 if in_percent(values) else 1.25
    return bool(np.mean((values <= 0) | (values > highest)) < 0.02)


def _look_like_ratios(rows: np.ndarray) -> bool:
    """Nearly all hang from a high baseline."""
    low, middle, high = np.quantile(rows, [0.005, 0.5, 0.995], axis=1)
    hanging = middle - low > 2 * (high - middle)
    full = 100 if in_percent(rows) else 1
    return _could_be_ratios(rows) and np.mean(hanging & (high > 0.6 * full)) > 0.7
