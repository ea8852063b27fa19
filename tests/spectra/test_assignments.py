import pytest

from bandwise.spectra.assignments import assignment


@pytest.mark.parametrize(
    ("wavenumber", "words"),
    [
        (3322, "O-H"),
        (2924, "CH2 asymmetric"),
        (1712, "C=O"),
        (1650, "amide I,"),
        (1545, "amide II"),
        (1023, "C-O stretch"),
        (722, "CH2 rock"),
        (1e7 / 1450, "O-H first overtone"),
        (1e7 / 1725, "C-H first overtone"),
        (1e7 / 1940, "water"),
    ],
)
def test_known_bands_in_either_unit(wavenumber, words):
    assert words in assignment(wavenumber, "cm-1")
    assert words in assignment(1e7 / wavenumber, "nm")


@pytest.mark.parametrize("where", [(1650, None), (2000, "cm-1"), (0, "nm"), (-5, "cm-1")])
def test_nothing_is_made_up(where):
    assert assignment(*where) == ""
