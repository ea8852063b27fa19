import os
import zipfile

import numpy as np
import pytest

from bandwise import BandwiseError, Spectra, limits, read
from bandwise.io import Unreadable, files_in, read_batches
from bandwise.io.tables import in_rows as rows_module
from bandwise.utils.codes import codes_of

AXIS = [400, 402, 404, 406]


def table(**columns):
    rows = zip(*columns.values(), strict=True)
    return [[*columns, *AXIS], *([*row, 0.1, 0.3 + i / 50, 0.5, 0.2] for i, row in enumerate(rows))]


def percent(absorbance):
    return 100 * 10**-absorbance


@pytest.fixture
def folder(tmp_path, save_spectrum):
    """Two classes of two samples, each measured twice."""
    names = [f"{c}/s{s}_{r}.csv" for c in ("oil", "wax") for s in (2, 10) for r in "ab"]
    for number, name in enumerate(names):
        save_spectrum(f"set/{name}", height=1 + number / 10)
    return tmp_path / "set"


def test_folders_are_classes_and_clutter_is_passed_over(folder, save):
    for name in ("Thumbs.db", ".DS_Store", "oil/._s2_a.csv", "oil/photo.jpg", "notes.txt"):
        save("Measured on Monday.", f"set/{name}")
    spectra = read(folder)
    assert spectra.names[:3].tolist() == ["oil/s2_a.csv", "oil/s2_b.csv", "oil/s10_a.csv"]
    assert spectra.labels.tolist() == ["oil"] * 4 + ["wax"] * 4
    assert "photo.jpg" in spectra.notes[0] and "notes.txt" in spectra.notes[1]
    assert {path.suffix for path in files_in(folder)} == {".csv", ".txt"}


def test_class_folders_may_be_given_one_by_one_or_lie_deeper(folder):
    expected = read(folder).labels.tolist()
    assert read([folder / "oil", folder / "wax", folder / "wax"]).labels.tolist() == expected
    assert read(folder.parent).labels.tolist() == expected


def test_earlier_results_and_label_sheets_are_not_spectra(folder, save):
    save(
        [["name", "probability"], *([f"s{100 + i}.csv", 0.9] for i in range(30))], "set/results.csv"
    )
    save("", "set/README.txt")
    assert len(read(folder)) == 8


def test_a_text_file_among_text_spectra_is_no_note(save, save_spectrum):
    save_spectrum("a.txt")
    with pytest.raises(BandwiseError, match=r"b\.txt: no spectra"):
        read(save("TITLE\tcut short", "b.txt").parent)


@pytest.mark.parametrize("content", ["", "not a spectrum", "400,0.1\n402,x\n404,0.3\n406,0.2\n"])
def test_a_broken_spectrum_file_is_never_skipped(folder, save, content):
    save(content, "set/oil/broken.csv")
    with pytest.raises(BandwiseError, match=r"oil/broken\.csv"):
        read(folder)
    assert len(read(folder, exclude=["broken"])) == 8


@pytest.mark.parametrize("pattern", ["{sample}_*", "{sample}_?.csv", r"(.*)_[ab]", "^[^_]+"])
def test_groups_from_a_pattern_keep_folders_apart(folder, pattern):
    groups = read(folder, group=pattern).groups
    assert groups.tolist() == np.repeat(["oil/s2", "oil/s10", "wax/s2", "wax/s10"], 2).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "{sample}-*"}, r"oil/s2_a\.csv: does not match"),
        ({"group": "(s"}, "neither a column nor a pattern"),
        ({"group": "sample"}, "no column 'sample'.*group=.*pattern"),
        ({"group": "folder"}, "holds the labels"),
        ({"label": "type"}, "no column 'type'.*label="),
        ({"exclude": ["oil", "typo"]}, "is called 'typo'"),
        ({"kind": "absorption"}, "not a kind"),
        ({"labels": "nowhere.csv"}, r"nowhere\.csv: cannot be opened"),
    ],
)
def test_wrong_options_are_explained(folder, options, message):
    with pytest.raises(BandwiseError, match=message):
        read(folder, **options)


