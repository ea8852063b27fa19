import numpy as np
import pytest

import bandwise as bw
from bandwise.catalog import SELECTORS
from bandwise.model.model import from_bytes


def noise(grouped=True):
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(90), 3))
    values = rng.normal(size=(90, 100))[groups] + rng.normal(0, 0.01 * grouped, (270, 100))
    labels = rng.permutation(np.arange(90) % 3)[groups]
    return bw.Spectra(values, labels=labels, groups=groups if grouped else None)


@pytest.mark.parametrize("grouped", [True, False], ids=["replicates", "ungrouped copies"])
def test_noise_validates_at_chance(grouped):
    validation = bw.train(noise(grouped)).validation
    assert validation.n_groups == 90
    assert validation.interval[0] < 1 / 3 < validation.interval[1]
    assert validation.shares["identified"] < 0.02


def test_selection_on_noise_gives_neither_accuracy_nor_confidence():
    validation = bw.train(noise(), select="forward:20").validation
    assert validation.interval[0] < 1 / 3 < validation.interval[1]
    assert validation.shares["identified"] < 0.02


def test_the_seed_and_not_the_cores_decides_the_model(make_spectra):
    spectra = make_spectra(contrast=0.005)
    one, two, other = (
        bw.train(spectra, seed=seed, jobs=jobs) for seed, jobs in [(0, 1), (0, 2), (1, 2)]
    )
    assert one.sha256 == two.sha256
    assert not np.array_equal(one.validation.rows, other.validation.rows)


def test_mislabelled_and_faulty_spectra_are_listed_and_kept(make_spectra):
    spectra = make_spectra(samples=40)
    spectra.labels[3] = "b"
    spectra.values[50] *= 8
    model = bw.train(spectra)
    problems = model.validation.suspects["problem"]
    assert "mislabelled: it looks like 'a'" in problems[3] and "faulty" in problems[50]
    assert len(problems) <= 4 and model.training.n_spectra == 120


def test_the_challenge_finds_classes_that_pass_for_each_other(make_spectra):
    model = bw.train(make_spectra("abcg", samples=20), challenge=True, validate=False)
    table = model.challenge.per_class.set_index("class")
    assert table.loc["g", "identified"] > 0.7 and table.loc["g", "passes_as"] == "a"
    assert table.loc["b", "identified"] < 0.2
    with pytest.raises(bw.BandwiseError, match="three or more"):
        bw.train(make_spectra("ab"), challenge=True)


def test_averaging_leaves_one_spectrum_per_sample(make_spectra):
    model = bw.train(make_spectra(replicates=3), average=True)
    assert model.validation.n_spectra == model.validation.n_groups == 36


@pytest.mark.parametrize("selector", SELECTORS)
def test_a_band_model_takes_files_of_its_bands_alone(selector, make_spectra):
    model = bw.train(
        make_spectra(), "svm", preprocess="center", select=f"{selector}:12", validate=False
    )
    model, new = from_bytes(model.to_bytes(), "m.bwm"), make_spectra(seed=1)
    kept = np.isin(new.axis, model.bands)
    bands_alone = bw.Spectra(new.values[:, kept], new.axis[kept], "cm-1", "absorbance")
    assert model.summary()["needs"] == "only its bands"
    assert np.allclose(
        model.identify(bands_alone)["probability"],
        model.identify(new)["probability"],
        equal_nan=True,
    )


def test_bands_chosen_after_snv_need_the_whole_range(make_spectra):
    model, new = bw.train(make_spectra(), select="forward:8", validate=False), make_spectra(seed=1)
    kept = np.isin(new.axis, model.bands)
    with pytest.raises(bw.BandwiseError):
        model.identify(bw.Spectra(new.values[:, kept], new.axis[kept], "cm-1", "absorbance"))


def test_another_axis_is_interpolated(model, make_spectra):
    finer = make_spectra(points=301, seed=1)
    assert (model.identify(finer)["label"] == finer.labels).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "Choose from: ensemble"),
        ({"select": "forward:many"}, "forward:38"),
        ({"settings": {"colour": 3}}, "no setting 'colour'"),
        ({"settings": {"n_landmarks": "many"}}, "n_landmarks"),
        ({"alpha": 5}, "such as 0.05"),
        ({"folds": 1}, "at least 2"),
        ({"ranges": "1:2"}, "holds no point"),
    ],
)
def test_bad_options_name_the_remedy(options, message, make_spectra):
    with pytest.raises(bw.BandwiseError, match=message):
        bw.train(make_spectra(), **options)


