import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandwise as bw
from bandwise.verdicts.quality import Quality
from bandwise.verdicts.screening import sound_rows

FAULTS = {
    "saturated": lambda values: np.minimum(values, 0.7),
    "padded with zeros": lambda values: values * (np.arange(values.shape[-1]) > 15),
    "too noisy": lambda values: values + np.random.default_rng(0).normal(0, 0.15, values.shape),
    "rounded too coarsely": lambda values: (values * 4).round() / 4,
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_unusable_and_named_once_for_the_batch(cause, model, make_spectra):
    new = make_spectra(seed=1)
    answers = model.identify(new.replace(values=FAULTS[cause](new.values)))
    unusable = answers[answers["verdict"] == "unusable"]
    assert len(unusable) > 0.8 * len(new) and "unknown" not in set(answers["verdict"])
    assert unusable["reason"].str.startswith(cause).mean() > 0.8
    assert unusable["probability"].isna().all()
    assert sum("instrument or the export" in note for note in answers.attrs["notes"]) == 1


def test_saturation_is_found_on_another_grid(model, make_spectra):
    new = make_spectra(points=200, seed=1)
    answers = model.identify(new.replace(values=np.minimum(new.values, 0.6)))
    assert answers["reason"].str.startswith("saturated").all()


@given(st.integers(3, 6), st.integers(0, 99))
def test_rounding_is_neither_saturation_nor_padding(decimals, seed):
    quality = Quality.fit(bw.simulate_orchids(20, 2000))
    smooth = bw.simulate_orchids(13, 2000, seed).values.round(decimals)
    assert not any(quality.faults(smooth))


def test_padding_that_the_training_spectra_share_is_no_fault(make_spectra):
    old, new = (make_spectra(seed=seed) for seed in (0, 1))
    for spectra in (old, new):
        spectra.values[:, :15] = 0
    assert "unusable" not in set(bw.train(old, validate=False).identify(new)["verdict"])


@pytest.mark.parametrize("fault", [*FAULTS.values(), lambda values: 8 * values])
def test_a_faulty_training_spectrum_is_set_aside(fault, make_spectra):
    spectra = make_spectra(samples=20)
    spectra.values[7] = fault(spectra.values[7])
    assert np.flatnonzero(~sound_rows(spectra)).tolist() == [7]


def test_it_loosens_no_limit(make_spectra):
    spectra, foreign = make_spectra(samples=20), make_spectra("e", seed=1, contrast=0.02)
    without = bw.train(spectra[1:], validate=False)
    spectra.values[0] = FAULTS["saturated"](spectra.values[0])
    model = bw.train(spectra, validate=False)
    assert np.allclose(*(each.identify(foreign)["strangeness"] for each in (model, without)))
    assert spectra.names[0] in model.training.notes[-1]


def test_a_batch_that_departs_in_one_way_points_to_the_instrument(model, make_spectra):
    new = make_spectra(seed=1)
    assert model.identify(new).attrs["notes"] == []
    (note,) = model.identify(new.replace(values=np.roll(new.values, 4, axis=1))).attrs["notes"]
    assert "in the same way" in note


def test_a_spike_is_no_foreign_substance(model, make_spectra):
    new = make_spectra(seed=1)
    new.values[np.arange(len(new)), np.arange(len(new)) + 5] += 1
    answers = model.identify(new)
    rejected = answers[answers["verdict"] != "identified"]
    assert len(rejected) and rejected["reason"].str.contains("spike").all()


def test_a_baseline_cut_off_at_zero_is_no_padding():
    axis = np.arange(400)
    bands = sum(np.exp(-(((axis - centre) / 9) ** 2)) for centre in range(50, 400, 60))
    spectra = bw.simulate_orchids(20, 400)
    assert Quality.fit(spectra).faults(np.maximum(bands - 0.2, 0)[None]) == [None]