def test_what_is_no_path_is_explained(tmp_path):
    for data, message in ((tmp_path / "x", "does not exist"), (tmp_path, "no spectrum files")):
        with pytest.raises(BandwiseError, match=message):
            read(data)
    for data in (np.ones((2, 3)), [], None, ""):
        with pytest.raises(BandwiseError, match="Give the path"):
            read(data)


@pytest.mark.parametrize(
    ("name", "left"), [("wax", 4), ("oil\\s2_a.csv", 7), ("S2_A", 6), ("wax/s10", 6)]
)
def test_excluding_a_class_file_or_group(folder, name, left):
    assert len(read(folder, group="{sample}_*", exclude=[name])) == left


@pytest.mark.parametrize(
    "sheet",
    [
        "File,Type\n1.csv,oil\n002.csv,wax\nc.csv,oil\ngone.csv,wax\n",
        "gone.csv;wax\n1.CSV;oil\n2;wax\nc;oil\n",
        "Samples of May\n\n\ttype\tfile name\n0\toil\tC:\\lab\\1.csv\n"
        "1\twax\t./002.csv\n2\toil\tc.csv\n3\twax\tgone.csv\n",
    ],
)
def test_a_label_sheet_names_what_has_no_partner(save, save_spectrum, sheet):
    for name in ("1", "002", "c", "d"):
        folder = save_spectrum(f"set/{name}.csv").parent
    spectra = read(folder, labels=save(sheet, "set/sheet.csv"))
    assert spectra.labels.tolist() == ["oil", "wax", "oil", ""]
    assert "no row for 'd.csv'" in spectra.notes[0] and "'gone.csv'" in spectra.notes[1]


def test_a_label_sheet_tells_folders_apart_and_supplies_groups(folder, save):
    sheet = save("file,grade,lot\noil/s2_a.csv,A,1\nwax/s2_a.csv,B,1\nwax/s2_b.csv,B,2\n")
    spectra = read(folder, labels=sheet, label="grade", group="lot")
    assert spectra.labels.tolist() == ["A", "", "", "", "B", "B", "", ""]
    assert spectra.groups.tolist() == ["1", "", "", "", "1", "2", "", ""]
    with pytest.raises(BandwiseError, match="lists 's2_a' twice, with 'A' and 'B'"):
        read(folder, labels=save("s2_a,A\ns2_a,B\n"))


def test_a_label_sheet_for_the_rows_of_a_table(save):
    spectra = read(save(table(id=["x1", "x2"])), labels=save("id,class\nx2,b\nx1,a\n", "y.csv"))
    assert spectra.labels.tolist() == ["a", "b"]


def test_labels_are_guessed_only_from_one_plausible_column(save):
    ids, kinds, water = ["s1", "s1", "s2", "s2"], list("aabb"), [1.5, 1.5, 2.5, 2.5]
    spectra = read(save(table(sample=ids, type=kinds, water=water)))
    assert (spectra.labels.tolist(), spectra.names.tolist()) == (
        kinds,
        [f"{name} (row {row})" for row, name in enumerate(ids, start=2)],
    )
    assert "column 'type'" in spectra.notes[0]
    undecided = read(save(table(type=kinds, year=[2023, 2024] * 2)))
    assert undecided.labels is None and list(undecided.metadata) == ["type", "year"]


def test_ids_that_join_strangers_are_not_names(save):
    path = save(table(Type=list("aabb"), **{"Sample no:": [1, 2, 1, 2]}))
    spectra = read(path, label="type", group=["TYPE", "sample no"])
    assert spectra.names.tolist() == ["row 2", "row 3", "row 4", "row 5"]
    assert spectra.groups.tolist() == ["a/1", "a/2", "b/1", "b/2"]


