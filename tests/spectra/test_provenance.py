import numpy as np
import pytest

from bandwise.spectra.provenance import as_times, date_cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["2021-02-05T11:44:26.088+01:00", "20230419", ""],
            ["2021-02-05T10:44:26", "2023-04-19", ""],
        ),
        (["01.02.2020 10:30", "03.02.2020"], ["2020-02-01", "2020-02-03"]),
        (["01/02/2020", "13/02/2020"], ["2020-02-01", "2020-02-13"]),
        (["01/02/2020", "01/13/2020"], ["2020-01-02", "2020-01-13"]),
        (["01/02/2020", "03/02/2020"], ["", ""]),
        (["monday", ""], ["", ""]),
        ([], []),
    ],
)
def test_dates_are_read_unless_they_are_in_doubt(cells, expected):
    np.testing.assert_array_equal(as_times(cells), np.array(expected, "datetime64[s]"))


def test_only_the_date_of_measurement_counts():
    assert date_cells({"harvest date": 1, "Scan_Date": 2}) == 2
    assert date_cells({"expiry date": 1}) is None
