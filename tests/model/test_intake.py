from dataclasses import replace

import numpy as np
import pytest

import bandwise as bw
from bandwise import BandwiseError, Spectra
from bandwise.model.intake import Intake

AXIS = np.arange(1000.0, 2001, 2)


def band(axis):
    return np.outer([0.8, 1, 1.2], 0.05 + 0.6 * np.exp(-(((axis - 1500) / 90) ** 2)))


def measured(axis=AXIS, unit="cm-1", kind="absorbance", convert=lambda values: values):
    return Spectra(convert(band(1e7 / axis if unit == "nm" else axis)), axis, unit, kind)


def fraction(absorbance):
    return 10**-absorbance


def percent(absorbance):
    return 100 * 10**-absorbance


DECLARED, UNDECLARED = Intake.of(measured()), Intake.of(measured(unit=None, kind=None))


@pytest.mark.parametrize("intake", [DECLARED, UNDECLARED])
@pytest.mark.parametrize(
    "spectra",
    [
        measured(unit=None, kind=None),
        measured(kind="transmittance", convert=percent),
        measured(kind="reflectance", convert=fraction),
        measured(np.arange(2500, 800, -0.482)),
        measured(np.arange(1000.0, 2005, 4)),
        measured(AXIS + 0.02),
    ],
)
def test_a_sample_is_the_same_however_it_was_saved(intake, spectra):
    admitted = intake.admit(spectra)
    assert (admitted.unit, admitted.kind) == (intake.unit, intake.kind)
    np.testing.assert_array_equal(admitted.axis, AXIS)
    np.testing.assert_allclose(admitted.values, band(AXIS), atol=5e-4)


def test_nanometres_are_converted():
    admitted = DECLARED.admit(measured(np.arange(4900.0, 10100, 5), "nm"))
    np.testing.assert_allclose(admitted.values, band(AXIS), atol=5e-4)


def test_spectra_on_the_models_axis_are_not_copied():
    spectra = measured()
    assert DECLARED.admit(spectra).values is spectra.values


@pytest.mark.parametrize("points", [np.array([3, 100, 250, 251, 480]), np.r_[10:50, 300:350]])
def test_a_model_of_bands_or_ranges_needs_only_those(points):
    intake = Intake.of(measured(), points)
    for axis in (AXIS, AXIS[points], AXIS[points] + 0.04):
        np.testing.assert_allclose(
            intake.admit(measured(axis)).values, band(AXIS[points]), atol=1e-3
        )
    with pytest.raises(BandwiseError, match="gap"):
        intake.admit(measured(AXIS[points[[0, 1, -1]]]))


@pytest.mark.parametrize(
    ("intake", "spectra", "message"),
    [
        (
            DECLARED,
            measured(AXIS[1:]),
            "covers 1002 to 2000 cm-1, and the model needs 1000 to 2000",
        ),
        (DECLARED, measured(np.r_[AXIS[:100], AXIS[120:]]), "no points from 1198 to 1240"),
        (DECLARED, measured(AXIS[::10]), "too few points"),
        (DECLARED, measured(1e7 / AXIS, unit=None), 'unit="nm"'),
        (UNDECLARED, measured(1e7 / AXIS, unit="nm"), "train the model again with its own unit="),
        (DECLARED, measured(kind=None, convert=percent), 'kind="transmittance"'),
        (DECLARED, measured(kind=None, convert=fraction), 'kind="transmittance"'),
        (DECLARED, measured(kind="intensity"), "holds intensity"),
        (Intake.of(measured(kind=None, convert=fraction)), measured(), "Train again with kind="),
    ],
)
def test_a_file_that_cannot_meet_the_model_is_refused(intake, spectra, message):
    with pytest.raises(BandwiseError, match=message):
        intake.admit(spectra)


def test_a_model_of_undeclared_fractions_takes_declared_ones_as_they_are():
    intake = Intake.of(measured(kind=None, convert=fraction))
    admitted = intake.admit(measured(kind="transmittance", convert=percent))
    np.testing.assert_allclose(admitted.values, fraction(band(AXIS)))


def test_strangers_and_flat_lines_are_left_to_the_verdicts():
    for values in (np.full(len(AXIS), 1e3), band(AXIS + 400), band(AXIS) * [[1], [1], [500]]):
        assert len(DECLARED.admit(Spectra(values, AXIS))) == len(np.atleast_2d(values))


@pytest.mark.parametrize("convert", [fraction, percent, lambda values: values])
def test_values_of_no_kind_may_be_of_the_training_files_kind_or_absorbance(convert):
    intake = replace(Intake.of(measured()), converted_from="transmittance")
    admitted = intake.admit(measured(kind=None, convert=convert))
    assert np.allclose(admitted.values, band(AXIS))
    assert any("as in training" in note for note in admitted.notes) == (convert(1) != 1)


def test_the_training_files_kind_outlasts_saving_and_updating(make_spectra, tmp_path):
    def unstated(seed):
        spectra = make_spectra(seed=seed)
        return spectra.replace(values=percent(spectra.values), kind=None)

    first = make_spectra()
    first = first.replace(values=fraction(first.values), kind="reflectance")
    bw.update(bw.train(first, validate=False), unstated(1), validate=False).save(tmp_path / "m.bwm")
    answers = bw.load(tmp_path / "m.bwm").identify(new := unstated(2))
    assert np.mean((answers["verdict"] == "identified") & (answers["label"] == new.labels)) > 0.75
