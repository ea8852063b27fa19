import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from bandwise import BandwiseError
from bandwise.preprocessing.ranges import Ranges, points_in

AXIS = np.arange(1000.0, 2000, 100)


@pytest.mark.parametrize(
    "ranges",
    [
        "1100:1200,1750:5000",
        " 2000 : 1750, 1200:1100",
        "1100-1200,1750\u20131900",
        ["1800:1900", "1100:1200,1150:1250"],
        [(1200, 1100), "1800:1900"],
        np.array([[1100, 1200], [1800, 1900]]),
    ],
)
def test_ranges_as_users_write_them(ranges):
    assert points_in(AXIS, ranges).tolist() == [1, 2, 8, 9]


def test_one_pair_and_no_ranges():
    assert points_in(AXIS, (1300, 1100)).tolist() == [1, 2, 3]
    assert len(points_in(AXIS, [])) == len(AXIS)


def test_an_end_stored_in_single_precision_is_kept():
    assert len(points_in(np.float32([1000.1, 1000.2, 1000.3]), "1000.1:1000.3")) == 3


@pytest.mark.parametrize("ranges", ["", "1100", "a:b", "1:2:3", "nan:1", "1100,5:1200", 5, [1]])
def test_malformed_ranges_are_refused(ranges):
    with pytest.raises(BandwiseError, match="LO:HI"):
        points_in(AXIS, ranges)


def test_a_range_off_the_axis_is_refused_with_the_axis():
    with pytest.raises(BandwiseError, match=r"4000:5000.*1000 to 1900"):
        points_in(AXIS, "1000:1500,4000:5000")


def test_the_transformer():
    assert Ranges("1100:1200", AXIS).fit_transform([AXIS]).tolist() == [[1100, 1200]]
    check_estimator(Ranges(), on_skip=None)
