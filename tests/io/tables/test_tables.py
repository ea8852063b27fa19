import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bandwise import BandwiseError, read
from bandwise.io.block import UnforeseenFault
from bandwise.io.tables import in_rows as rows_module

AXIS = [1000.5, 1002.5, 1004.5, 1006.5, 1008.5, 1010.5]
VALUES = [
    [0.11, 0.25, 0.43, 0.47, 0.31, 0.12],
    [0.31, 0.44, 0.65, 0.66, 0.52, 0.35],
    [0.02, 0.17, 0.33, 0.38, 0.24, 0.05],
    [0.21, 0.36, 0.52, 0.58, 0.41, 0.22],
]
NAMES, LABELS = ["a1", "a2", "b1", "b2"], ["oil", "oil", "wax", "wax"]
HEADER = ["name", "type", *AXIS]
BODY = [[name, label, *row] for name, label, row in zip(NAMES, LABELS, VALUES, strict=True)]
TABLE = [HEADER, *BODY]
reusing_files = settings(
    max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def turned(rows):
    return [list(line) for line in zip(*rows, strict=True)]


def assert_clean(spectra):
    assert spectra.axis.tolist() == AXIS
    assert spectra.values.tolist() == VALUES
    assert spectra.names.tolist() == NAMES
    assert spectra.labels.tolist() == LABELS


def arranged(*columns):
    return [[row[column] if column != "" else "" for column in columns] for row in TABLE]


LAYOUTS = {
    "plain": TABLE,
    "notes": [["Run of 3 May", 2024], [], *TABLE, [], ["Checked by", "JB"]],
    "interrupted": [HEADER, BODY[0], [""] * 8, ["# again"], HEADER, *BODY[1:]],
    "index": [["", *HEADER], *([i, *row] for i, row in enumerate(BODY))],
    "R row names": [HEADER, *([i + 1, *row] for i, row in enumerate(BODY))],
    "empty columns": arranged("", 0, 1, "", 2, 3, "", 4, 5, 6, 7, "", ""),
    "described last": arranged(2, 3, 4, 5, 6, 7, 0, 1),
    "descending": arranged(0, 1, 7, 6, 5, 4, 3, 2),
    "shuffled": arranged(5, 0, 3, 7, 1, 2, 6, 4),
    "numeric column": [[*HEADER, "water"], *([*row, 9.5 + i] for i, row in enumerate(BODY))],
    "units and mean": [HEADER, ["", "", *["AU"] * 6], *BODY, ["Mean", "", *VALUES[0]]],
    "Orange": [HEADER, ["s", "d", *"cccccc"], ["meta", "class"], *BODY],
    "two header rows": [["name", "type", *"ABCDEF"], ["", "", *AXIS], *BODY],
    "columns": turned(TABLE),
    "columns, notes": [["Title"], [], *turned(TABLE), [], ["The end"]],
    "columns, labels last": turned(arranged(0, 2, 3, 4, 5, 6, 7, 1)),
    "columns, index": turned([["", "", *range(6)], *TABLE]),
    "columns, axis last": turned([*BODY, HEADER]),
}


@pytest.mark.parametrize("table", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_give_the_same_spectra(save, table):
    assert_clean(read(save(table)))


@pytest.mark.parametrize("in_columns", [False, True])
@pytest.mark.parametrize(
    ("form", "unit"),
    [("X{}", None), ("band{}", None), ("{} nm", "nm"), ("{} cm-1", "cm-1"), ("wn_{}_a", None)],
)
def test_axis_headers_with_words(save, form, unit, in_columns):
    table = [["name", "type", *map(form.format, AXIS)], *BODY]
    spectra = read(save(turned(table) if in_columns else table))
    assert_clean(spectra)
    assert spectra.unit == unit


@reusing_files
@given(
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    number=st.sampled_from(["{:.4f}", "{:.6E}", "{:+.4f}"]),
    in_columns=st.booleans(),
    shape=st.tuples(st.integers(2, 30), st.integers(5, 40)),
    step=st.sampled_from([-1.9287, 0.5, 4.0]),
    scale=st.sampled_from([1, 100, 30_000]),
    seed=st.integers(0, 99),
)
def test_tables_round_trip_through_every_dialect(
    save,
    delimiter,
    decimal,
    encoding,
    newline,
    quoting,
    number,
    in_columns,
    shape,
    step,
    scale,
    seed,
):
    rng = np.random.default_rng(seed)
    axis = (1100 + step * np.arange(shape[1])).round(3)
    values = (scale * rng.uniform(-0.05, 1, shape)).round(2)
    names = [f"s{row}" for row in range(shape[0])]
    labels = rng.choice(["Maïs doux", "01", "NA", "None", "2-3", 'a, "b"; c'], shape[0]).tolist()
    if delimiter == " ":
        labels = [label.replace('"', "") for label in labels]

    def cells(numbers):
        return [number.format(value).replace(".", decimal) for value in numbers]

    table = [["name", "type", *cells(axis)]]
    table += [[*row[:2], *cells(row[2])] for row in zip(names, labels, values, strict=True)]
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=delimiter, lineterminator=newline, quoting=quoting)
    writer.writerows(turned(table) if in_columns else table)
    spectra = read(save(text.getvalue(), encoding=encoding), label="type")
    order = np.argsort(axis)
    np.testing.assert_allclose(spectra.axis, axis[order])
    np.testing.assert_allclose(spectra.values, values[:, order])
    assert (spectra.names.tolist(), spectra.labels.tolist()) == (names, labels)


@reusing_files
@given(data=st.data(), in_columns=st.booleans())
def test_a_damaged_table_is_read_or_refused(save, data, in_columns):
    table = [HEADER, *BODY]
    raw = bytearray(save(turned(table) if in_columns else table).read_bytes())
    for _ in range(data.draw(st.integers(0, 6))):
        raw[data.draw(st.integers(0, len(raw) - 1))] = data.draw(
            st.sampled_from(b',;\n"\t .-e9\0\xff')
        )
    try:
        spectra = read(save(bytes(raw[: data.draw(st.integers(0, len(raw)))])))
    except BandwiseError as error:
        assert "data.csv" in str(error) and not isinstance(error, UnforeseenFault)
    else:
        assert np.isfinite(spectra.values).all() and (np.diff(spectra.axis) > 0).all()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "987.5", "1,000"], [1234.5, 987.5, 1000]),
        (["1.234,5", "987,5", "1.000"], [1234.5, 987.5, 1000]),
        (["1 234,5", "1\xa0000", "1'200.5"], [1234.5, 1000, 1200.5]),
        (["1,234", "0,987", "95,123"], [1.234, 0.987, 95.123]),
        (["\u22120.5", ".25", "95.5%"], [-0.5, 0.25, 95.5]),
    ],
)
def test_numbers_as_spreadsheets_show_them(save, cells, numbers):
    assert read(save(f"name;400;402;404\na;{';'.join(cells)}\n")).values.tolist() == [numbers]


