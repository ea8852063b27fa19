import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from bandwise.workflows.identify import identify


@pytest.fixture
def dated(make_spectra):
    """Simulated spectra, one a day, with the classes in random order."""
    spectra = make_spectra(seed=3)[np.random.default_rng(0).permutation(36)]
    days = np.datetime64("2026-03-01") + np.arange(36)
    return spectra.replace(metadata={"Date": days.astype(str)})


def shifted(spectra, most):
    rows = zip(spectra.values, np.linspace(0, most, len(spectra)), strict=True)
    moved = [CubicSpline(spectra.axis, row)(spectra.axis - shift) for row, shift in rows]
    return spectra.replace(values=np.array(moved))


def drifting(model, spectra):
    return [gauge.name for gauge in identify(model, spectra).drift.drifting]


def test_a_steady_instrument_is_charted_without_a_note(model, dated):
    record = identify(model, dated, keep_shapes=True)
    assert record.answers.attrs["notes"] == [] and "drift" in record.figures()
    assert identify(model, dated.replace(metadata={})).drift is None


@pytest.mark.parametrize("direction", [1, -1])
def test_a_shift_is_flagged_while_samples_still_pass(direction, model, dated):
    most = 4 * direction * model.identifier.correction.disturbances.shift
    answers = model.identify(shifted(dated, most)[::-1])
    (note,) = answers.attrs["notes"]
    assert "drifting" in note and "since 2026-03-25, the shift went" in note
    assert (answers["verdict"][:12] == "identified").mean() > 0.8


def test_growing_noise_is_flagged(model, dated):
    noise = np.random.default_rng(1).normal(0, 0.008, dated.values.shape)
    noisy = dated.replace(values=dated.values + np.linspace(0, 1, 36)[:, None] * noise)
    assert "noise" in drifting(model, noisy)


def test_a_change_that_has_passed_is_no_drift(model, dated):
    mended = shifted(dated, 1.5).replace(metadata={"date": dated.metadata["Date"][::-1]})
    assert drifting(model, mended) == []


def test_replicates_count_once(model, dated):
    few = shifted(dated[:6], 1.5)[np.repeat(np.arange(6), 6)]
    assert not identify(model, few).drift.testable
