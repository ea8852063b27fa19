"""A simulated study of orchid leaves: mid-infrared spectra whose class differences are known."""

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.spectra import LabelledSpectra, Spectra

PLANTED_BANDS = (861, 1100, 1280, 1460, 1545, 1642, 1712, 2960)
"""The centres, in cm-1, of the only bands in which the varieties differ."""
PLANTED_WIDTH = 12.0
"""Their Gaussian standard deviation, in cm-1."""

# Centre and standard deviation in cm-1, and absorbance: the orchid paper's bands, then shoulders.
_LEAF_BANDS = np.array(
    [
        (3322, 150, 0.55),
        (2924, 22, 0.26),
        (2849, 14, 0.14),
        (1620, 42, 0.38),
        (1417, 24, 0.20),
        (1369, 16, 0.17),
        (1237, 28, 0.20),
        (1023, 48, 0.72),
        (3050, 190, 0.12),
        (1738, 16, 0.13),
        (1515, 12, 0.06),
        (1318, 18, 0.14),
        (1150, 22, 0.22),
        (895, 12, 0.05),
        (600, 90, 0.20),
    ]
)
_RANGE, _POINTS = (550, 4000), 7157
_SPREAD = 0.0043
"""Of a planted band among the plants of one variety."""
_MINOR_BANDS = 40
_CHEMISTRY_SEED = 7157


def simulate_orchids(
    n_spectra: int = 477, n_points: int = 7157, seed: int = 0, n_classes: int = 13
) -> LabelledSpectra:
    """Simulate absorbance spectra of orchid leaves from 550 to 4000 cm-1, one per plant.

    Parameters
    ----------
    n_spectra : int, default=477
        The number of spectra, shared as equally as possible among the classes.
    n_points : int, default=7157
        The number of points on the axis.
    seed : int, default=0
        The varieties are the same for every seed and size, so another seed gives new plants of
        them.
    n_classes : int, default=13
        The number of varieties. More of them leave the first ones as they are.

    Returns
    -------
    Spectra
        With labels, names and groups.
    """
    if not 1 <= n_classes <= n_spectra or n_points < 2 or seed < 0:
        raise BandwiseError(
            f"{n_classes} classes, {n_spectra} spectra, {n_points} points and the seed {seed} "
            "cannot be simulated.",
            "The simulation needs at least one class, one spectrum per class, two points and a "
            "seed of 0 or more.",
        )
    axis = np.linspace(*_RANGE, n_points)
    varieties = np.sort(np.arange(n_spectra) % n_classes)
    rng = np.random.default_rng(seed)
    amounts, constituents = _leaves(axis, variety_profiles(n_classes)[varieties], _SPREAD, rng)
    values = _measure(amounts, constituents, rng)
    names = [f"plant-{seed}-{row + 1:04}" for row in range(n_spectra)]
    return LabelledSpectra(
        values,
        axis,
        unit="cm-1",
        kind="absorbance",
        labels=[f"simulated-{variety + 1:02}" for variety in varieties],
        groups=names,
        names=names,
        source="simulated orchids",
    )


def variety_profiles(n_classes: int) -> np.ndarray:
    """The mean absorbance of each variety (rows) in each of the planted bands.

    Parameters
    ----------
    n_classes : int
        The number of varieties.
    """
    return _chemistry(n_classes)[1]


def simulate_typical(profiles: np.ndarray, seed: int = 0) -> Spectra:
    """Simulate leaves with exactly the given planted bands. All else varies as in the study.

    Parameters
    ----------
    profiles : ndarray of shape (n_spectra, 8)
        Rows of `variety_profiles`, or any other absorbances.
    seed : int, default=0
    """
    axis, rng = np.linspace(*_RANGE, _POINTS), np.random.default_rng(seed)
    values = _measure(*_leaves(axis, profiles, 0, rng), rng)
    return Spectra(values, axis, "cm-1", "absorbance", source="simulated orchids")


def _chemistry(n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The centre and width of each minor band, and the varieties' profiles."""
    stream = np.random.RandomState(_CHEMISTRY_SEED)  # NumPy keeps this stream the same for ever
    minor_bands = stream.uniform((600, 15), (1800, 60), (_MINOR_BANDS, 2))
    return minor_bands, stream.uniform(0.01, 0.04, (n_classes, len(PLANTED_BANDS)))


def _leaves(
    axis: np.ndarray, profiles: np.ndarray, spread: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The amount of each constituent in each plant, and the constituents' spectra."""
    minor_bands, _ = _chemistry(0)
    minor = _band_shapes(axis, *minor_bands.T)

    centres, widths, heights = _LEAF_BANDS.T
    leaf = heights[:, None] * _band_shapes(axis, centres, widths)
    # To first order, moving a band by one cm-1 adds its slope.
    shifts = leaf * (axis - centres[:, None]) / widths[:, None] ** 2
    planted = _band_shapes(axis, np.array(PLANTED_BANDS), np.array([PLANTED_WIDTH]))

    count = len(profiles)
    amounts = [
        rng.lognormal(0, 0.011, (count, len(leaf))),
        rng.normal(0, 0.2, (count, len(shifts))),
        rng.gamma(4, 0.0014, (count, len(minor))),
        profiles + rng.normal(0, spread, (count, len(planted))),
    ]
    return np.hstack(amounts), np.vstack([leaf, shifts, minor, planted])


def _measure(amounts: np.ndarray, constituents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """What the instrument adds: scatter as a gain, a drifting baseline and detector noise."""
    count, n_points = len(amounts), constituents.shape[1]
    gain = rng.lognormal(0, 0.12, (count, 1))
    drift = rng.normal((0.1, 0.02, 0), (0.02, 0.003, 0.0015), (count, 3))
    curves = np.polynomial.legendre.legvander(np.linspace(-1, 1, n_points), 2).T
    values = np.hstack([gain * amounts, drift]) @ np.vstack([constituents, curves])
    values += 0.001 * rng.standard_normal(values.shape, dtype=np.float32)
    return values


def _band_shapes(axis: np.ndarray, centres: np.ndarray, widths: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * np.square((axis - centres[:, None]) / widths[:, None]))
