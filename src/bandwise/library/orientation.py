"""Which way up spectra are, where their files do not say what the values are."""

import numpy as np

from bandwise.errors import Option
from bandwise.spectra import Spectra, kinds
from bandwise.spectra.spectra import rows_in_percent
from bandwise.utils.wording import listed

MIRRORED = -0.7
"""The correlation of slopes under which a sample is a reference upside down."""
SHAPE_POINTS = 250


def upright(references: Spectra) -> Spectra:
    """As absorbance, if they are or look like transmittance or reflectance."""
    if references.kind is not None:
        return kinds.as_absorbance(references)
    hanging, standing = _directions(references.values)
    # Where many are neither, as in the near infrared, all are taken to be of one kind.
    if np.mean(hanging | standing) < 0.9 or not standing.any():
        hanging[:] = hanging.mean() > 0.7
    if not hanging.any():
        return references
    values = references.values.copy()
    values[hanging] = _absorbance(values[hanging])
    return references.replace(values=values, kind="absorbance").noting(
        f"In the library, took {listed(references.names[hanging], 3)} to be transmittance or "
        f"reflectance, since the bands point down. If that is wrong, give {Option('kind')}."
    )


def mirrored(values: np.ndarray, slopes: np.ndarray, references: np.ndarray) -> np.ndarray:
    """Which samples are upside down, by their `slopes` beside those of the `references`."""
    hanging, _ = _directions(values)
    plainly = kinds.upside_down(slopes, references, MIRRORED)
    return plainly | (hanging & kinds.upside_down(slopes, references, below=0))


def turned_over(values: np.ndarray, kind: str | None) -> np.ndarray:
    """Rows as absorbance where they can be ratios, or else as the ratios of their absorbance."""
    ratios = _could_be_ratios(values) & (kind is None)
    absorbances = ~ratios & (np.abs(values).max(axis=1) < 10)
    turned = -values
    turned[ratios] = _absorbance(values[ratios])
    turned[absorbances] = 10 ** -values[absorbances]
    return turned


def _directions(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which rows hang from a baseline near 100%, and which stand on a low one."""
    rows = values[:, :: 1 + values.shape[1] // SHAPE_POINTS]
    low, middle, high = np.quantile(_fractions(rows), [0.005, 0.5, 0.995], axis=1)
    hanging = (middle - low > 2 * (high - middle)) & (high > 0.6) & _could_be_ratios(rows)
    return hanging, high - middle > 2 * (middle - low)


def _could_be_ratios(values: np.ndarray) -> np.ndarray:
    fractions = _fractions(values)
    return np.mean((fractions < 0) | (fractions > 1.25), axis=1) < 0.02


def _fractions(values: np.ndarray) -> np.ndarray:
    return values / np.where(rows_in_percent(values), 100, 1)[:, None]


def _absorbance(values: np.ndarray) -> np.ndarray:
    return kinds.absorbance(_fractions(values))
