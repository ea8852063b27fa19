import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import bandwise as bw
from bandwise.catalog import METHODS
from bandwise.classifiers.svm import classifier as svm
from bandwise.model.recipe import Recipe
from bandwise.preprocessing.scatter import SNV
from bandwise.selection.forward import ForwardSelector


def study(n_samples=30, signal=0.5, n_points=60):
    """Three classes of samples in duplicate, which differ at the first ten points."""
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(n_samples), 2)
    values = rng.normal(size=(n_samples, n_points))[groups]
    values += rng.normal(0, 0.01, values.shape)
    values[:, :10] += signal * rng.normal(size=(3, 10))[groups % 3]
    axis, labels = 1000.0 + np.arange(n_points), np.array(["a", "b", "c"])[groups % 3]
    return bw.Spectra(values, axis=axis, labels=labels, groups=groups)


def test_the_figures_are_those_of_fitting_each_fold_by_hand():
    options = {"select": "forward:5", "preprocess": "d1:5,msc,norm", "seed": 3}
    result = bw.compare(study(), ["kl", "plsda"], **options)
    spectra = result.spectra
    for entry in result.entries:
        for (train, test), fold in zip(result.splits, entry.folds, strict=True):
            assert not set(spectra.groups[train]) & set(spectra.groups[test])
            chain = Recipe(entry.recipe.method, **options).fit(spectra[train])
            assert_array_equal(fold.prediction.predicted, chain.predict(spectra.values[test]))
            assert_array_equal(fold.calibration.predicted, chain.predict(spectra.values[train]))
            assert fold.parameters == chain.classifier.chosen()
        first = entry.folds[0].prediction
        assert_array_equal(entry.chain.predict(spectra.values[first.rows]), first.predicted)
    assert result.design.startswith("3-fold cross-validation by sample, repeated 3 times")


def test_shared_work_is_done_once(monkeypatch):
    calls = []

    def counting(original):
        return lambda self, *args, **options: (
            calls.append(type(self)) or original(self, *args, **options)
        )

    monkeypatch.setattr(ForwardSelector, "fit", counting(ForwardSelector.fit))
    monkeypatch.setattr(SNV, "transform", counting(SNV.transform))
    result = bw.compare(study(), "plsda,knn", select="none,forward:5")
    assert list(result.table.index) == ["plsda", "knn", "forward:5 + plsda", "forward:5 + knn"]
    assert (calls.count(ForwardSelector), calls.count(SNV)) == (len(result.splits), 1)


def test_noise_is_at_chance_even_after_selection():
    result = bw.compare(study(90, 0, 300), "kl,simca,plsda", select="none,forward:20", folds=2)
    assert result.table["accuracy"].max() < 0.46
    assert result["forward:20 + kl"].calibration.accuracy > 0.9
    assert "worse" not in result.table["against_best"].tolist()
    assert "too small for 90 samples to show" in str(result)


def test_a_real_difference_is_shown():
    result = bw.compare(study(60, 3), "kl", select="even:2,none", preprocess="none")
    assert result.table["against_best"].tolist() == ["worse", "best"]
    assert "better than even:2 + kl" in result.conclusion


def test_by_default_every_method_that_takes_the_data_runs(monkeypatch):
    monkeypatch.setattr(svm, "MAX_SPECTRA", 10)
    result = bw.compare(study(), split="rank-ks")
    document = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert [entry["method"] for entry in document] == [name for name in METHODS if name != "svm"]
    assert any(note.startswith("Left out svm") for note in result.notes)
    with pytest.raises(bw.BandwiseError, match="at most 10"):
        bw.compare(study(), "kl,svm")


@pytest.mark.parametrize("split", ["rank-ks", "kennard-stone"])
def test_a_single_split_holds_out_a_quarter_and_takes_fixed_settings(split):
    result = bw.compare(study(36), "kl", split=split, settings={"kl": {"d1": 1, "d2": 3}})
    assert result.counts.sum()[["prediction_samples", "prediction_spectra"]].tolist() == [9, 18]
    assert result.per_fold["parameters"][0].items() >= {"d1": 1, "d2": 3}.items()
    assert {"rank-ks": "too low", "kennard-stone": "too high"}[split] in result.design


