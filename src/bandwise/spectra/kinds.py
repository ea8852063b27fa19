"""Absorbance from transmittance or reflectance, and what undeclared values look like."""

import numpy as np

from bandwise.spectra.sampling import some_rows
from bandwise.spectra.spectra import RATIOS, AnySpectra, as_fractions, in_percent, is_flat
from bandwise.utils.wording import counted

FLOOR = 1e-6
"""The least transmittance. It is an absorbance of 6, where instruments' own software clips."""

CONVERTIBLE = (*RATIOS, "kubelka-munk")
"""The kinds that become absorbance."""


def as_absorbance(spectra: AnySpectra) -> AnySpectra:
    """-log10 of transmittance or reflectance, which Kubelka-Munk values are turned into first."""
    if spectra.kind not in CONVERTIBLE:
        return spectra
    notes = [f"Converted {spectra.kind} to absorbance."]
    if spectra.kind == "kubelka-munk":
        spectra = spectra.replace(values=_reflectance(spectra.values))
    if floored := np.count_nonzero(spectra.values <= 0):
        notes.append(
            f"{spectra.source}: {counted(int(floored), 'value')} at or below zero became "
            f"an absorbance of {-np.log10(FLOOR):g}."
        )
    return spectra.replace(values=absorbance(spectra.values), kind="absorbance").noting(*notes)


def absorbance(fractions: np.ndarray) -> np.ndarray:
    """-log10 of transmittance or reflectance, with `FLOOR` for anything less."""
    values = np.maximum(fractions, FLOOR)
    return np.negative(np.log10(values, out=values), out=values)


def declared(spectra: AnySpectra, kind: str | None) -> AnySpectra:
    """One file's values as being of `kind`, with percentages made fractions."""
    if kind not in RATIOS:
        return spectra.replace(kind=kind)
    fractions = as_fractions(spectra.values, in_percent(spectra.values))
    return spectra.replace(values=fractions, kind=kind)


def look_like_percentages(values: np.ndarray) -> bool:
    """Too high for absorbance, and too neatly within 0 to 100 for counts."""
    sample = some_rows(values)
    if np.count_nonzero(sample > 10) < sample.size / 2:
        return False
    return bool(np.count_nonzero((sample < -1) | (sample > 125)) < 0.01 * sample.size)


def value_range(values: np.ndarray) -> tuple[float, float]:
    """The lowest and the highest value, but for spikes."""
    low, high = np.quantile(some_rows(values), [0.005, 0.995])
    return float(low), float(high)


def resemble(values: np.ndarray, typical: np.ndarray, low: float, high: float) -> bool:
    """Whether most rows could be of the same kind as spectra with this mean and range.

    They are not if they lie far outside the range, or if they are upside down and turning them
    over, between absorbance and transmittance, brings them closer. A stranger passes.
    """
    rows = some_rows(values)
    rows = rows[~is_flat(rows)]
    if not len(rows):
        return True
    if not 2 * low - high <= np.median(rows) <= 2 * high - low:
        return False
    if np.mean(upside_down(rows, typical, below=0)) <= 0.5:
        return True
    as_given, *turned = map(np.median, _distances(rows, typical))
    return bool(as_given <= min(turned))


def upside_down(values: np.ndarray, references: np.ndarray, below: float = -0.85) -> np.ndarray:
    """Which rows mirror a reference, as transmittance mirrors absorbance.

    Parameters
    ----------
    values : ndarray of shape (n_spectra, n_points)
    references : ndarray of shape (n_references, n_points) or (n_points,)
        Spectra that are the right way up. Their scale and offset do not matter.
    below : float
        The correlation under which a row mirrors a reference.

    Returns
    -------
    ndarray of bool, of shape (n_spectra,)
        False also for a row that resembles one reference more than it mirrors another.
    """
    correlations = _unit_shapes(values) @ _unit_shapes(np.atleast_2d(references)).T
    lowest = correlations.min(axis=1)
    return (lowest < below) & (correlations.max(axis=1) < -lowest)


def of_the_other_kind(values: np.ndarray) -> np.ndarray:
    """Which rows are transmittance where the first and its like are absorbance, or the reverse."""
    rows = values[:, :: 1 + values.shape[1] // 200]
    like_the_first = ~upside_down(rows, rows[0], below=0)
    usual = np.median(rows[like_the_first], axis=0)
    mirrored = upside_down(rows, usual, below=-0.7) & (rows.shape[1] >= 20)
    if not mirrored.any():
        return mirrored
    as_given, *turned = _distances(rows, usual)
    return mirrored & (np.minimum(*turned) < as_given / 4)


def _reflectance(kubelka_munk: np.ndarray) -> np.ndarray:
    """Solves K = (1 - R)^2 / 2R, in the form that loses no digits for a large K."""
    k = np.maximum(kubelka_munk, 0)
    return 1 / (1 + k + np.sqrt(k * (k + 2)))


def _unit_shapes(rows: np.ndarray) -> np.ndarray:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-300)


def _distances(rows: np.ndarray, spectrum: np.ndarray) -> list[np.ndarray]:
    """From each row as it is, then turned to absorbance, then turned to transmittance."""
    forms = (rows, absorbance(rows), 10 ** -rows.clip(-6, 6))
    return [np.linalg.norm(form - spectrum, axis=1) for form in forms]
