import numpy as np

from bandwise.spectra.kinds import upside_down

AXIS = np.linspace(0, 1, 80)
BANDS = np.exp(-(((AXIS - [[0.3], [0.7]]) / 0.05) ** 2))


def test_transmittance_is_upside_down_beside_absorbance_on_any_scale():
    rows = np.vstack([BANDS, 10**-BANDS, 100 * 10**-BANDS, np.ones(80), AXIS])
    assert upside_down(rows, BANDS).tolist() == [False] * 2 + [True] * 4 + [False] * 2


def test_a_class_that_mirrors_another_is_the_right_way_up():
    references = np.array([BANDS[0], 10 ** -BANDS[0]])
    assert not upside_down(references, references).any()
