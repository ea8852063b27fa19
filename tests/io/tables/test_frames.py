import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandwise import BandwiseError, Spectra, read
from bandwise.io import Unreadable, files_in, read_batches
from bandwise.io.reading import read_rows
from bandwise.io.tables import frames

AXIS = np.arange(1100, 1160, 2)
NAMES = [f"s{number}" for number in range(8)]
LABELS = ["ash", "oak"] * 4
VALUES = np.exp(-(((AXIS - 1130) / 9) ** 2)) + np.random.default_rng(0).random((8, 30)) / 50
BARE = pd.DataFrame(VALUES, columns=AXIS)
WIDE = pd.concat([pd.DataFrame({"sample": NAMES, "variety": LABELS}), BARE], axis=1)
INDEXED = WIDE.set_index(["sample", "variety"])
LONG = WIDE.melt(["sample", "variety"], var_name="wavelength (nm)", value_name="absorbance")


def assert_same(found, expected):
    for name in ("values", "axis", "unit", "kind", "names", "labels", "groups"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name), name)
    np.testing.assert_equal(found.metadata, expected.metadata)


def with_cell(frame, row, column, cell):
    changed = frame.astype({column: object}) if isinstance(cell, str) else frame.copy()
    changed.loc[row, column] = cell
    return changed


TABLES = {
    "numbers as titles": WIDE,
    "text as titles": WIDE.rename(columns=str),
    "titles with a unit": WIDE.rename(columns={at: f"{at} nm" for at in AXIS}),
    "titles from R": WIDE.rename(columns={at: f"X{at}" for at in AXIS}),
    "descending, labels last": WIDE.iloc[:, ::-1],
    "labels amid the points": WIDE[["sample", *AXIS[:9], "variety", *AXIS[9:]]],
    "named index": WIDE.set_index("sample"),
    "untitled index": WIDE.set_index("sample").rename_axis(None),
    "two index levels": INDEXED,
    "nullable": WIDE.convert_dtypes(),
    "categorical": WIDE.astype({"variety": "category", "sample": "category"}),
    "sparse": WIDE.astype(dict.fromkeys(AXIS, pd.SparseDtype(float))),
    "objects": WIDE.astype(object),
    "all text": WIDE.map(str),
    "decimal commas": WIDE.map(lambda cell: str(cell).replace(".", ",")),
    "dates": WIDE.assign(date=pd.date_range("2024-01-01", periods=8)),
    "times": WIDE.assign(date=pd.date_range("2024-01-01", periods=8, freq="h", tz="UTC")),
    "other facts": WIDE.assign(dry=[True] * 8, mass=np.float32(0.1), lot=2**60 + np.arange(8)),
    "a title twice": pd.concat([WIDE, WIDE[["sample"]]], axis=1),
    "a row of means": pd.concat([WIDE, BARE.mean().to_frame().T.assign(sample="mean")]),
    "in columns": WIDE.set_index("sample").T.rename_axis("wavelength"),
    "in columns, two levels": INDEXED.T,
    "in columns, axis in a column": INDEXED.droplevel(1).T.reset_index(names="wavelength"),
    "long": LONG,
    "long, with an index": LONG.set_index(["sample", "wavelength (nm)"]),
    "long, categorical": LONG.astype({"sample": "category", "wavelength (nm)": "category"}),
}


def saved(frame, folder):
    """Under the name that a frame has in messages."""
    counts_rows = frame.index.name is None and frame.index.dtype.kind == "i"
    frame.to_csv(folder / "DataFrame", index=not counts_rows or frame.index.min() > 100)
    return folder / "DataFrame"


@pytest.mark.parametrize("form", TABLES)
def test_a_frame_reads_as_its_table_and_stays_as_it_was(tmp_path, form):
    frame = TABLES[form]
    before = frame.copy(deep=True)
    spectra, expected = read(frame), read(saved(frame, tmp_path))
    assert_same(spectra, expected)
    assert spectra.notes == expected.notes
    np.testing.assert_array_equal(spectra.values, VALUES)
    assert spectra.names.tolist() == NAMES
    assert form.endswith("in a column") or spectra.labels.tolist() == LABELS
    spectra.values[:] = 0
    pd.testing.assert_frame_equal(frame, before)


def test_arrow_columns():
    pytest.importorskip("pyarrow")
    for frame in (WIDE, LONG.infer_objects(), TABLES["times"]):
        assert_same(read(frame.convert_dtypes(dtype_backend="pyarrow")), read(frame))


@pytest.mark.parametrize(
    "options",
    [
        {"label": "variety", "group": "sample"},
        {"label": "{label}?", "exclude": ["s3"]},
        {"kind": "reflectance", "unit": "nm", "layout": "rows"},
    ],
)
def test_options_are_those_of_a_table(tmp_path, options):
    assert_same(read(WIDE, **options), read(saved(WIDE, tmp_path), **options))


@pytest.mark.parametrize(
    "frame",
    [
        *(with_cell(WIDE, 2, 1104, cell) for cell in (np.nan, np.inf, "high")),
        with_cell(WIDE.convert_dtypes(), 2, 1104, pd.NA),
        with_cell(INDEXED.droplevel(1).T, 1104, "s2", np.nan),
        with_cell(LONG, 20, "absorbance", np.nan),
        WIDE[["sample", "variety"]],
        WIDE.head(0),
    ],
)
def test_errors_are_those_of_a_table(tmp_path, frame):
    with pytest.raises(BandwiseError) as expected:
        read(saved(frame, tmp_path))
    with pytest.raises(BandwiseError) as found:
        read(frame)
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize("index", [range(1100, 1108), range(200, 216, 2), [5, 300, 5, *range(5)]])
@pytest.mark.parametrize("frame", [BARE, WIDE])
def test_row_numbers_left_by_a_filter_are_no_axis_and_no_names(frame, index):
    assert_same(read(frame.set_axis(index)), read(frame))