def test_one_table_per_class(save):
    spectra = read([save(table(id=[1, 2]), f"{name}.csv") for name in ("oil", "wax")])
    assert spectra.labels.tolist() == ["oil", "oil", "wax", "wax"]
    assert spectra.names[[0, 2]].tolist() == ["oil.csv: row 2", "wax.csv: row 2"]


def test_files_of_any_unit_kind_and_spacing_come_together(save_spectrum):
    plain = save_spectrum("a.csv", header="cm-1,Absorbance")
    save_spectrum("b.csv", axis=np.arange(1200.0, 900, -0.5), header="cm-1,%T", convert=percent)
    save_spectrum("c.csv", axis=np.arange(9000.0, 9950, 3), header="nm,Absorbance")
    save_spectrum("d.csv", convert=percent)
    save_spectrum("e.csv")
    save_spectrum("background.csv", header="cm-1,Single beam")
    spectra = read(plain.parent)
    assert (spectra.unit, spectra.kind, len(spectra)) == ("cm-1", "absorbance", 5)
    assert spectra.axis.tolist() == list(range(1006, 1100, 2))
    np.testing.assert_allclose(spectra.values, read(plain).values[[0] * 5, 3:], atol=1e-4)
    assert "background.csv" in spectra.notes[0]


def test_a_much_coarser_axis_is_not_stretched(save_spectrum):
    paths = [save_spectrum(f"{name}.csv") for name in "ab"]
    coarse = np.arange(1000.0, 1099, 14)
    assert read([*paths, save_spectrum("c.csv", axis=coarse)]).axis.tolist() == coarse.tolist()


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (
            {},
            {"axis": np.arange(2000.0, 2100)},
            r"b\.csv: covers 2000 to 2099 and a\.csv covers 1000",
        ),
        ({}, {"convert": percent}, r"b\.csv: looks like percentages.*kind="),
        ({"header": "x,Absorbance"}, {"convert": percent}, r"b\.csv: does not say.*kind="),
        (
            {"header": "x,Absorbance"},
            {"convert": lambda a: 10**-a},
            r"b\.csv: does not say.*kind=",
        ),
    ],
)
def test_files_that_do_not_go_together(save_spectrum, first, second, message):
    with pytest.raises(BandwiseError, match=message):
        read([save_spectrum("a.csv", **first), save_spectrum("b.csv", **second)])


def test_percent_or_fraction_is_decided_per_file(save_spectrum):
    paths = [
        save_spectrum("a.csv", convert=percent),
        save_spectrum("b.csv", convert=lambda a: 10**-a),
    ]
    np.testing.assert_allclose(*read(paths, kind="transmittance").values)


def test_batches_keep_order_and_a_fault_costs_only_itself(save, save_spectrum, monkeypatch):
    monkeypatch.setattr(rows_module, "BLOCK_ROWS", 4)
    for name in "abd":
        folder = save_spectrum(f"{name}.csv").parent
    save("", "c.csv")
    save_spectrum("e.csv", axis=np.arange(500.0, 600))
    rows = table(name=[f"s{i}" for i in range(7)])
    rows[2][2] = "x"
    save(rows, "f.csv")
    items = list(read_batches(folder))
    assert [x.names.tolist() if isinstance(x, Spectra) else x.name for x in items] == [
        ["a.csv", "b.csv"],
        "c.csv",
        ["d.csv"],
        ["e.csv"],
        ["f.csv: s0"],
        "f.csv: s1",
        ["f.csv: s2", "f.csv: s3"],
        ["f.csv: s4", "f.csv: s5", "f.csv: s6"],
    ]
    assert isinstance(items[5], Unreadable) and "row 3, column C" in items[5].reason


def test_batches_open_files_only_when_they_are_reached(save_spectrum):
    paths = [save_spectrum(f"{n}.csv", axis=np.arange(n, n + 50.0)) for n in (400, 500, 600)]
    batches = read_batches(paths)
    next(batches)
    paths[2].unlink()
    assert [type(item) for item in batches] == [Spectra, Unreadable]


