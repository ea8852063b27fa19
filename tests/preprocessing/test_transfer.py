import numpy as np

import bandwise as bw
from bandwise.preprocessing.transfer import Transfer, differ
from bandwise.spectra import LabelledSpectra


def orchids(count, seed):
    spectra = bw.simulate_orchids(count, 120, n_classes=3, seed=seed)
    return LabelledSpectra.of(spectra, spectra.labels)


def test_a_gain_along_the_axis_and_a_baseline_are_found_exactly():
    spectra = orchids(30, 0)
    ramp = np.linspace(-1, 1, len(spectra.axis))
    there = spectra.values * (3 + ramp) + 0.2
    transfer = Transfer.fit(spectra.axis, spectra.values[:3], there[:3])
    moved = transfer.scaled(spectra.values) + transfer.offset
    np.testing.assert_allclose(moved, there, atol=0.02)


def test_the_same_instrument_seldom_differs_and_another_does():
    first = orchids(45, 0)
    others = [orchids(9, seed) for seed in range(1, 41)]
    assert np.mean([differ(first, other) for other in others]) <= 0.15
    ripple = 0.05 * np.sin(np.arange(120) / 3)
    assert all(differ(first, other.replace(values=other.values + ripple)) for other in others[:5])