@pytest.mark.parametrize("cell", ["", "n/a", "NaN", "inf", "#DIV/0!", "true", "1_0", "0.1.2"])
def test_a_bad_cell_is_named_by_row_and_column(save, cell):
    table = [HEADER, BODY[0], [*BODY[1][:4], cell, *BODY[1][5:]], *BODY[2:]]
    with pytest.raises(BandwiseError, match=r"data\.csv: row 3, column E \('1004\.5'\)"):
        read(save(table))
    with pytest.raises(BandwiseError, match=r"data\.csv: row 5, column C \('a2'\)"):
        read(save(turned(table)))
    assert read(save(table), exclude=["a2"]).names.tolist() == ["a1", "b1", "b2"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "is empty"),
        ([HEADER], "no spectra"),
        (VALUES, "needs the wavenumbers"),
        ([row[1:] for row in BODY], "needs the wavenumbers"),
        ([HEADER, *BODY, BODY[0][:7]], "row 6, column H .* is empty"),
        ([HEADER, BODY[0], ["x", "oil"], *BODY[1:]], "row 3, column C .* is empty"),
        ([HEADER, ["x", 1, *BODY[0][1:2], *VALUES[0]], *BODY], "row 2 has more numbers"),
        ([HEADER, *BODY, ["name", "type", *range(500, 506)], *BODY], "row 6 starts a table"),
        ([HEADER, ['"a', *BODY[0][1:]], *BODY], "row 2 opens a quotation mark"),
        ([["x", "y"], *([x, 0.5 + n] for x in range(400, 420) for n in range(3))], "several times"),
        ("".join(f"{4000 - i},5,0,0{i + 10}\n" for i in range(30)), "commas both"),
        ("name 400 402 404\noil 1 0.1 0.2 0.3\noil 2 0.2 0.3 0.4\n", "Save it with tabs"),
        ([["Time (min)", "Signal"], *([i / 10, i % 3 + 0.5] for i in range(30))], "chromatogram"),
        ([["m/z", "Intensity"], *([100 + i, i % 3] for i in range(30))], "mass spectrum"),
        ([[i, np.sinc(i - 100.5) ** 3] for i in range(200)], "interferogram"),
    ],
)
def test_unusable_tables_name_the_cause(save, table, message):
    with pytest.raises(BandwiseError, match=rf"data\.csv: .*{message}"):
        read(save(table))


