import pytest

import bandwise as bw


@pytest.mark.parametrize(
    ("name", "dates", "instrument"),
    [
        ("opus/617262_1TP_C-1_A5.0", ["2021-02-05T11:44:26.088+01:00"], "Bruker INVENIO-R 445"),
        ("jasco/243.jws", ["2016-05-31T13:48:55Z"], "JASCO FT/IR-4100typeA B111161016"),
        ("perkinelmer/spectra.sp", ["2006-03-09T09:17:56"], "PerkinElmer Spectrum One 69425"),
        ("spc/ir_1.spc", ["2020-12-11T10:02:00"], "Agilent"),
        ("spc/nir.spc", [], None),
        ("asd/v7sample00000.asd", ["2009-07-21T13:36:11"], "ASD 6355"),
        ("jcamp/SBO.jdx", ["2016-11-22T10:16:17"], None),
        ("jcamp/SPECFILE.DX", [], "SPECTRAFILE-IR / XXIR"),
        (
            "omnic/wodger.spg",
            ["2016-07-06T19:43:13+00:00", "2016-07-06T19:23:14+00:00"],
            "Thermo Fisher Scientific APW0900134",
        ),
    ],
)
def test_instrument_files_say_when_and_on_what(name, dates, instrument, shared):
    metadata = bw.read(shared / "formats" / name).metadata
    assert list(metadata.get("date", [])) == dates
    assert metadata.get("instrument", [None])[0] == instrument


def test_a_folder_has_them_and_they_are_no_labels_or_groups(tmp_path, make_spectra):
    spectra = make_spectra("ab", samples=6)
    for row, (values, label) in enumerate(zip(spectra.values, spectra.labels, strict=True)):
        header = {"TITLE": "t", "JCAMP-DX": 5.01, "DATA TYPE": "INFRARED SPECTRUM"}
        header |= {"LONG DATE": f"2026/03/0{1 + row // 2}", "XUNITS": "1/CM", "NPOINTS": 120}
        header |= {"SPECTROMETER/DATA SYSTEM": f"FTIR {row % 2}", "XYPOINTS": "(XY..XY)"}
        lines = [f"##{key}={value}" for key, value in header.items()]
        lines += [f"{x:.4f}, {y:.5f}" for x, y in zip(spectra.axis, values, strict=True)]
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{row}.jdx").write_text("\n".join([*lines, "##END="]))
    read = bw.read(tmp_path)
    trained = bw.train(read, "knn", validate=False).spectra
    assert trained.labels.tolist() == spectra.labels.tolist() and len(set(trained.groups)) == 12
    assert read.metadata["date"][-1] == "2026-03-06"
    assert read.metadata["instrument"][-1] == "FTIR 1"
    assert bw.read(tmp_path / "a").labels is None


def test_a_tables_instrument_is_no_label(save):
    rows = [["instrument", *range(1000, 1008)]]
    rows += [["xy"[row % 2], *(row + point / 10 for point in range(8))] for row in range(6)]
    assert bw.read(save(rows)).labels is None
    assert set(bw.read(save(rows), label="instrument").labels) == {"x", "y"}
