import json
import struct

import numpy as np
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from bandwise import BandwiseError, Spectra, read
from bandwise.io import read_batches
from bandwise.io.block import UnforeseenFault
from bandwise.io.formats import vendors
from bandwise.io.reader import Reader
from bandwise.library.sections import read_sets
from bandwise.spectra.kinds import as_absorbance
from bandwise.spectra.segments import cut_at_splices, segments

AXIS = np.arange(1000.0, 1016, 2)
VALUES = np.array([[1, 2, 4, 7, 6, 3, 2, 1], [2, 3, 5, 6, 7, 4, 1, 0]]) / 8

REFUSED = {
    "omnic/interfero.SPA": "interferogram",
    "spc/m_xyxy.spc": "mass spectrum",
    "spc/s_xy.spc": "chromatogram",
    "perkinelmer/A1701001.SP": "PerkinElmer's older binary format",
    "matlab/METING9.MAT": r"no axis.*'x9b \(401 x 272\)'.*sheet=",
}


def spc(values=VALUES, order="<", flags=0x04, exponent=1, x_type=1, y_type=2):
    version = 0x4B if order == "<" else 0x4C
    fields = (
        flags,
        version,
        exponent,
        values.shape[1],
        AXIS[0],
        AXIS[-1],
        len(values),
        x_type,
        y_type,
    )
    raw = struct.pack(f"{order}BBxbIddIBB", *fields).ljust(512, b"\0")
    stored_axis = AXIS.astype(f"{order}f4").tobytes()
    raw += stored_axis * (flags & 0xC0 == 0x80)
    size = 2 if flags & 1 else 4
    for row in values:
        raw += struct.pack(f"{order}xb14xI12x", exponent, len(row)) + stored_axis * bool(
            flags & 0x40
        )
        if exponent == -128:
            raw += row.astype(f"{order}f4").tobytes()
        else:
            raw += (row * 2.0 ** (8 * size - exponent)).astype(f"{order}i{size}").tobytes()
    return raw


def old_spc():
    raw = struct.pack("<BBhfffBB", 0x04, 0x4D, 1, 8, AXIS[0], AXIS[-1], 1, 2).ljust(224, b"\0")
    for row in VALUES:
        halves = (divmod(int(value * 2**31), 2**16) for value in row)
        raw += struct.pack("<xb30x", 1) + b"".join(struct.pack("<HH", *pair) for pair in halves)
    return raw


def asd(data_type=1):
    header = b"as7".ljust(186, b"\0") + struct.pack("<B4xffB4xH", data_type, 1000, 2, 2, 8)
    white = np.arange(1.0, 9) * 1000
    reference = struct.pack("<H16xH", 0xFFFF, 4) + b"note" + white.tobytes()
    return header.ljust(484, b"\0") + (VALUES[0] * white).tobytes() + reference


def jcamp(y_units="ABSORBANCE", scale=1, data_type="INFRARED SPECTRUM"):
    header = {"TITLE": "t", "JCAMP-DX": 4.24, "DATA TYPE": data_type, "XUNITS": "1/CM"}
    header |= {"YUNITS": y_units, "XFACTOR": 1.0, "YFACTOR": scale / 8, "FIRSTX": 1000.0}
    header |= {"LASTX": 1014.0, "NPOINTS": 8, "XYDATA": "(X++(Y..Y))"}
    lines = "".join(f"##{key}={value}\n" for key, value in header.items())
    return lines + "1000 1 2 4 7\n1008 6 3 2 1\n##END=\n"


def test_public_files_give_their_published_values(shared):
    folder = shared / "formats"
    entries = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["files"]
    assert len(entries) > 80
    for entry in entries:
        name = entry["path"]
        if name in REFUSED:
            with pytest.raises(BandwiseError, match=REFUSED[name]):
                read(folder / name)
            continue
        spectra = read(folder / name, sheet=entry.get("variable"))
        first, kind = spectra.values[0], entry["y_kind"]
        assert len(first) == entry["n_points"], name
        assert len(spectra) == (1 if "OceanOptics" in name else entry["n_spectra"]), name
        assert spectra.axis[[0, -1]] == pytest.approx([entry["x_min"], entry["x_max"]], abs=0.02), (
            name
        )
        assert spectra.unit in (None, {"1/cm": "cm-1", "nm": "nm"}.get(entry["x_unit"])), name
        if ratio := entry.get("reflectance_mean_target_over_reference"):
            assert (spectra.kind, first.mean()) == ("reflectance", pytest.approx(ratio)), name
            continue
        if kind != "unknown" and not name.endswith(".dpt"):
            assert spectra.kind == kind.split()[0].replace("single-beam", "intensity"), name
        percent = "%" in kind + entry.get("y_declared", "") or "in percent." in entry["note"]
        stored = np.array([entry["y_at_x_min"], entry["y_at_x_max"], entry["y_mean"]])
        expected = pytest.approx(stored / (100 if percent else 1), abs=2e-5 * np.abs(first).max())
        assert [first[0], first[-1], first.mean()] == expected, name