@pytest.mark.parametrize(("rows", "classes"), [(200_001, 2), (1002, 501)])
def test_training_past_a_limit_is_refused(rows, classes):
    spectra = bw.Spectra(np.tile([0.0, 1, 0], (rows, 1)), labels=np.arange(rows) % classes)
    with pytest.raises(bw.BandwiseError, match="the limit is"):
        bw.train(spectra)


def test_an_averaged_model_judges_new_samples_by_their_means(make_spectra):
    model = bw.train(make_spectra(samples=30, replicates=8), average=True, validate=False)
    new = make_spectra(replicates=8, seed=1)
    answers = model.identify(new)
    of_means = model.identify(new.averaged()).set_index("name")["reason"]
    assert answers["sample_reason"].tolist() == of_means[answers["sample"]].tolist()
    assert np.mean(answers["sample_verdict"] == "identified") > 0.8
    assert bw.validate(model, new).validation.shares["identified"] > 0.8


def test_a_spectrum_that_is_flat_within_the_range_is_refused(make_spectra):
    spectra = make_spectra()
    spectra.values[4, :40] = 3
    with pytest.raises(bw.BandwiseError, match=f"throughout the range: '{spectra.names[4]}'"):
        bw.train(spectra, ranges="900:1100")


def test_merges_follow_one_another(make_spectra):
    merge = {"x": ["a", "b"], "y": ["x", "c"]}
    model = bw.train(make_spectra("abcd"), "kl", merge=merge, validate=False)
    assert model.classes == ["d", "y"]
    assert bw.validate(model, make_spectra("ad", seed=1)).accuracy == 1


@pytest.mark.parametrize("group", ["sample", "none"])
def test_a_given_group_outranks_equal_names(group, make_spectra, write_csv):
    spectra = make_spectra()
    table = write_csv(spectra.replace(names=np.resize(["leaf", "root", "stem"], len(spectra))))
    model = bw.train(bw.read(table, label="class", group=group), "kl", validate=False)
    assert model.training.n_groups == 36


@pytest.mark.parametrize("ranges", ["900:901", "900:910"])
def test_one_or_two_points_still_report(ranges, make_spectra):
    assert "confusion" in bw.train(make_spectra(), ranges=ranges).figures()
    assert "bands" in bw.select(make_spectra(), ranges=ranges, classifier="kl").figures()


def test_a_group_typed_on_first_rows_holds_for_those_below(make_spectra):
    spectra = make_spectra(replicates=3)
    spectra.groups[np.arange(len(spectra)) % 3 > 0] = ""
    assert bw.train(spectra, "kl", validate=False).training.n_groups == 36


def test_many_small_classes_train_without_warnings(recwarn):
    bw.train(
        bw.simulate_orchids(48, 60, n_classes=16),
        "svm",
        validate=False,
        settings={"grid": "coarse"},
    )
    assert not recwarn.list


def test_the_same_spectra_under_two_labels_are_not_identified(make_spectra):
    own = make_spectra("ab", samples=15)
    labels = np.r_[own.labels, ["twin"] * 15]
    spectra = bw.Spectra(np.vstack([own.values, own.values[:15]]), own.axis, labels=labels)
    model = bw.train(spectra)
    verdicts = model.validation.verdicts[model.validation.labels != "b"]
    assert "identified" not in verdicts and np.mean(verdicts == "ambiguous") > 0.8
    assert np.mean(model.identify(own[:15])["verdict"] == "ambiguous") > 0.8


def test_sample_ids_as_labels_get_a_remark(make_spectra):
    spectra = make_spectra(samples=4, replicates=2)
    model = bw.train(spectra.replace(labels=spectra.groups, groups=spectra.names), validate=False)
    assert "may be sample ids" in model.training.notes[0]


def test_shuffled_unnamed_replicates_are_found(shared):
    data = np.load(shared / "data" / "paper_nir.npz")
    rows = np.random.default_rng(0).permutation(len(data["y"]))
    model = bw.train(bw.Spectra(data["X"][rows], data["axis"], labels=data["y"][rows]))
    assert 20 <= model.training.n_groups <= 40 and model.validation.accuracy < 0.93