def names_in(batches):
    return [
        name
        for item in batches
        for name in (item.names.tolist() if isinstance(item, Spectra) else [f"!{item.name}"])
    ]


def labels_in(batches):
    return [label for item in batches for label in item.labels.tolist()]


def test_every_file_yields_something(save, save_spectrum):
    folder = save_spectrum("a.csv").parent
    for name, content in {"b.jpg": "x", "c.txt": "", "notes.txt": "Monday", ".hidden": ""}.items():
        save(content, name)
    assert names_in(read_batches(folder)) == ["a.csv", "!b.jpg", "!c.txt", "!notes.txt"]
    (folder / "a.csv").unlink()
    assert names_in(read_batches(folder)) == ["!b.jpg", "!c.txt", "!notes.txt"]


@pytest.mark.parametrize("last", [["c"], ["c", "", "", "", ""], ["c", "failed"]])
def test_a_last_row_without_values_is_listed_but_not_trained_on(save, last):
    path = save([*table(name=["a", "b"]), last, [], ["Checked by JB"]])
    assert names_in(read_batches(path)) == ["a", "b", "!c"]
    spectra = read(path)
    assert spectra.names.tolist() == ["a", "b"] and "row 4: c" in spectra.notes[-1]


def test_a_name_that_misses_a_pattern_stops_nothing_else(save_spectrum):
    paths = [save_spectrum(f"{name}.csv") for name in ("oak_1", "blank", "ash_2")]
    (batch,) = read_batches(paths, group="{sample}_*", label="{label}_*")
    assert batch.groups.tolist() == batch.labels.tolist() == ["oak", "", "ash"]
    assert "'blank.csv'" in batch.notes[0]


def test_a_table_without_the_group_column_stops_nothing_else(save):
    paths = [save(table(id=["x", "y"]), "a.csv"), save(table(id=["z"], lot=[1]), "b.csv")]
    items = list(read_batches(paths, group="lot"))
    assert names_in(items) == ["!a.csv: row 2", "!a.csv: row 3", "b.csv: z"]
    assert items[0].reason.startswith("a.csv: has no column 'lot'")


def test_each_batch_has_its_labels(folder, save, save_spectrum):
    save_spectrum("set/wax/z.csv", axis=np.arange(500.0, 600))
    assert labels_in(read_batches(folder)) == ["oil"] * 4 + ["wax"] * 5
    rows = [[f"{c}/s{s}_a.csv", c.upper(), s + 0.5] for c in ("oil", "wax") for s in (2, 10)]
    sheet = save([["file", "grade", "water"], *rows])
    assert labels_in(read_batches(folder, labels=sheet)) == [*["OIL", ""] * 2, *["WAX", ""] * 2, ""]


@pytest.mark.parametrize(
    "options",
    [
        {"label": "{label}_*", "group": "*_{sample}_*"},
        {"label": "{label}_*", "group": "{sample}_?"},
        {"label": "{label}_*", "group": "{label}_{sample}_*"},
        {"label": "{label}_{sample}_*"},
        {"label": "^([a-z]+)", "group": r"_(\d)_"},
    ],
)
def test_classes_and_samples_from_file_names(save_spectrum, options):
    names = [f"{c}_{s}_{r}.csv" for c in ("ash", "oak") for s in (1, 2) for r in "ab"]
    spectra = read([save_spectrum(name) for name in names], **options)
    assert spectra.labels.tolist() == ["ash"] * 4 + ["oak"] * 4
    assert codes_of(spectra.groups).tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_sheet_among_the_files_is_offered(save, save_spectrum):
    for name in ("010", "020", "030"):
        folder = save_spectrum(f"{name}.txt").parent
    sheet = save("filename,type\n010,PP\n020,PP\n030,PE\n", "types.csv")
    assert "'types.csv', which lists the files" in read(folder).notes[0]
    assert read(folder, labels=sheet).labels.tolist() == ["PP", "PP", "PE"]