def test_a_column_of_data_with_a_blank_header_is_left_out_and_named(save):
    spectra = read(save([[*HEADER, " "], *([*row, 0.25] for row in BODY)]))
    assert_clean(spectra)
    assert "data.csv: left out column I, whose header is blank." in spectra.notes


def test_points_that_no_spectrum_has_are_left_out_and_named(save):
    spectra = read(save([HEADER, *([*row[:3], "NA", *row[4:]] for row in BODY)]))
    assert spectra.axis.tolist() == AXIS[:1] + AXIS[2:]
    assert "'1002.5'" in spectra.notes[0]


def test_a_repeated_axis_value_is_averaged(save):
    spectra = read(save([["name", 400, 402, 402, 404, 406, 408, 410], ["a", 1, 2, 4, 5, 6, 7, 9]]))
    assert spectra.values.tolist() == [[1, 3, 5, 6, 7, 9]]
    assert "'402'" in spectra.notes[0]


def test_a_class_called_average_is_no_summary(save):
    labels = ["Good", "Average", "Good", "Average"]
    table = [["grade", *AXIS], *([label, *row] for label, row in zip(labels, VALUES, strict=True))]
    assert read(save(table)).labels.tolist() == labels
    assert read(save(turned(table))).labels.tolist() == labels


@pytest.mark.parametrize("corner", ["", "id", "Sample"])
@pytest.mark.parametrize("in_columns", [False, True])
@pytest.mark.parametrize(("step", "noise"), [(1, 0), (2, 9), (0.5, 9)])
def test_numbered_samples_are_not_taken_for_the_axis(save, corner, in_columns, step, noise):
    axis, rng = 740 + step * np.arange(30), np.random.default_rng(0)
    values = np.sin(axis / 9) + rng.normal(size=(12, 1)) + noise * rng.normal(size=30)
    table = [[corner, *axis], *([1001 + i, *row] for i, row in enumerate(values))]
    spectra = read(save(turned(table) if in_columns else table))
    np.testing.assert_array_equal(spectra.axis, axis)
    np.testing.assert_array_equal(spectra.values, values)


def test_a_few_isolated_bands_in_any_order(save):
    spectra = read(
        save([["name", 2920.5, 1745.2, 3400, 1030.1], *(row[:1] + row[2:6] for row in BODY)])
    )
    assert spectra.axis.tolist() == [1030.1, 1745.2, 2920.5, 3400]
    assert spectra.values[0].tolist() == [0.47, 0.25, 0.11, 0.43]


def test_a_header_that_numpy_wrote(tmp_path):
    for delimiter in " ,":
        header = delimiter.join(map(str, AXIS))
        np.savetxt(tmp_path / "a.txt", VALUES, delimiter=delimiter, header=header)
        spectra = read(tmp_path / "a.txt")
        assert (spectra.axis.tolist(), spectra.values.tolist()) == (AXIS, VALUES)


def test_each_spectrum_with_its_own_axis_column(save):
    lines = [["oil", "", "wax", ""], ["Wavelength (nm)", "%T"] * 2]
    lines += [[800 - i, 50 + i % 7, 800.5 - i, 70 + i % 5] for i in range(20)]
    spectra = read(save([*lines, [], ["Collection time", "today"]]))
    assert (spectra.names.tolist(), spectra.unit) == (["oil", "wax"], "nm")
    assert spectra.kind == "transmittance"
    np.testing.assert_allclose(spectra.values[:, -1], [0.5, 0.705])


