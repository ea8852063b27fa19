import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

import bandwise as bw


def orchids(count, seed, classes=4):
    spectra = bw.simulate_orchids(count, 300, n_classes=classes, seed=seed)
    return spectra.replace(names=np.char.add(f"{seed}-", spectra.names), groups=None)


def elsewhere(spectra):
    """As a simulated second instrument measures them."""
    ramp = np.linspace(-1, 1, len(spectra.axis))
    values = gaussian_filter1d(spectra.values, 1.2) * (4 + ramp) + 0.1 * np.sin(9 * ramp)
    return spectra.replace(values=values)


def right(model, spectra):
    answers = model.identify(spectra)
    return np.mean((answers["verdict"] == "identified") & (answers["label"] == spectra.labels))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("update") / "first.bwm"
    bw.train(orchids(80, 0)).save(path)
    return bw.load(path)


def test_a_few_local_samples_carry_a_model_to_another_instrument(model):
    new = orchids(80, 2)
    updated = bw.update(model, elsewhere(orchids(12, 1)), validate=False)
    assert right(model, elsewhere(new)) < 0.1
    assert right(updated, elsewhere(new)) > 0.8 * right(model, new)
    assert right(updated, new) > right(model, new) - 0.1
    assert updated.training.history[0]["differed_systematically"]


def test_classes_with_no_local_sample_come_along(model):
    local, new = elsewhere(orchids(16, 1)), elsewhere(orchids(80, 2))
    absent = model.classes[2:]
    updated = bw.update(model, local[~np.isin(local.labels, absent)], validate=False)
    new = new[np.isin(new.labels, absent)]
    assert np.mean(updated.identify(new)["label"] == new.labels) > 0.8
    assert any(absent[0] in note and "not tested" in note for note in updated.training.notes)


def test_more_of_the_same_is_like_training_anew(model):
    more = orchids(20, 1)
    updated = bw.update(model, more, validate=False)
    assert not updated.training.history[0]["differed_systematically"]
    both = updated.spectra.replace(metadata={})
    new = orchids(20, 2)
    expected = bw.train(both, validate=False).identify(new)["strangeness"]
    np.testing.assert_allclose(updated.identify(new)["strangeness"], expected, atol=0.1)


def test_before_and_after_survive_saving(model, tmp_path):
    bw.update(model, orchids(20, 1, classes=5)).save(tmp_path / "second.bwm")
    second = bw.load(tmp_path / "second.bwm")
    (added,) = set(second.classes) - set(model.classes)
    overview = second.changes.overview.set_index(["spectra", "when"])
    assert overview["count"].tolist() == [80, 80, 20, 20]
    assert overview.at[("new", "before"), "accuracy"] <= 0.8
    assert overview.at[("new", "after"), "accuracy"] > overview.at[("new", "before"), "accuracy"]
    assert added in second.changes.changed["label"].tolist()

    third = bw.update(second, orchids(8, 2), validate=False)
    assert [step["ancestor_sha256"] for step in third.training.history] == [
        model.sha256,
        second.sha256,
    ]
    assert third.training.history[0]["new_classes"] == [added]


def test_exclude_and_merge_reach_the_earlier_spectra(model):
    a, b, c, d = model.classes
    name = model.spectra.names[model.spectra.labels == a][0]
    updated = bw.update(model, orchids(8, 1), False, exclude=[d, name], merge={"both": [b, c]})
    assert set(updated.classes) == {a, "both"} and name not in updated.spectra.names
    again = bw.update(updated, orchids(8, 2, classes=3), validate=False)
    assert again.classes == updated.classes
    with pytest.raises(bw.BandwiseError, match="called 'nobody'"):
        bw.update(model, orchids(8, 1), exclude=["nobody"])


def test_spectra_that_it_holds_are_not_added_twice(model):
    rounded = orchids(80, 0).replace(values=orchids(80, 0).values.round(5))
    with pytest.raises(bw.BandwiseError, match="already holds"):
        bw.update(model, rounded)


@pytest.mark.parametrize("points", [slice(40, None), slice(None, None, 6)])
def test_a_narrower_or_coarser_axis(model, points):
    updated = bw.update(model, orchids(12, 1).at(points), validate=False)
    assert len(updated.intake.axis) == len(model.intake.axis[points])
    new = orchids(40, 2)
    anew = bw.train(orchids(80, 0).at(points), validate=False)
    expected = np.mean(anew.identify(new)["label"] == new.labels)
    for spectra in (new, new.at(points)):
        assert np.mean(updated.identify(spectra)["label"] == new.labels) > expected - 0.15


def test_too_little_of_the_range_is_refused(model):
    with pytest.raises(bw.BandwiseError, match="under half"):
        bw.update(model, orchids(12, 1).at(slice(100)))


def test_a_sample_measured_on_both_instruments_stays_one_sample():
    first = bw.simulate_orchids(40, 300, n_classes=4)
    updated = bw.update(bw.train(first, average=True, validate=False), elsewhere(first[:12]), False)
    assert (updated.training.n_spectra, updated.training.n_groups) == (52, 40)


def test_rows_without_names_are_not_taken_for_the_earlier_rows():
    def bare(spectra):
        return bw.Spectra(spectra.values, spectra.axis, labels=spectra.labels)

    updated = bw.update(bw.train(bare(orchids(40, 0)), validate=False), bare(orchids(12, 1)), False)
    assert updated.training.n_groups == 52


def test_the_command(run, model, tmp_path):
    from bandwise.io.writing import as_table

    model.save("first.bwm")
    before = (tmp_path / "first.bwm").read_bytes()
    as_table(elsewhere(orchids(12, 1))).to_csv("local.csv", index=False)
    assert run("update", "first.bwm", "local.csv", "-o", "first.bwm").exit_code == 2
    assert (tmp_path / "first.bwm").read_bytes() == before

    gone = model.spectra.names[0]
    result = run("update", "first.bwm", "local.csv", "--exclude", gone, "-o", "second.bwm")
    assert result.exit_code == 0 and "of the new spectra: 0% before" in result.stdout
    assert bw.load("second.bwm").training.n_spectra == 91
    assert model.sha256 in (tmp_path / "second.report.html").read_text(encoding="utf-8")
    assert "12 spectra from local.csv" in run("inspect", "second.bwm").stdout
    assert bw.load("second.bwm").summary()["files"] == ["local.csv"]


def test_a_path_in_place_of_a_model_is_explained(make_spectra):
    with pytest.raises(bw.BandwiseError, match=r"bandwise\.load"):
        bw.update("model.bwm", make_spectra())
