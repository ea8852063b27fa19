from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandwise.spectra.segments import segments

UNBROKEN = {
    "even": np.arange(400.0, 4000, 2),
    "nm as cm-1": 1e7 / np.arange(2500.0, 350, -10),
    "three detectors": np.cumsum(np.repeat([1.0, 8, 2], 40)),
    "dropped points": np.delete(np.arange(100.0), [10, 50, 51]),
    "overlapping detectors": np.union1d(np.arange(0, 100, 1.5), np.arange(80.1, 300, 3.8)),
    "one point": np.array([5.0]),
    "two points": np.array([5.0, 500]),
}


@pytest.mark.parametrize("name", UNBROKEN)
def test_an_uneven_axis_has_no_gap(name):
    assert segments(UNBROKEN[name]) == [slice(0, len(UNBROKEN[name]))]


@given(st.lists(st.integers(3, 40), min_size=1, max_size=6), st.integers(4, 50), st.booleans())
def test_ranges_are_found_again(lengths, gap, convert):
    starts = np.cumsum([0, *lengths])
    axis = 1000.0 + np.arange(starts[-1]) + gap * np.repeat(np.arange(len(lengths)), lengths)
    found = segments(1e7 / axis if convert else axis)
    assert [(part.start, part.stop) for part in found] == list(pairwise(starts))


def test_a_lone_point_at_either_end_is_its_own_segment():
    assert segments([0, *range(50, 60), 99]) == [slice(0, 1), slice(1, 11), slice(11, 12)]


def test_no_public_set_has_a_gap(shared):
    for path in (shared / "data").glob("*.npz"):
        assert len(segments(np.load(path)["axis"])) == 1, path.name