def test_a_long_table_is_one_set_in_one_scale(save, monkeypatch):
    monkeypatch.setattr(rows_module, "BLOCK_ROWS", 2)
    values = np.array(VALUES) * [[100], [100], [1], [1]]
    table = [HEADER, *([*row[:2], *v] for row, v in zip(BODY, values, strict=True)), ["The end"]]
    spectra = read(save(table), kind="transmittance")
    np.testing.assert_allclose(spectra.values, values / 100)
    assert spectra.names.tolist() == NAMES
    assert any("The end" in note for note in spectra.notes)


def test_an_opendocument_sheet(tmp_path):
    pd.DataFrame(
        [["a", 0.1, 0.3, 0.2], ["b", 0.4, 0.6, 0.5]], columns=["class", 900, 902, 904]
    ).to_excel(tmp_path / "t.ods", index=False)
    spectra = read(tmp_path / "t.ods")
    assert spectra.labels.tolist() == ["a", "b"] and spectra.values[1].tolist() == [0.4, 0.6, 0.5]


@pytest.mark.parametrize("n_rows", range(10, 14))
def test_a_blank_point_is_left_out_wherever_the_blocks_end(n_rows, tmp_path, monkeypatch):
    monkeypatch.setattr("bandwise.io.tables.in_rows.BLOCK_ROWS", 10)
    rows = (f"s{row},0.1,0.{row + 1},0.2,,0.3,0.4,0.2\n" for row in range(n_rows))
    (tmp_path / "t.csv").write_text("name,900,902,904,906,908,910,912\n" + "".join(rows), "utf-8")
    assert read(tmp_path / "t.csv").values.shape == (n_rows, 6)


@pytest.mark.parametrize(("before", "after"), [([], [2023]), ([2023, 2024], [])])
def test_a_column_headed_by_a_year_is_no_point(before, after, tmp_path):
    header = [*before, *range(1100, 1160, 2), *after]
    values = np.random.default_rng(0).random((4, len(header)))
    pd.DataFrame(values, index=[*"abcd"], columns=header).to_csv(tmp_path / "t.csv")
    spectra = read(tmp_path / "t.csv")
    assert spectra.axis.tolist() == list(range(1100, 1160, 2)) and "2023" in spectra.notes[0]


def test_numbered_samples_beside_a_few_bands_are_rows(tmp_path):
    values = np.random.default_rng(0).random((12, 6))
    table = pd.DataFrame(values, range(1000, 1012), [450, 500, 550, 570, 600, 650])
    table.to_csv(tmp_path / "t.csv", index_label="id")
    assert np.allclose(read(tmp_path / "t.csv").values, values)


def test_a_column_of_standard_deviations_is_no_spectrum(tmp_path):
    rows = "".join(f"{x},{np.sin(x):.3f},0.01\n" for x in range(1100, 1160, 2))
    (tmp_path / "t.csv").write_text("Wavenumber,Absorbance,StdDev\n" + rows, encoding="utf-8")
    spectra = read(tmp_path / "t.csv")
    assert len(spectra) == 1 and spectra.kind == "absorbance"


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("gap", ["", "NA"])
def test_quoted_text_and_an_empty_band_leave_the_values_exact(tmp_path, quoting, delimiter, gap):
    values = np.random.default_rng(0).random((6, 40))
    if gap:
        values[:, 10:14] = np.nan
    names = [f'leaf{delimiter} "{number}"' for number in range(5)] + ["plain"]
    if delimiter == " ":
        names = [name.replace('"', "") for name in names]
    table = pd.DataFrame(values, pd.Index(names, name="name"), np.arange(1000, 1080, 2))
    table = table.assign(remark=names[::-1])
    table.to_csv(tmp_path / "t.csv", sep=delimiter, quoting=quoting, na_rep=gap)
    spectra = read(tmp_path / "t.csv")
    np.testing.assert_array_equal(spectra.values, values[:, ~np.isnan(values[0])])
    assert (spectra.names.tolist(), spectra.metadata["remark"].tolist()) == (names, names[::-1])