@pytest.mark.parametrize("titles", [NAMES, range(8)])
def test_an_untitled_index_of_whole_numbers_can_be_the_axis(titles):
    spectra = read(pd.DataFrame(VALUES.T, AXIS, titles))
    np.testing.assert_array_equal(spectra.values, VALUES)
    np.testing.assert_array_equal(spectra.axis, AXIS)


def test_columns_after_the_axis_keep_the_title_of_their_upper_level():
    frame = pd.concat({"absorbance": BARE}, axis=1).assign(variety=LABELS)
    assert read(frame, label="variety").labels.tolist() == LABELS


def test_the_title_of_the_axis_gives_the_unit():
    pivoted = LONG.pivot(index=["sample", "variety"], columns="wavelength (nm)")
    for frame in (pivoted, pivoted["absorbance"], pivoted["absorbance"].T):
        spectra = read(frame)
        assert (spectra.unit, spectra.labels.tolist()) == ("nm", LABELS)
        np.testing.assert_array_equal(spectra.values, VALUES)


def test_a_series_is_a_spectrum_a_row_or_a_long_table():
    lone = read(pd.Series(VALUES[0], AXIS, name="leaf"))
    row = read(WIDE.iloc[0], label="variety")
    assert [*lone.names, *row.names, *row.labels] == ["leaf", "s0", "ash"]
    for spectra in (lone, row, read(BARE.iloc[0]), read(pd.Series(VALUES[0]))):
        np.testing.assert_array_equal(spectra.values, VALUES[:1])
    assert_same(read(INDEXED.rename_axis(columns="nm").stack()), read(WIDE, unit="nm"))


def test_several_frames_and_a_frame_of_labels():
    unlabelled = WIDE.drop(columns="variety")
    for labels in (WIDE[["sample", "variety"]][::-1], pd.Series(LABELS, NAMES)):
        spectra = read([unlabelled[:4], unlabelled[4:]], labels=labels)
        assert spectra.labels.tolist() == LABELS
    assert spectra.names[4] == "DataFrame 2: s4"
    assert files_in(WIDE) == []


@pytest.mark.parametrize("reading", [read_rows, read_batches])
def test_a_row_with_a_gap_does_not_stop_the_others(reading):
    before, fault, after = reading(with_cell(WIDE, 2, 1104, np.nan))
    assert (len(before), len(after)) == (2, 5)
    assert isinstance(fault, Unreadable)
    assert fault.name == "s2"


@pytest.mark.parametrize("form", ["rows", "columns", "long"])
def test_the_values_of_a_large_frame_do_not_become_text(monkeypatch, form):
    values = np.random.default_rng(0).random((900, 500))
    frame = pd.DataFrame(values, [f"s{row}" for row in range(900)], np.arange(1000.0, 1500))
    frame = frame.rename_axis(index="sample", columns="wavenumber")
    frame = {"rows": frame, "columns": frame.T, "long": frame.stack()}[form]
    written = []
    monkeypatch.setattr(frames, "cell_text", lambda cell: written.append(0) or str(cell))
    np.testing.assert_array_equal(read(frame).values, values)
    assert len(written) < values.size / 10


WORDS = st.sampled_from(
    ["name", "label", "group", "unit", "kind", "name (source)", "total", "", " a ", "'=1", "007"]
) | st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=5)


@st.composite
def any_spectra(draw):
    n_rows = draw(st.integers(1, 5))
    numbers = st.floats(-1e6, 1e6)
    axis = draw(st.lists(numbers, min_size=1, max_size=6, unique=True))
    row = st.lists(numbers, min_size=len(axis), max_size=len(axis))
    column = st.lists(WORDS, min_size=n_rows, max_size=n_rows)
    kind = draw(st.sampled_from([None, "absorbance", "transmittance", "intensity"]))
    values = np.array(draw(st.lists(row, min_size=n_rows, max_size=n_rows)))
    return Spectra(
        np.abs(values) / 1e4 if kind == "transmittance" else values,
        axis,
        draw(st.sampled_from([None, "nm", "cm-1"])),
        kind,
        *(draw(st.none() | column) for _ in range(3)),
        metadata=draw(st.dictionaries(WORDS, column, max_size=3)),
    )


@settings(max_examples=150, deadline=None, derandomize=True)
@given(any_spectra())
def test_the_frame_of_spectra_reads_as_the_same_spectra(spectra):
    assert_same(read(spectra.to_frame()), spectra)


def test_the_frame_of_spectra_can_be_edited_and_saved(tmp_path):
    spectra = read(WIDE, group="sample", unit="nm", kind="absorbance")
    frame = spectra.to_frame()
    assert_same(read(frame[frame["label"] == "oak"]), spectra[1::2])
    assert read(frame.assign(site=LABELS[::-1]), label="site").labels.tolist() == LABELS[::-1]
    with pytest.raises(BandwiseError, match=r"row 4, column I \('1104'\) is empty"):
        read(with_cell(frame, 2, 1104.0, np.nan))
    assert_same(read(saved(frame, tmp_path)).replace(metadata=spectra.metadata), spectra)
    frame.iloc[0, -1] = 5.0
    np.testing.assert_array_equal(spectra.values, VALUES)
