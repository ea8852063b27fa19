import tracemalloc

import numpy as np
import pytest
import xlsxwriter

from bandwise import BandwiseError, read

AXIS = 962.0 + 12.5 * np.arange(12)
VALUES = np.random.default_rng(0).random((3, 12)).round(4)


@pytest.fixture
def workbook(tmp_path):
    """Writes three spectra under a header, and lets `change` alter the sheet."""

    def write(header=AXIS, change=lambda sheet: None):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["name", *header])
            for row, values in enumerate(VALUES, start=1):
                sheet.write_row(row, 0, [f"s{row}", *values])
            change(sheet)
        return tmp_path / "a.xlsx"

    return write


@pytest.mark.parametrize("axis", [AXIS, 1100.0 + 2 * np.arange(12)])
def test_a_text_header_with_thousands(workbook, axis):
    header = [x if x < 1000 else f"{x:,.1f}".removesuffix(".0") for x in axis]
    np.testing.assert_array_equal(read(workbook(header)).axis, axis)


def test_points_for_thousands_and_for_decimals(workbook):
    header = [f"{x:,.1f}".translate(str.maketrans(",.", ".,")).removesuffix(",0") for x in AXIS]
    np.testing.assert_array_equal(read(workbook(header)).axis, AXIS)
    micrometres = (0.986 + 0.004 * np.arange(12)).round(3)
    np.testing.assert_array_equal(read(workbook(micrometres)).axis, micrometres)


def test_an_error_in_a_cell_is_reported_as_such(workbook):
    path = workbook(change=lambda sheet: sheet.write_formula(2, 3, "=1/0", None, "#DIV/0!"))
    with pytest.raises(BandwiseError, match=r"row 3, column D .* holds '#DIV/0!'"):
        read(path)


@pytest.mark.parametrize("cell", ["A1048576", "XFD1048576", "XFD20"])
def test_a_far_stray_cell_costs_no_memory(workbook, cell):
    path = workbook(change=lambda sheet: sheet.write(cell, "x"))
    tracemalloc.start()
    try:
        spectra = read(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    np.testing.assert_array_equal(spectra.values, VALUES)
    assert f"'{cell}'" in spectra.notes[0] and peak < 20e6


def test_a_sheet_that_is_too_large_is_not_blamed_on_a_password(workbook):
    path = workbook(change=lambda sheet: sheet.write_row(1_000_000, 9000, range(200)))
    with pytest.raises(BandwiseError, match="too large") as refusal:
        read(path)
    assert "password" not in str(refusal.value)