def zipped(folder):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*"), reverse=True):
            archive.write(path, path.relative_to(folder))
        archive.writestr("__MACOSX/oil/._s2_a.csv", "x")
    return folder.with_suffix(".zip")


def test_a_zip_reads_as_its_folder(folder, monkeypatch):
    packed, unpacked = read(zipped(folder)), read(folder)
    for name in ("values", "names", "labels"):
        np.testing.assert_array_equal(getattr(packed, name), getattr(unpacked, name))
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    with pytest.raises(BandwiseError, match=r"set\.zip: takes .* unpacked"):
        read(zipped(folder))


def test_a_damaged_member_of_a_zip_costs_only_itself(folder, save):
    raw = bytearray(zipped(folder).read_bytes())
    raw[100:110] = bytes(10)
    names = names_in(read_batches(save(bytes(raw), "set.zip")))
    assert len(names) == 8 and sum(name.startswith("!") for name in names) == 1


def test_a_file_name_that_is_not_utf8_is_spelled_out(save_spectrum):
    try:
        path = save_spectrum(os.fsdecode(b"caf\xe9.csv"))
    except (OSError, UnicodeError):
        pytest.skip("this file system has no such names")
    spectra = read(path)
    assert spectra.names.tolist() == ["caf\\xe9.csv"] and spectra.source.encode()


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("a", ["b"]),
        ("row 4", ["a (row 2)", "b"]),
        ("a (row 2)", ["b", "a (row 4)"]),
    ],
)
def test_replicates_that_share_a_name_can_be_told_apart(save, name, left):
    assert read(save(table(name=list("aba"))), exclude=[name]).names.tolist() == left


def test_names_are_distinct_across_the_blocks_of_a_table(save, monkeypatch):
    monkeypatch.setattr(rows_module, "BLOCK_ROWS", 4)
    assert len(set(names_in(read_batches(save(table(name=list("abcd") * 3)))))) == 12


def test_a_file_without_a_unit_is_not_joined_to_another_range(save_spectrum):
    middle = save_spectrum("a.csv", axis=np.arange(600.0, 4000, 20), header="cm-1,Absorbance")
    near = save_spectrum("b.csv", axis=np.arange(1100.0, 2500, 20))
    with pytest.raises(BandwiseError, match=r"b\.csv: does not state its unit.*unit="):
        read([middle, near])
    assert len(read([middle, near], unit="cm-1")) == 2


def test_one_row_in_percent_leaves_the_others_alone(save):
    fractions = np.array([[0.7, 0.5, 0.3, 0.8]] * 4)
    for factors in ([1, 1, 1, 100], [100, 100, 100, 100]):
        rows = fractions * np.c_[factors]
        path = save([["name", *AXIS], *([f"s{n}", *row] for n, row in enumerate(rows))])
        np.testing.assert_allclose(read(path, kind="transmittance").values, fractions)


def test_a_dark_sample_among_percentages_is_a_percentage():
    spectra = Spectra([[70, 50], [1.7, 1.5], [1.6, 1.9]], kind="reflectance")
    np.testing.assert_allclose(spectra.values[1], [0.017, 0.015])


@pytest.mark.parametrize(
    ("excluded", "kept"),
    [("row 4", ["row 18", "row 26"]), ("row 3", ["row 4", "row 26"])],
)
def test_a_name_to_exclude_comes_before_a_place_in_the_file(tmp_path, excluded, kept):
    values = np.random.default_rng(0).random((3, 30))
    spectra = Spectra(values, np.arange(1000, 1030), names=["row 4", "row 18", "row 26"])
    spectra.to_frame().to_csv(tmp_path / "cut.csv", index=False)

    assert read(tmp_path / "cut.csv", exclude=[excluded]).names.tolist() == kept
