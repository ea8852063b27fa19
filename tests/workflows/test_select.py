import json
from dataclasses import replace

import numpy as np
import pytest

import bandwise as bw

CLASS_BANDS = np.array([1240, 1330, 1420])


@pytest.fixture(scope="module")
def result(make_spectra):
    spectra = make_spectra(points=400)
    return bw.select(spectra, "forward, cars,even:4", 3, classifier="knn", folds=2)


def test_the_bands_are_those_of_the_classes_with_their_assignments(result):
    forward = result.bands.query("selector == 'forward'")
    assert len(forward) == 3
    assert np.abs(forward["position"].to_numpy()[:, None] - CLASS_BANDS).min(axis=1).max() < 15
    assert any("amide III" in text for text in forward["assignment"])
    assert (
        forward["importance"].tolist()
        == result.importances.loc[forward["position"], "forward"].tolist()
    )


def test_frequency_counts_the_folds_that_chose_a_band_or_its_neighbour(result):
    for name, choice in result.choices.items():
        near = [np.abs(choice.bands[:, None] - b).min(axis=1) <= 1 for b in choice.fold_bands]
        frequency = result.bands.loc[result.bands["selector"] == name, "frequency"]
        assert frequency.tolist() == np.mean(near, axis=0).tolist()


def test_the_controls_stand_beside_the_selectors(result):
    table = result.table.set_index("selector")
    assert table["n_bands"][["forward", "even", "full spectrum"]].tolist() == [3, 4, 400]
    assert table.loc["forward", "accuracy"] > table.loc["forward", "even_accuracy"]
    curves = result.accuracy_by_count.set_index(["selector", "n_bands"])["accuracy"]
    assert curves["even"].index.tolist() == [2, 3, 4, 5, 10, 20, 38, 75]
    assert curves["even", 3] == table.loc["forward", "even_accuracy"]
    assert curves["forward", 3] == table.loc["forward", "accuracy"]


def test_selectors_that_keep_as_many_bands_have_the_same_control(make_spectra):
    spectra = make_spectra(samples=8, contrast=0.02)
    options = {"classifier": "knn", "folds": 2}
    own_rule = bw.select(spectra, "cars", **options)
    choice = own_rule.choices["cars"]
    assert {len(bands) for bands in choice.fold_bands} != {len(choice.bands)}
    assert "In the folds it kept" in own_rule.conclusion
    even = bw.select(spectra, "even", len(choice.bands), **options).choices["even"]
    assert choice.control.predicted.tolist() == even.performance.predicted.tolist()


def test_regions_of_agreement(result):
    def choosing(*bands):
        return replace(result.choices["forward"], bands=np.array(bands))

    choices = {
        "forward": choosing(10, 11, 150, 300),
        "cars": choosing(149, 151, 200),
        "even": choosing(10, 200),
    }
    (region,) = replace(result, choices=choices).agreement.itertuples()
    assert (region.low, region.high) == (result.axis[149], result.axis[151])
    assert region.selectors == ["forward", "cars"] and "C-O stretch" in region.assignment


def test_it_prints_and_is_json(result):
    assert "forward keeps 3 bands of 400" in repr(result) and "whole spectrum" in repr(result)
    document = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert [band["position"] for band in document["bands"]] == result.bands["position"].tolist()


def test_the_accuracy_is_what_compare_measures():
    spectra = bw.simulate_orchids(210, 100, n_classes=7)
    options = {"preprocess": "msc", "ranges": "800:1800", "seed": 3}
    table = bw.select(spectra, count=6, classifier="knn", **options).table
    compared = bw.compare(spectra, "knn", select="forward:6,none", **options).table
    assert table["accuracy"].tolist() == pytest.approx(compared["accuracy"].tolist())


def test_replicated_noise_is_at_chance_at_every_count():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 3)
    values = rng.normal(size=(60, 400))[groups] + rng.normal(0, 0.01, (180, 400))
    result = bw.select(bw.Spectra(values, labels=groups % 2, groups=groups), classifier="knn")
    assert result.accuracy_by_count["accuracy"].max() < 0.65
    assert "unit=" in result.notes[-1] and not result.bands["assignment"].any()


def test_pointwise_pretreatments_allow_a_filter_instrument(make_spectra):
    result = bw.select(make_spectra(samples=3, points=8), count=50, preprocess="autoscale", folds=2)
    assert result.needs_only_bands and "measured alone" in result.conclusion
    assert len(result.bands) == 8 and result.agreement.empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "spa"}, "Choose from: forward"),
        ({"method": "cars:3,cars:5"}, "named twice"),
        ({"count": 0}, "1 or more"),
        ({"classifier": "forest"}, "no method"),
    ],
)
def test_bad_options_are_refused(make_spectra, options, message):
    with pytest.raises(bw.BandwiseError, match=message):
        bw.select(make_spectra(), **options)
