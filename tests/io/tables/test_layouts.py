"""Long tables, blocks, tables without an axis, and the cells that are not spectra."""

import numpy as np
import pandas as pd
import pytest

from bandwise import BandwiseError, read
from bandwise.io.tables import in_rows
from bandwise.io.tables.numbers import Notation

AXIS = 800 + 12.5 * np.arange(40)
NAMES = ["ash", "elm", "fir", "oak"]
NOISE = np.random.default_rng(0).normal(0, 0.02, (4, 40))
VALUES = (0.3 + np.exp(-(((AXIS - 1000) / 60) ** 2)) + NOISE).round(4)
WIDE = pd.DataFrame(VALUES, pd.Index(NAMES, name="sample"), pd.Index(AXIS, name="wavenumber"))
LONG = WIDE.stack().rename("value").reset_index()


def check(spectra, values=VALUES, axis=AXIS):
    np.testing.assert_allclose(spectra.axis, axis)
    np.testing.assert_allclose(spectra.values, values)


def turned(rows):
    return list(zip(*rows, strict=True))


def rows_of(names, values):
    return [[name, *row] for name, row in zip(names, values, strict=True)]


LONG_TABLES = {
    "by sample": LONG,
    "by position": LONG.sort_values(["wavenumber", "sample"]),
    "shuffled": LONG.sample(frac=1, random_state=0),
    "value first": LONG[["value", "wavenumber", "sample"]],
    "other titles": LONG.set_axis(["id", "variable", "y"], axis=1),
    "stacked headers": LONG.assign(wavenumber="X" + LONG["wavenumber"].astype(str)),
    "index and pixel": LONG.assign(pixel=LONG.index % 40).reset_index(),
    "raw signals": LONG.assign(raw=LONG["value"] * 900, dark=LONG["value"] * 3),
    "named once": LONG.assign(sample=LONG["sample"].where(LONG.index % 40 == 0)),
}


@pytest.mark.parametrize("table", LONG_TABLES.values(), ids=LONG_TABLES)
@pytest.mark.parametrize("layout", [None, "long"])
def test_long_tables(save, table, layout):
    text = "Run of 3 May\n\n" + table.to_csv(index=False, sep=";", decimal=",")
    spectra = read(save(text), layout=layout)
    assert sorted(spectra.names) == NAMES
    check(spectra[np.argsort(spectra.names)])