@pytest.mark.parametrize(
    "name",
    ["jcamp/PE1800.DX", "opus/ftir_ps.0", "omnic/sample1.spa", "jasco/243.jws", "spc/m_ordz.spc",
     "jasco_text/243.txt", "perkinelmer/spectra.sp", "perkinelmer_asc/KTF-D.Probe.Raw.asc",
     "asd/v7sample00003.asd", "matlab/dso.mat", "excel/micronir_forensic_K_avg.xlsx"],
)  # fmt: skip
def test_half_of_a_public_file_is_refused(shared, save, name):
    raw = (shared / "formats" / name).read_bytes()
    with pytest.raises(BandwiseError, match=name.split("/")[1]):
        read(save(raw[: len(raw) // 2], name))


@pytest.mark.parametrize(
    "raw",
    [
        spc(),
        spc(order=">"),
        spc(exponent=-128),
        spc(flags=0x05),
        spc(flags=0x84),
        spc(flags=0xC4),
        old_spc(),
    ],
    ids=["integers", "big-endian", "floats", "16-bit", "stored axis", "own axes", "old"],
)
def test_spc_layouts(save, raw):
    spectra = read(save(raw, "a.spc"))
    assert (spectra.unit, spectra.kind) == ("cm-1", "absorbance")
    assert (spectra.axis.tolist(), spectra.values.tolist()) == (AXIS.tolist(), VALUES.tolist())


@pytest.mark.parametrize(
    ("name", "raw", "message"),
    [
        ("a.spc", spc(x_type=9), "mass spectrum"),
        ("a.spc", spc(y_type=1), "interferogram"),
        ("a.spc", b"\xd0\xcf\x11\xe0" + bytes(600), "Shimadzu.*export"),
        ("a.sp", b"PE FL       Subtech     SPECTRUM    BINARY\0", "older binary format"),
        ("a.jdx", jcamp(data_type="MASS SPECTRUM"), "mass spectrum"),
        ("a.jdx", jcamp()[:-15], "incomplete"),
        ("a.0", b"\n\n\xfe\xfe" + bytes(40), "incomplete|not in a format|not an optical"),
        ("a.xlsx", b"PK\x03\x04" + bytes(40), "workbook"),
        ("a.zip", b"PK\x03\x04" + bytes(40), "Unpack"),
        ("a.mat", b"MATLAB 7.3".ljust(124) + b"\0\x02IM" + bytes(400), "-v7"),
        ("a.bin", bytes(range(256)), "not in a format"),
    ],
    ids=range(11),
)
def test_other_files_are_refused_by_name(save, name, raw, message):
    with pytest.raises(BandwiseError, match=rf"^{name}: .*({message})"):
        read(save(raw, name))


def test_asd_counts_are_divided_by_the_white_reference(save):
    spectra = read(save(asd(), "a.001"))
    assert (spectra.unit, spectra.kind, spectra.axis.tolist()) == (
        "nm",
        "reflectance",
        AXIS.tolist(),
    )
    np.testing.assert_allclose(spectra.values, VALUES[:1])
    assert read(save(asd(data_type=0), "a.asd")).kind == "intensity"


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("scale", [1, 100])
def test_jcamp_transmittance_is_a_fraction_however_it_is_stored(save, scale, decimal):
    spectra = read(save(jcamp("TRANSMITTANCE", scale).replace(".0", f"{decimal}0"), "a.txt"))
    assert (spectra.unit, spectra.kind) == ("cm-1", "transmittance")
    np.testing.assert_allclose([spectra.axis, spectra.values[0]], [AXIS, VALUES[0]])


@pytest.mark.parametrize(
    ("name", "raw"), [("a.spc", spc()), ("a.spc", spc(flags=0xC4)), ("a.asd", asd())], ids=range(3)
)
def test_every_truncation_is_refused(save, name, raw):
    for length in range(0, len(raw), 3):
        with pytest.raises(BandwiseError):
            read(save(raw[:length], name))


@pytest.mark.filterwarnings("error")
@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    file=st.sampled_from(
        [("a.spc", spc()), ("a.spc", spc(flags=0xC4)), ("a.spc", old_spc()), ("a.asd", asd())]
    ),
    changes=st.dictionaries(
        st.integers(0, 31) | st.integers(186, 260) | st.integers(484, 580),
        st.integers(0, 255),
        max_size=8,
    ),
)
def test_a_corrupt_file_never_gives_more_values_than_it_holds(save, file, changes):
    name, raw = file
    raw = bytes(changes.get(index, byte) for index, byte in enumerate(raw))
    try:
        spectra = read(save(raw, name))
    except BandwiseError as error:
        assert error.source == name and not isinstance(error, UnforeseenFault)
    else:
        assert spectra.values.size <= len(raw) and np.isfinite(spectra.values).all()


def test_a_workbook_is_read_from_its_one_sheet_of_spectra(tmp_path):
    def workbook(*sheets):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            book.add_worksheet("About").write_row(0, 0, ["Measured in", 2024])
            for name in sheets:
                sheet = book.add_worksheet(name)
                sheet.merge_range(0, 0, 0, 9, "Spectra", None)
                sheet.write_row(2, 1, ["name", "type", *AXIS])
                for row, values in enumerate(VALUES):
                    sheet.write_row(3 + row, 1, [7 + row, None, *values])
                sheet.merge_range(3, 2, 4, 2, name, None)
        return tmp_path / "a.xlsx"

    spectra = read(workbook("oil"), label="type")
    assert (spectra.names.tolist(), spectra.labels.tolist()) == (["7", "8"], ["oil", "oil"])
    np.testing.assert_array_equal(spectra.values, VALUES)
    with pytest.raises(BandwiseError, match=r"'oil', 'wax'.*sheet="):
        read(workbook("oil", "wax"))
    assert read(tmp_path / "a.xlsx", sheet="WAX", label="type").labels.tolist() == ["wax", "wax"]
    with pytest.raises(BandwiseError, match=r"no sheet 'fat'.*'About', 'oil', 'wax'"):
        read(tmp_path / "a.xlsx", sheet="fat")


@pytest.mark.parametrize("matrix", [VALUES, VALUES.T])
def test_matlab_matrix_with_an_axis_and_labels(tmp_path, matrix):
    labels = np.array(["oil", "beeswax"], dtype=object)
    savemat(tmp_path / "a.mat", {"set": {"X": matrix, "wavenumber": AXIS, "y": labels}})
    spectra = read(tmp_path / "a.mat", label="set.y")
    assert (spectra.unit, spectra.labels.tolist()) == ("cm-1", ["oil", "beeswax"])
    np.testing.assert_array_equal(spectra.values, VALUES)


@pytest.mark.parametrize("compressed", [False, True])
def test_a_corrupt_matlab_file_is_read_or_refused(tmp_path, save, compressed):
    variables = {"X": VALUES, "wl": AXIS, "y": np.array(["a", "b"], dtype=object)}
    savemat(tmp_path / "a.mat", variables, do_compression=compressed)
    raw, refused = (tmp_path / "a.mat").read_bytes(), 0
    for at in range(128, len(raw)):
        try:
            read(save(raw[:at] + bytes([raw[at] ^ 0x5A]) + raw[at + 1 :], "b.mat"))
        except BandwiseError:
            refused += 1
    assert refused > (len(raw) - 128) / 3


def test_matlab_asks_which_matrix(tmp_path):
    savemat(tmp_path / "a.mat", {"cal": VALUES, "val": VALUES / 2, "wl": AXIS})
    with pytest.raises(BandwiseError, match=r"'cal \(2 x 8\)', 'val \(2 x 8\)'.*sheet="):
        read(tmp_path / "a.mat")
    np.testing.assert_array_equal(read(tmp_path / "a.mat", sheet="val").values, VALUES / 2)


def test_eigenvector_dataset_with_named_classes(tmp_path):
    def cells(*rows):
        array = np.empty((len(rows), len(rows[0])), dtype=object)
        for (row, column), _ in np.ndenumerate(array):
            array[row, column] = rows[row][column]
        return array

    dataset = {
        "data": VALUES,
        "label": cells((np.array(["s1", "s2"]), ""), ("", "")),
        "axisscale": cells(([], ""), (AXIS, "Wavelength (nm)")),
        "class": cells(([2, 1], ""), ([], "")),
        "classlookup": cells((cells((1, "oil"), (2, "wax")),), ([],)),
    }
    savemat(tmp_path / "a.mat", {"set": dataset})
    spectra = read(tmp_path / "a.mat")
    assert (spectra.names.tolist(), spectra.labels.tolist()) == (["s1", "s2"], ["wax", "oil"])
    assert (spectra.unit, spectra.axis.tolist()) == ("nm", AXIS.tolist())


def labelled_spc(labels, **codes):
    raw = spc(flags=0x24, **codes)
    return raw[:218] + labels.ljust(30, b"\0") + raw[248:]


@pytest.mark.parametrize(
    ("labels", "codes", "unit", "kind"),
    [
        (b"Wavelength (nm)\0Reflectance", {"x_type": 1, "y_type": 2}, "nm", "reflectance"),
        (b"\0Transmittance", {"x_type": 1, "y_type": 1}, "cm-1", "transmittance"),
        (b"cm-1\0", {"x_type": 9, "y_type": 2}, "cm-1", "absorbance"),
        (b"\0Volts", {"x_type": 3, "y_type": 2}, "nm", None),
    ],
)
def test_spc_text_labels_override_the_codes(save, labels, codes, unit, kind):
    spectra = read(save(labelled_spc(labels, **codes), "a.spc"))
    assert (spectra.unit, spectra.kind) == (unit, kind)
    with pytest.raises(BandwiseError, match="chromatogram"):
        read(save(labelled_spc(b"Time (min)"), "a.spc"))


def test_kubelka_munk_meets_absorbance_as_the_reflectance_that_it_came_from(save):
    reflectance = 0.1 + 0.8 * VALUES
    stored = (1 - reflectance) ** 2 / (2 * reflectance)
    files = [
        save(spc(stored, exponent=-128, y_type=3), "a.spc"),
        save([["cm-1", "Kubelka-Munk"], *zip(AXIS, stored[0], strict=True)], "b.csv"),
        save([["cm-1", "Absorbance"], *zip(AXIS, -np.log10(reflectance[0]), strict=True)], "c.csv"),
    ]
    np.testing.assert_allclose(read(files).values, -np.log10(reflectance[[0, 1, 0, 0]]), rtol=1e-6)
    alone = read(save(jcamp("KUBELKA-MUNK"), "d.jdx"))
    assert (alone.kind, as_absorbance(alone).kind) == ("kubelka-munk", "absorbance")


@pytest.mark.parametrize("label", ["XYDATA", "XYPOINTS"])
@pytest.mark.parametrize(
    ("header_mark", "pair", "scale"),
    [(".", "{x}, {y}", 1), (",", "{x},{y}", 1), (",", "{x:.0f},{y:.0f}", 8), (",", "{x}; {y}", 1)],
    ids=["standard", "intact decimals", "intact whole numbers", "decimal commas"],
)
def test_jcamp_pairs(save, label, header_mark, pair, scale):
    header = jcamp(scale=8).partition("##XYDATA")[0].replace(".0\n", f"{header_mark}0\n")
    lines = "\n".join(pair.format(x=x, y=y) for x, y in zip(AXIS, scale * VALUES[0], strict=True))
    lines = lines.replace(".", ",").replace(";", ",") if ";" in pair else lines
    spectra = read(save(f"{header}##{label}=(XY..XY)\n{lines}\n##END=\n", "a.jdx"))
    np.testing.assert_allclose([spectra.axis, spectra.values[0]], [AXIS, scale * VALUES[0]])


class Panic(BaseException):
    pass


@pytest.mark.parametrize("fault", [IndexError, Panic, MemoryError])
def test_whatever_a_library_raises_costs_only_its_file(save, monkeypatch, fault):
    def fail(raw, name):
        raise fault

    monkeypatch.setattr(vendors, "read_vendor", fail)
    first, second = read_batches([save(jcamp(), "a.jdx"), save(spc(), "b.spc")])
    assert first.name == "a.jdx" and isinstance(second, Spectra)


def test_asd_splices_become_gaps(save):
    header = b"ASD".ljust(186, b"\0") + struct.pack("<B4xffB4xH", 1, 950, 1, 0, 900)
    header = (header.ljust(444, b"\0") + struct.pack("<2f", 1000, 1800)).ljust(484, b"\0")
    values = np.repeat([0.25, 0.5, 0.75], [51, 800, 49])
    spectra = read(save(header + values.astype("<f4").tobytes(), "a.asd"))
    np.testing.assert_array_equal(spectra.values, [values])
    cut = cut_at_splices(spectra)
    assert [set(cut.values[0, part]) for part in segments(cut.axis)] == [{0.25}, {0.5}, {0.75}]


@pytest.mark.parametrize(
    ("name", "raw"),
    [
        ("a.spc", spc(VALUES[:1], flags=0)),
        ("a.spc", spc(exponent=-128)),
        ("a.asd", asd()),
        ("a.jdx", jcamp().encode()),
        ("a.csv", "".join(f"{x},0.5\n" for x in range(400, 2000)).encode()),
    ],
    ids=["spc", "several", "asd", "jcamp", "text"],
)
def test_a_zero_filled_tail_is_refused(save, name, raw):
    for length in (16, 24, 32):
        with pytest.raises(BandwiseError, match="ends in zeros"):
            read(save(raw[:-length] + bytes(length), name))


def test_spectra_that_are_all_padded_alike_are_sound(save):
    padded = VALUES * [1, 1, 1, 1, 1, 0, 0, 0]
    np.testing.assert_array_equal(read(save(spc(padded), "a.spc")).values, padded)


def test_no_zero_filled_public_file_gives_other_values(shared, save):
    names = ["opus/test_spectra.0", "omnic/spectre.SPA", "jasco/243.jws", "spc/m_ordz.spc"]
    names += ["jasco/legacy_trans_512.jws", "perkinelmer/spectra.sp", "asd/v7sample00003.asd"]
    for name in names:
        raw = (shared / "formats" / name).read_bytes()
        for kept in np.linspace(0.2, 0.95, 6) * len(raw):
            (item,) = read_batches(save(raw[: int(kept)].ljust(len(raw), b"\0"), name))
            if isinstance(item, Spectra):
                np.testing.assert_array_equal(item.values, read(shared / "formats" / name).values)


def isiscan(names):
    ranges = [(1000, 1004, 2), (1006, 1014, 2)]
    lines = ["#ID=a", "#SAMPLE_NUMBERS_PRESENT=Y", "#NX_VARIABLES=8", "#NY_VARIABLES=1"]
    for first, last, step in ranges:
        lines += [f"#FIRST_WAVELENGTH={first}", f"#LAST_WAVELENGTH={last}"]
        lines.append(f"#WAVELENGTH_INCREMENT={step}")
    lines.append("#YNAMEn1=fat")
    for name, row in zip(names, VALUES, strict=True):
        cells = [f"{value:.7f}" for value in row]
        lines += [" ".join([name, *cells[:5]]), " ".join(cells[5:]), "12.5"]
    return "\r\n".join(lines)


@pytest.mark.parametrize("names", [["S1", "S2"], ["17", "lot 4 b"]])
def test_foss_isiscan(save, names):
    spectra = read(save(isiscan(names), "a.dat"))
    assert (spectra.names.tolist(), spectra.unit) == (names, "nm")
    assert (spectra.axis.tolist(), spectra.values.tolist()) == (AXIS.tolist(), VALUES.tolist())
    assert spectra.metadata["fat"].tolist() == ["12.5"] * 2
    with pytest.raises(BandwiseError, match="incomplete"):
        read(save(isiscan(names)[:-20], "a.dat"))


def test_matlab_strings_never_become_names(tmp_path, monkeypatch):
    from scipy.io.matlab import MatlabOpaque

    names = np.empty((2, 1), dtype=object)
    names[0, 0] = names[1, 0] = MatlabOpaque(np.zeros(1, dtype=[("s0", "O"), ("arr", "O")]))
    savemat(tmp_path / "a.mat", {"X": VALUES})
    loaded = {"X": VALUES, "wl": AXIS[None], "names": names}
    monkeypatch.setattr("scipy.io.loadmat", lambda file: loaded)
    spectra = read(tmp_path / "a.mat")
    assert spectra.names.tolist() == ["spectrum 1", "spectrum 2"] and "cellstr" in spectra.notes[0]


def test_in_a_library_each_block_of_a_jcamp_file_is_named_by_its_title(save):
    def compound(*titles):
        blocks = "".join(jcamp().replace("TITLE=t", f"TITLE={title}") for title in titles)
        return f"##TITLE=all\n##JCAMP-DX=4.24\n##DATA TYPE=LINK\n##BLOCKS=2\n{blocks}##END=\n"

    paths = [save(compound("PE", "PP"), "a.jdx"), save(compound("wool", "silk"), "b.jdx")]
    (library,) = read_sets(Reader(paths, by_title=True))
    assert library.labels.tolist() == ["PE", "PP", "wool", "silk"]
    assert read(paths).labels.tolist() == ["a", "a", "b", "b"]
