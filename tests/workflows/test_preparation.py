import numpy as np
import pytest

from bandwise import BandwiseError, Spectra, read
from bandwise.workflows.preparation import prepare, tidy_labels


def labelled(labels, scale=1, **known):
    values = scale * np.random.default_rng(0).uniform(0.3, 1, (len(labels), 40))
    return Spectra(values, labels=labels, **known)


def test_two_classes_of_three_samples_are_enough():
    prepared = prepare(labelled(list("aaabbb")))
    assert len(set(prepared.groups)) == 6
    assert "Every spectrum was taken as an independent sample" in prepared.notes[0]


def test_spellings_are_one_class_and_other_labels_stay_as_typed():
    typed = ["Olive", "olive ", "OLIVE", "Olive", *["1", "01", "NA", "None"] * 2]
    prepared = prepare(labelled(typed))
    assert prepared.labels.tolist() == ["Olive"] * 4 + typed[4:]
    assert prepared.notes[0] == "Treated 'Olive', 'olive ', 'OLIVE' as one class, 'Olive'."
    assert tidy_labels(labelled(["olive", "Corn"]), known=["Olive"]).labels.tolist() == [
        "Olive",
        "Corn",
    ]


def test_blank_labels_and_lone_samples_are_left_out_and_named():
    prepared = prepare(labelled(["a", "a", None, " ", "b", "b", "c", "c"], groups=list("12345677")))
    assert prepared.labels.tolist() == list("aabb")
    assert "'row 3', 'row 4'" in prepared.notes[0] and "one sample: 'c'" in prepared.notes[1]


def test_merging_classes():
    assert prepare(labelled(list("abcc")), merge={"x": ["A", "b"]}).labels.tolist() == list("xxcc")
    with pytest.raises(BandwiseError, match="no class 'z' to merge"):
        prepare(labelled(list("abcc")), merge={"x": ["a", "z"]})


def test_ratios_become_absorbance_with_a_floor():
    spectra = labelled(list("aabb"), kind="transmittance")
    spectra.values[0, :2] = 0, -0.1
    prepared = prepare(spectra)
    np.testing.assert_allclose(prepared.values[1:], -np.log10(spectra.values[1:]))
    assert (prepared.kind, prepared.values[0, :2].tolist()) == ("absorbance", [6, 6])
    assert "2 values at or below zero" in prepared.notes[1]


@pytest.mark.parametrize(
    ("spectra", "message"),
    [
        (np.ones((4, 4)), "Spectra are needed"),
        (Spectra(np.eye(4)), "one folder per class"),
        (Spectra(np.eye(4), metadata={"x": list("aabb"), "y": list("abab")}), "label=.*'x', 'y'"),
        (labelled(["", "", ""]), "every label is blank"),
        (labelled(list("aaaa")), "only one class, 'a'"),
        (labelled(list("aabb"), groups=list("1233")), "only one sample of 'b'"),
        (labelled(list("aabb"), scale=np.c_[[1, 0, 1, 1]]), "1 spectrum is flat.*'row 2'"),
        (labelled(list("aabb"), scale=100), "percentages.*kind="),
    ],
)
def test_what_cannot_be_modelled_is_explained(spectra, message):
    with pytest.raises(BandwiseError, match=message):
        prepare(spectra)


def test_counts_and_declared_intensities_are_used_as_they_are():
    for spectra in (labelled(list("aabb"), 10_000), labelled(list("aabb"), 100, kind="intensity")):
        assert prepare(spectra).values is spectra.values


@pytest.mark.parametrize(
    ("name", "options", "sizes"),
    [
        ("chickpea.csv", {}, (950, 19, 950)),
        ("olive_oils.csv", {"label": "Provenance"}, (120, 4, 60)),
        ("olive_oils.csv", {"label": "Provenance", "group": "none"}, (120, 4, 120)),
        ("fresh_meats.csv", {"label": "meat", "group": "meat,supplier,sample"}, (120, 3, 60)),
        (
            "fibres.csv",
            {"label": "Type", "group": "Sample_ID", "kind": "transmittance"},
            (160, 10, 137),
        ),
    ],
)
def test_published_tables(shared, name, options, sizes):
    prepared = prepare(read(shared / "data" / "tables" / name, **options))
    assert (len(prepared), len(set(prepared.labels)), len(set(prepared.groups))) == sizes


def test_published_tables_that_leave_a_doubt(shared):
    tables = shared / "data" / "tables"
    with pytest.raises(BandwiseError, match=r"column 'sample'.*group="):
        prepare(read(tables / "fresh_meats.csv", label="meat"))
    with pytest.raises(BandwiseError, match="kind="):
        prepare(read(tables / "fibres.csv", label="Type"))
    paper = prepare(read(tables / "paper.xlsx", sheet="CL_Country", label="Sample"))
    assert 24 <= len(set(paper.groups)) <= 28  # ten spectra of each of 26 products
    assert "how alike" in paper.notes[-1]