def with_sets(cells, spectra=None):
    """A study with a column that repeats `cells` over its samples."""
    spectra = spectra or study()
    return spectra.replace(metadata={"Set": np.resize(np.repeat(cells, 2), len(spectra))})


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize(
    ("split", "cells"),
    [("set", ["Train", "cal ", "calibration", "TEST"]), ("Set=b", ["a", "", "c", "B"])],
)
def test_a_column_gives_the_users_own_split(split, cells, average):
    result = bw.compare(with_sets(cells), "kl", split=split, average=average)
    ((train, test),) = result.splits
    assert set(result.spectra.groups[test]) == {str(number) for number in range(3, 30, 4)}
    assert len(train) + len(test) == len(result.spectra)
    assert "Your own split" in result.design and "of 7 samples" in result.design


def test_a_class_on_one_side_of_the_users_split_is_noted():
    notes = bw.compare(with_sets(["cal", "cal", "test"]), "kl", split="Set").notes
    assert "calibration set has no 'c'" in notes[-2] and "test set has no 'a', 'b'" in notes[-1]


@pytest.mark.parametrize("average", [False, True])
def test_a_split_that_parts_replicates_is_refused(average):
    spectra = with_sets(["cal"] * 3 + ["test"])
    spectra.metadata["Set"][0] = "test"
    with pytest.raises(bw.BandwiseError, match=r"replicates of 1 sample in both sets.*'0'"):
        bw.compare(spectra, "kl", split="Set", average=average)


@pytest.mark.parametrize(
    ("split", "cells", "message"),
    [
        ("Set", ["0", "1"], "holds '0', '1'.*split=\"Set=VALUE\""),
        ("Set", ["cal", "test", "", "cal"], "in every row"),
        ("Set=2", ["0", "1"], "does not say which"),
        ("Set", ["cal", "test", "test"], "fewer than two classes"),
        ("Sets", ["cal", "test"], "The columns are 'Set'"),
    ],
)
def test_a_column_that_gives_no_split_is_refused(split, cells, message):
    with pytest.raises(bw.BandwiseError, match=message):
        bw.compare(with_sets(cells), "kl", split=split)


def test_a_tie_is_a_tie():
    result = bw.compare(study(60, 3), "kl,plsda", select="even:1,none", preprocess="none")
    assert result.table["against_best"].tolist() == ["worse", "worse", "tied", "tied"]
    assert result.conclusion.startswith(
        "The highest accuracy is 100.0%, a tie between kl and plsda. They are better than even:1"
    )


def test_a_class_that_is_never_found_is_named():
    spectra = study(60, 3)
    spectra.labels[np.isin(spectra.groups, ["0", "1"])] = "z"
    result = bw.compare(spectra, "knn", folds=2)
    assert result.best.prediction.accuracy > 0.9
    assert result.conclusion.endswith("With knn, 'z' is never found.")


def test_the_predictions_are_listed_by_fold():
    result = bw.compare(study(), "kl,knn")
    table = result.predictions
    for number, (_, test) in enumerate(result.splits, start=1):
        own = table[table["fold"] == number]
        assert own["name"].tolist() == result.spectra.names[test].tolist()
        right = own["knn"] == own["label"]
        assert right.mean() == result["knn"].folds[number - 1].prediction.accuracy


def test_ranges_decide_what_the_methods_see():
    inside, outside = (
        bw.compare(study(signal=3), "kl", ranges=r) for r in ("1000:1009", "1010:2e3")
    )
    assert inside.best.prediction.accuracy > 0.9 > 0.6 > outside.best.prediction.accuracy


def test_the_number_of_jobs_changes_nothing():
    one, two = (bw.compare(study(), "simca,lssvm", jobs=jobs).per_fold for jobs in (1, 2))
    assert one.drop(columns="seconds").equals(two.drop(columns="seconds"))


def test_two_classes_of_two_samples_are_compared():
    spectra = study(6)
    result = bw.compare(spectra[spectra.labels != "c"], "kl,simca,lssvm,plsda")
    assert "too small for 4 samples" in result.conclusion


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "kl,lda"}, "no method 'lda'. Choose from: ensemble"),
        ({"select": "even:many"}, "even:38"),
        ({"split": "random"}, "cv, rank-ks, kennard-stone"),
        ({"preprocess": "svn"}, "Choose from snv"),
        ({"folds": 1}, "at least 2 folds"),
        ({"methods": "kl", "settings": {"svm": {"C": 1}}}, "'svm', which is not compared"),
        ({"settings": {"kl": {"scaling": "x"}}, "split": "rank-ks"}, "scaling is 'x'"),
    ],
)
def test_bad_options_get_the_choices(options, message):
    with pytest.raises(bw.BandwiseError, match=message):
        bw.compare(study(), **{"methods": "kl"} | options)
