import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bandwise import BandwiseError, limits, read
from bandwise.io.formats import two_columns

AXIS = np.arange(1000.25, 1100, 2)
VALUES = (60 + 30 * np.sin(AXIS / 9)).round(3)


def lines(delimiter=",", decimal="."):
    pairs = zip(AXIS[::-1], VALUES[::-1], strict=True)
    return [delimiter.join(str(v).replace(".", decimal) for v in pair) for pair in pairs]


HEADERS = [
    ([], None, None),
    (["0,1"], None, None),
    (["Wavenumber,Absorbance"], "cm-1", "absorbance"),
    (["Created as New Dataset,Sample 001", "cm-1,%T"], "cm-1", "transmittance"),
    (["cm-1,A"], "cm-1", "absorbance"),
    (["Wavelength,log(1/R)", "nm,AU"], "nm", "absorbance"),
    (["Wavelength (nm),Reflectance (%)"], "nm", "reflectance"),
    (["Raman shift,Intensity"], "cm-1", "intensity"),
    (["x,ABS"], None, None),
    (["##TITLE=Reflectance standard", "##XUNITS=1/CM", "##YUNITS=%T"], "cm-1", "transmittance"),
    (["XUNITS,NANOMETERS", "YUNITS,ABSORBANCE", "NPOINTS,50", "XYDATA"], "nm", "absorbance"),
    (["Accessory,Diffuse reflectance"], None, None),
    (["Spectra by attenuated total reflectance"], None, None),
]


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize(("header", "unit", "kind"), HEADERS)
def test_exports_declare_their_unit_and_kind(save, monkeypatch, header, unit, kind, quick):
    if not quick:
        monkeypatch.setattr(two_columns, "read_two_columns", lambda raw, layout: None)
    spectra = read(save("\n".join([*header, *lines(), "", "Gain,Auto (2)"])))
    assert (spectra.unit, spectra.kind, spectra.names.tolist()) == (unit, kind, ["data.csv"])
    scale = 100 if kind in ("transmittance", "reflectance") else 1
    np.testing.assert_array_equal(spectra.axis, AXIS)
    np.testing.assert_allclose(spectra.values * scale, [VALUES])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    dialect=st.sampled_from(
        [",.", ";.", ";,", "\t.", "\t,", " .", " ,", (", ", "."), ("  \t", ".")]
    ),
    newline=st.sampled_from(["\n", "\r\n", " \r\n", "\r", "\r\r\n"]),
    indent=st.sampled_from(["", "  "]),
    encoding=st.sampled_from(["ascii", "utf-8-sig", "utf-16"]),
    end=st.sampled_from(["", "\n", "\n\n\x1a"]),
)
def test_two_columns_in_every_dialect(save, dialect, newline, indent, encoding, end):
    content = newline.join(indent + line for line in lines(*dialect)) + end
    spectra = read(save(content, encoding=encoding))
    np.testing.assert_array_equal(spectra.axis, AXIS)
    np.testing.assert_array_equal(spectra.values, [VALUES])


@pytest.mark.parametrize("row", [0, 1, 20, 48, 49])
@pytest.mark.parametrize("spoilt", ["{x},", "{x},abc", "{x}", "NaN,{y}", ",{y}", "10x0.25,{y}"])
def test_a_spoilt_line_is_named_wherever_it_is(save, row, spoilt):
    content = lines()
    content[row] = spoilt.format(x=AXIS[-1 - row], y=VALUES[-1 - row])
    with pytest.raises(BandwiseError, match=rf"data\.csv: row {row + 1}, column"):
        read(save("\n".join(content)))


def test_columns_padded_to_a_width_or_followed_by_empty_rows(save):
    padded = "".join(f"{x:+12.3f}{y:12.4f}\n" for x, y in zip(AXIS, VALUES, strict=True))
    for content in (padded, ",\n".join(lines()) + ",\n" + ",,\n" * 1_000_000):
        np.testing.assert_array_equal(read(save(content)).values, [VALUES])


def test_an_export_with_fewer_points_than_it_states_is_refused(save):
    with pytest.raises(BandwiseError, match="30 of the 50 points"):
        read(save("\n".join(["NPOINTS,50", "XYDATA", *lines()[:30]])))


def test_raw_signals_and_a_second_axis_are_not_samples(save):
    header = ["Wavelength (nm)", "Wavenumber", "Absorbance (AU)", "Reference Signal"]
    spectra = read(save([header, *zip(AXIS, 1e7 / AXIS, VALUES / 100, VALUES * 90, strict=True)]))
    assert (spectra.unit, spectra.kind) == ("nm", "absorbance")
    np.testing.assert_allclose(spectra.values, [VALUES / 100])


def test_a_fibre_spectrometers_table_is_one_spectrum(save):
    header = [["Wave", "Sample", "Dark", "Reflectance"], ["[nm]", "[counts]", "[counts]", "[%]"]]
    spectra = read(save([*header, *zip(AXIS, VALUES * 90, VALUES / 9, VALUES, strict=True)]))
    assert (spectra.unit, spectra.kind) == ("nm", "reflectance")
    np.testing.assert_allclose(spectra.values, [VALUES / 100])


def test_micrometres_become_nanometres(save):
    spectra = read(save([["Wavelength (µm)", "y"], *zip(AXIS / 400, VALUES, strict=True)]))
    assert spectra.unit == "nm"
    np.testing.assert_allclose(spectra.axis, AXIS * 2.5)


def test_agilent_asp(save):
    cells = [len(AXIS), AXIS[-1], AXIS[0], 1, 2, 4, *VALUES[::-1]]
    spectra = read(save([[cell] for cell in cells], "a.asp"))
    np.testing.assert_allclose([spectra.axis, spectra.values[0]], [AXIS, VALUES])
    with pytest.raises(BandwiseError, match="incomplete"):
        read(save([[cell] for cell in cells[:-1]], "a.asp"))


@pytest.mark.parametrize("limit", ["FILE_BYTES", "POINTS", "VALUES"])
def test_input_past_a_limit_is_refused(save, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 40)
    with pytest.raises(BandwiseError, match=r"data\.csv: .*the limit is"):
        read(save("\n".join(lines())))


def test_one_spectrum_loads_no_other_format_and_no_large_library(save):
    path = save("\n".join(["cm-1,Absorbance", *lines()]))
    script = "import sys, bandwise; bandwise.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert "bandwise.io.formats.two_columns" in loaded
    unneeded = {"pandas", "scipy", "bs4", "bandwise.io.formats.excel", "bandwise.io.tables.long"}
    assert unneeded.isdisjoint(loaded)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_micrometres_are_understood_in_any_encoding(save, encoding):
    rows = [f"{10 + step},0.{step + 1}" for step in range(30)]
    spectra = read(save("\n".join(["\u00b5m,Absorbance", *rows]), encoding=encoding))
    assert (spectra.unit, spectra.axis[0]) == ("nm", 10_000)
