from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

import bandwise as bw
from bandwise.linalg.factors import Factors
from bandwise.preprocessing.correction import Correction
from bandwise.spectra import LabelledSpectra

AXIS = np.arange(900.0, 2600, 2)
CENTRES = np.array([1030, 1160, 1240, 1465, 1650, 1745])


def oils(seed, shift=0.0, count=60):
    """Simulated spectra with sharp bands and little noise, in which any disturbance stands out."""
    rng = np.random.default_rng(seed)
    bands = np.exp(-0.5 * ((AXIS - shift - CENTRES[:, None]) / 8) ** 2)
    return rng.normal(0.5, 0.01, (count, 6)) @ bands + rng.normal(0, 1e-4, (count, len(AXIS)))


def lines(centres, width):
    return np.exp(-0.5 * ((AXIS - np.reshape(centres, (-1, 1))) / width) ** 2).sum(axis=0)


@pytest.fixture(scope="module")
def correction():
    names = np.arange(60)
    return Correction.fit(LabelledSpectra(oils(0), AXIS, "cm-1", labels=names % 2, groups=names))


@pytest.mark.parametrize(
    "disturbed",
    [
        oils(1, shift=0.5),
        gaussian_filter1d(oils(1), 0.7),
        oils(1) + np.linspace(0, 0.01, len(AXIS)),
        oils(1) + 0.03 * lines([2338, 2361], 9),
        oils(1) + 0.003 * lines(np.random.default_rng(0).uniform(1350, 1900, 40), 2),
    ],
    ids=["shift", "resolution", "baseline", "CO2", "water vapour"],
)
def test_most_of_a_disturbance_is_removed(correction, disturbed):
    before = np.linalg.norm(disturbed - oils(1))
    assert np.linalg.norm(correction(disturbed) - correction(oils(1))) < before / 2.5


@pytest.mark.parametrize(("height", "centres"), [(0.01, 1550), (0.2, np.arange(1350, 1900, 50))])
def test_new_bands_are_not_taken_for_vapour(correction, height, centres):
    foreign = oils(1) + height * lines(centres, 10)
    assert np.allclose(correction(foreign), replace(correction, roughness=None)(foreign))


def test_a_new_band_stays(correction):
    band = 0.01 * lines(1550, 10)
    kept = correction(oils(1) + band) - correction(oils(1))
    assert (kept @ band / (band @ band)).min() > 0.8


@pytest.mark.parametrize("shift", [-0.6, 0.1, 0.3])
def test_the_shift_is_measured(correction, shift):
    assert np.median(correction.shifts(oils(1, shift))) == pytest.approx(shift, abs=0.03)


def test_the_factors_invert_their_own_covariance():
    X = bw.simulate_orchids(40, 30).values
    factors = Factors.fit(X, 4)
    variances = factors.reliability / (1 - factors.reliability)
    curves = factors.curves[1:]
    covariance = curves.T * variances @ curves + np.diag(factors.noise**2)
    assert np.allclose(factors.times_precision(covariance), np.eye(30), atol=1e-6)