def test_a_long_table_keeps_labels_replicates_unit_and_kind(save):
    table = LONG.rename(columns={"value": "Absorbance"})
    table["class"] = np.repeat(["x", "y"], 80)
    table["sample"] = np.repeat(["s1", "s2"], 80)
    for numbered in (table, table.assign(scan=table.index // 40 % 2)):
        spectra = read(save(numbered.to_csv(index=False)))
        check(spectra)
        assert (spectra.unit, spectra.kind) == ("cm-1", "absorbance")
        assert (spectra.labels.tolist(), spectra.names[1]) == (list("xxyy"), "s1 (spectrum 2)")
    with pytest.raises(BandwiseError, match="several values at one position"):
        read(save(table.sample(frac=1, random_state=0).to_csv(index=False)))


@pytest.mark.parametrize("header", ["#X\t\t#Y\t\t#Wave\t\t#Intensity\n", ""])
@pytest.mark.parametrize("end", ["\n", "\t\n"])
def test_a_raman_map(save, header, end):
    places = [(0, -8.5), (10.5, -8.5), (0, 120), (10.5, 120)]
    lines = [
        f"{x}\t{y}\t{position}\t{value}\n"
        for (x, y), row in zip(places, VALUES, strict=True)
        for position, value in zip(AXIS[::-1], row[::-1], strict=True)
    ]
    check(read(save((header + "".join(lines)).replace("\n", end))))


def test_samples_with_their_own_positions_are_not_interleaved(save):
    table = LONG.assign(wavenumber=LONG["wavenumber"] + LONG.index // 40 * 0.001)
    np.testing.assert_allclose(read(save(table.to_csv(index=False))).values, VALUES, atol=1e-3)


def test_a_bad_cell_in_a_long_table_costs_one_spectrum(save):
    table = LONG.astype({"value": object})
    table.loc[45, "value"] = "oops"
    path = save(table.to_csv(index=False))
    with pytest.raises(BandwiseError, match="row 47, column C holds 'oops'"):
        read(path)
    check(read(path, exclude=["elm"]), VALUES[[0, 2, 3]])


def test_a_long_table_with_units_and_a_total(save):
    header, *rows = LONG.to_csv(index=False).splitlines()
    spectra = read(save("\n".join([header, ",cm-1,Absorbance", *rows, "Total,9000,80"])))
    check(spectra)
    assert (spectra.unit, spectra.kind, spectra.names[0]) == ("cm-1", "absorbance", "ash")


def test_a_name_that_is_misspelt_in_one_row_is_named(save):
    table = LONG.copy()
    table.loc[45, "sample"] = "elm."
    with pytest.raises(BandwiseError, match=r"row 47 is for 'elm\.'"):
        read(save(table.to_csv(index=False)))


def test_a_titled_axis_outranks_a_regular_signal(save):
    body = np.c_[VALUES[0], 500 + np.arange(40), 19500 + 20 * np.arange(40), AXIS]
    check(read(save([["processed", "dark", "white", "wl"], *body])), VALUES[:1])


def test_micrometres_in_another_title_do_not_scale_the_axis(save):
    above = [["name", *NAMES], ["grain (µm)", *"wxyz"]]
    check(read(save([*above, *rows_of(AXIS, VALUES.T)])))


def test_a_narrow_table_with_repeating_numbers_is_not_long(save):
    bands = AXIS[[3, 9, 20]]
    rows = [[100 + n // 3, n % 3, *VALUES[n % 4, :3] + n / 100] for n in range(45)]
    assert read(save([["plot", "rep", *bands], *rows])).values.shape == (45, 3)


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("\n[Header]\nTitle = {}\nXDataKind = 1/cm\n\n[Data]\n", NAMES),
        ("# {}\n", NAMES),
        ("Name\t{}\nWavenumber\tAbsorbance\n", NAMES),
        ("\n", None),
        ("", None),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_blocks_that_follow_one_another(save, above, names, step):
    text = ""
    for name, row in zip(NAMES, VALUES, strict=True):
        pairs = list(zip(AXIS, row, strict=True))[::step]
        text += above.format(name) + "".join(f"{x}\t{y}\n" for x, y in pairs)
    spectra = read(save(text))
    check(spectra)
    assert spectra.names.tolist() == (names or [f"spectrum {n}" for n in range(1, 5)])


def test_values_under_an_axis_on_a_comment_line(save):
    text = f"#r film\n#c {' '.join(map(str, AXIS))}\n" + "\n".join(map(str, VALUES.ravel()))
    check(read(save(text)))


@pytest.mark.parametrize("layout", ["rows", "columns"])
@pytest.mark.parametrize("named", [False, True])
def test_a_table_without_an_axis_needs_its_layout(save, layout, named):
    rows = rows_of(NAMES, VALUES) if named else VALUES
    path = save(rows if layout == "rows" else turned(rows))
    with pytest.raises(BandwiseError) as refusal:
        read(path)
    assert refusal.value.options[0].value == layout
    spectra = read(path, layout=layout)
    check(spectra, axis=np.arange(1, 41))
    assert (spectra.names.tolist() == NAMES) == named


def test_the_layout_settles_a_table_that_reads_both_ways(save):
    path = save([["", *AXIS], *rows_of([1100, 1102, 1104, 1106], VALUES)])
    check(read(path, layout="rows"))
    check(read(path, layout="columns"), VALUES.T, [1100, 1102, 1104, 1106])


@pytest.mark.parametrize("axis", [np.arange(40), AXIS, np.linspace(20, 40, 40) ** 2])
def test_an_axis_under_a_header_that_numbers_the_columns(save, axis):
    header = ["id", *(f"Var{n}" for n in range(2, 42))]
    spectra = read(save([header, ["shift", *axis], *rows_of(NAMES, VALUES)]))
    check(spectra, axis=axis)
    assert list(spectra.metadata) == ["id"]


@pytest.mark.parametrize("first", [9650, 9975, 650])
def test_a_header_that_was_sorted_as_text(save, first):
    axis = first + 25 * np.arange(40) - 625 * (first == 9650)
    order = np.argsort(axis.astype(str))
    check(read(save([["id", *axis[order]], *rows_of(NAMES, VALUES[:, order])])), axis=axis)


@pytest.mark.parametrize("prefix", ["x", "nm_"])
def test_underscores_for_decimal_points(save, prefix):
    header = [f"{prefix}{position:g}".replace(".", "_") for position in AXIS]
    check(read(save([["id", *header], *rows_of(NAMES, VALUES)])))


def test_numbered_replicates_are_no_axis(save):
    axis = np.arange(400, 440)
    header = ["", "x101_1", "x101_2", "x102_1", "x102_2"]
    check(read(save([header, *rows_of(axis, VALUES.T)])), axis=axis)


def test_a_header_that_is_mostly_not_understood_is_refused(save):
    header = [
        f"{position:g}".replace(".", "p") + "q7" * (at > 2) for at, position in enumerate(AXIS)
    ]
    with pytest.raises(BandwiseError, match="not understood"):
        read(save([["id", 400, 402, 404, *header[3:]], *rows_of(NAMES, VALUES)]))


def test_other_series_in_a_header_are_summed_up(save):
    header = [f"{signal}_{x}" for signal in ("wr_raw", "spectrum", "sample_raw") for x in AXIS]
    spectra = read(save([["id", *header], *rows_of(NAMES, np.c_[VALUES * 9, VALUES, VALUES * 7])]))
    check(spectra)
    assert list(spectra.metadata) == ["id"] and len(spectra.notes) == 2


SHIFT = 1e7 / 785 - 1e7 / AXIS
SIGNALS = {"Pixel": np.arange(40), "Wavelength": AXIS, "Wavenumber": 1e7 / AXIS, "Unused": 0 * AXIS}
SIGNALS |= {
    "Raman Shift": SHIFT,
    "Dark": VALUES[1],
    "whiteref": VALUES[2],
    "Raw data #1": VALUES[3],
}


@pytest.mark.parametrize(
    ("before", "result", "after"),
    [
        (["Pixel", "Wavelength", "Wavenumber", "Raman Shift"], "Processed", []),
        (["Pixel", "Wavelength", "Raman Shift", "Dark", "Raw data #1"], "Dark Subtracted #1", []),
        ([], "Processed", ["Raman Shift", "Wavelength", "Pixel"]),
        (["Wavelength", "Wavenumber"], "my oil", ["Pixel"]),
        (["Wavelength", "Raw data #1", "whiteref", "Dark"], "processed", []),
        (["Wavelength"], "Counts", ["Dark", "whiteref"]),
        (["Wavelength"], "my oil", ["Dark", "whiteref"]),
    ],
)
def test_axes_and_raw_signals_are_not_spectra(save, before, result, after):
    titles = [*before, result, *after]
    body = np.array([SIGNALS.get(title, VALUES[0]) for title in titles]).T
    spectra = read(save([["Laser", 785], [], titles, *body]))
    check(spectra, VALUES[:1], SHIFT if "Raman Shift" in titles else AXIS)


@pytest.mark.parametrize(
    "titles",
    [
        ["dark", "white", "milk", "ruby"],
        ["raw_1", "raw_2", "processed_1", "processed_2"],
        ["Sample 1", "Sample 2", "Reference 1", "Reference 2"],
        ["a", "b", "STD", "Max"],
    ],
)
def test_samples_that_are_named_like_signals_stay(save, titles):
    check(read(save([["nm", *titles], *rows_of(AXIS, VALUES.T)])))


def test_na_at_the_ends_narrows_one_spectrum_but_not_inside_it(save):
    cells = ["NA", "NaN", *VALUES[0, 2:-1], "#N/A"]
    check(read(save(turned([AXIS, cells]))), VALUES[:1, 2:-1], AXIS[2:-1])
    cells[9] = "NA"
    with pytest.raises(BandwiseError, match="row 10, column B holds 'NA'"):
        read(save(turned([AXIS, cells])))


@pytest.mark.parametrize("in_columns", [False, True])
@pytest.mark.parametrize(
    ("name", "function"),
    [("Mean", np.mean), ("STD", np.std), ("max", np.max), ("Median:", np.median), ("Sum", np.sum)],
)
def test_a_summary_is_told_by_its_values(save, name, function, in_columns):
    def spectra(last):
        rows = [["id", *AXIS], *rows_of([*NAMES, name], [*VALUES, last])]
        return read(save(turned(rows) if in_columns else rows))

    check(spectra(function(VALUES, axis=0).round(3)))
    assert spectra(VALUES[0] + 0.01).names[-1] == name


@pytest.mark.parametrize("order", [[0, 1, 4, 2, 3, 5], [4, 0, 1, 5, 2, 3], [0, 2, 1, 3, 4, 5]])
def test_class_means_wherever_they_stand(save, order):
    values = [*VALUES, VALUES[:2].mean(axis=0), VALUES[2:].mean(axis=0)]
    cells = zip([*NAMES, "Mean", "Average of y"], "xxyyxy", values, strict=True)
    rows = [[name, label, *row] for name, label, row in cells]
    spectra = read(save([["id", "class", *AXIS], *(rows[row] for row in order)]))
    assert sorted(spectra.names) == NAMES and "2 summaries" in spectra.notes[0]


def test_a_closing_mean_covers_every_block(save, monkeypatch):
    monkeypatch.setattr(in_rows, "BLOCK_ROWS", 3)
    values = np.r_[VALUES, VALUES * 1.1, VALUES * 1.3]
    rows = rows_of([*"abcdefghijkl", "Mean"], [*values, values.mean(axis=0)])
    check(read(save([["id", *AXIS], *rows])), values)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{},{},"),
        ("nm,Reflectance\n", '"{}","{}"'),
        ("Method:,Column 1\nWavelength (nm),Absorbance,Reference Signal\n", "{},{},1234"),
        ("wavenumber;oak;ash\n", "{0};{1};{1}1"),
    ],
)
def test_plain_columns_are_read_at_once_and_as_any_other_table(save, monkeypatch, header, line):
    rows = (line.format(900 + 4 * row, f"0.{row + 11}") for row in range(40))
    path = save(header + "\n".join(rows))
    with monkeypatch.context() as patched:
        patched.setattr("bandwise.io.tables.table.head_of", None)
        quick = read(path)
    monkeypatch.setattr("bandwise.io.tables.table.plain_columns", lambda grid: None)
    np.testing.assert_equal(vars(quick), vars(read(path)))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_many_spectra_in_columns_keep_their_numbers_as_names(save, ending):
    values = np.random.default_rng(0).random((30, 120))
    names = [f"{number:03}" for number in range(120)]
    table = pd.DataFrame(values, pd.Index(np.arange(1000, 1060, 2), name="nm"), names)
    spectra = read(save(table.to_csv(lineterminator=ending)))
    assert spectra.names.tolist() == names
    np.testing.assert_array_equal(spectra.values, values.T)
    table.iloc[3, 110] = np.nan
    with pytest.raises(BandwiseError, match=r"row 5, column DH \('110'\) is empty"):
        read(save(table.to_csv(lineterminator=ending)))


@pytest.mark.parametrize("cell", ["true", "null", "[1]", '"x"', "1e999"])
def test_what_only_json_would_accept_is_no_number(cell):
    np.testing.assert_array_equal(Notation().numbers(["1", cell, "2.5"]), [1, np.nan, 2.5])
