import numpy as np
import pytest

import bandwise as bw
from bandwise.validation.across import splits_across
from bandwise.workflows.preparation import prepare


def with_days(days_of):
    spectra = bw.simulate_orchids(48, 120, n_classes=3)
    y = np.unique(spectra.labels, return_inverse=True)[1]
    days = days_of(y, np.random.default_rng(0).integers(0, 3, 48))
    times = [f"2026-03-0{day + 1}T09:{row:02}:00" for row, day in enumerate(days)]
    return spectra.replace(metadata={"Date": np.array(times)}), days


def test_neither_a_day_nor_a_sample_is_on_both_sides():
    spectra, days = with_days(lambda y, random: random)
    paired = np.array([f"{label}/{row // 2}" for row, label in enumerate(spectra.labels)])
    spectra = prepare(spectra.replace(groups=paired))
    splits = splits_across(spectra, "date")
    assert len(splits) == 3
    for train, test in splits:
        assert set(days[train]).isdisjoint(days[test])
        assert set(spectra.groups[train]).isdisjoint(spectra.groups[test])


def test_a_large_change_between_days_shows_only_across_them(make_spectra):
    spectra, days = make_spectra(samples=18), np.arange(54) % 3
    daily = np.random.default_rng(1).normal(0, 0.03, (3, 120))
    spectra = spectra.replace(
        values=spectra.values + daily[days], metadata={"Date": days.astype(str)}
    )
    usual, across = bw.train(spectra), bw.train(spectra, across="Date")
    assert across.validation.shares["identified"] < usual.validation.shares["identified"] - 0.15
    assert not any("may have learnt" in note for note in usual.training.notes)


def test_days_that_match_the_classes():
    spectra, _ = with_days(lambda y, random: y)
    notes = bw.train(spectra, validate=False).training.notes
    assert any("may have learnt the 'Date'" in note for note in notes)
    with pytest.raises(bw.BandwiseError, match="no other samples of its classes"):
        bw.train(spectra, across="date")


def test_a_class_of_one_day_is_named_as_untested():
    spectra, _ = with_days(lambda y, random: np.where(y == 0, 0, random))
    model = bw.train(spectra, across="date")
    assert model.classes[0] not in model.validation.labels
    assert any("leaves out 16 spectra" in note for note in model.training.notes)


def test_a_missing_column_lists_the_others():
    with pytest.raises(bw.BandwiseError, match=r"no column 'operator'.*'Date'"):
        bw.train(with_days(lambda y, random: random)[0], across="operator")
