import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bandwise as bw
from bandwise import report
from bandwise.preprocessing.scatter import snv
from bandwise.validation.kennard_stone import rank_ks


@pytest.fixture(scope="module")
def spectra(make_spectra):
    return make_spectra(samples=12, points=40, contrast=0.012)


@pytest.fixture(scope="module")
def karhunen_loeve(spectra):
    return bw.compare(spectra, paper="karhunen-loeve")


@pytest.fixture(scope="module")
def orchid(spectra):
    return bw.compare(spectra, paper="orchid", settings={"svm": {"C": 256}})  # a 17th of the grid


def frames(result):
    return {table.number: table.frame for table in result.paper_tables}


def test_the_karhunen_loeve_tables_are_those_of_following_the_paper(karhunen_loeve, spectra):
    X, y = snv(spectra.values), spectra.labels
    train, test = rank_ks(X, y, spectra.groups)
    X -= X[train].mean(axis=0)
    tables = frames(karhunen_loeve)
    assert tables[1]["validation_samples"].tolist() == [3, 3, 3]

    assert tables[3]["components"].tolist() == list(range(3, 16))
    for row in tables[3].itertuples():
        lssvm = bw.LSSVMClassifier(row.components, row.gamma, row.sigma2).fit(X[train], y[train])
        assert row.accuracy == lssvm.score(X[test], y[test])

    simca = bw.SIMCAClassifier(rule="paper").fit(X[train], y[train])
    assert_array_equal(tables[4]["prediction"], simca.predict(X[test]))

    kl = bw.KLClassifier(2, 3, 0, "printed", weighted_entropy=True).fit(X[train], y[train])
    assert_allclose(tables[5][["to a", "to b", "to c"]], kl.distances(X[test]), rtol=1e-5)
    rates = [
        simca.score(X[test], y[test]),
        tables[3]["accuracy"].iloc[-1],
        kl.score(X[test], y[test]),
    ]
    assert tables[6]["CCR"].tolist() == rates
    assert [tables[number]["sensitivity"].mean() for number in (7, 8, 9)] == pytest.approx(rates)


def test_the_orchid_tables_are_those_of_following_the_paper(orchid, spectra):
    X, y = spectra.values, spectra.labels
    assert len(orchid.splits) == 3
    full, on_bands = frames(orchid).values()
    full = full.set_index(["model", "set"])
    train, test = orchid.splits[1]
    methods = {
        "KNN": bw.KNNClassifier(),
        "SVM": bw.SVMClassifier(256, grid="paper"),
        "SSAE": bw.SSAEClassifier(form="paper"),
    }
    for name, method in methods.items():
        method.fit(X[train], y[train])
        assert full.loc[(name, "prediction"), "fold 2"] == method.score(X[test], y[test])
    assert_allclose(full["mean"], full.filter(like="fold").mean(axis=1))
    assert full.loc[("SSAE", "calibration"), "parameters"] == "h1 2048, h2 13"

    assert (
        on_bands["selector"].tolist() == np.repeat(["PCA-loading", "CARS", "SSAE-GB"], 2).tolist()
    )
    guided = bw.GuidedBackwardSelector(form="paper").fit(X[train], y[train])
    assert_array_equal(orchid.printed("knn", "ssae-gb").folds[1].bands, spectra.axis[guided.bands_])


def test_the_defaults_stand_beside_the_paper_on_the_same_split(karhunen_loeve, spectra):
    usual = bw.compare(spectra, "kl,ensemble", split="rank-ks")
    for entry in usual.entries:
        beside = karhunen_loeve[entry.name].prediction
        assert_array_equal(beside.rows, entry.prediction.rows)
        assert_array_equal(beside.predicted, entry.prediction.predicted)
        assert f"{entry.name} gets {beside.accuracy:.1%}" in karhunen_loeve.improvements
    assert len(json.loads(json.dumps(karhunen_loeve.to_json(), allow_nan=False))) == 7


def test_the_users_choices_replace_the_papers_and_are_noted(karhunen_loeve, spectra):
    options = {"preprocess": "norm", "split": "cv", "settings": {"kl": {"d2": 1}}}
    result = bw.compare(spectra, paper="karhunen-loeve", **options)
    printed = result.printed("kl")
    assert (printed.recipe.pretreatment, printed.folds[2].parameters["d2"]) == ("norm", 1)
    assert printed.folds[0].parameters["shrinkage"] == 0
    assert (result["kl"].recipe.pretreatment, result["kl"].recipe.settings) == ("snv", {})
    assert result.notes[-1].endswith("by your preprocess=, split=, settings=.")
    assert not any("departs" in note for note in karhunen_loeve.notes)


def test_the_figures_have_the_papers_numbers(karhunen_loeve, orchid):
    numbers = {
        karhunen_loeve: ["3 or 5", 6, 7, 8, 9, "10A to 12A", "10B to 12B", 13, "14 or 15"],
        orchid: ["1A", "1B", 2, 3, 4, 5],
    }
    for result, figures in numbers.items():
        page = report.html(result)
        captions = [f"<b>Figure {number}. " for number in figures]
        places = [page.index(caption) for caption in captions]
        assert places == sorted(places)
        assert all(f"<b>Table {number}. " in page for number in frames(result))


@pytest.mark.parametrize("paper", ["orchid", "karhunen-loeve"])
def test_the_smallest_study_follows_a_paper(paper, make_spectra):
    result = bw.compare(make_spectra("ab", samples=2, points=12), paper=paper, folds=2)
    assert "Table 1. " in report.html(result)


def test_a_users_split_with_classes_on_one_side_has_a_report(make_spectra):
    spectra = make_spectra("abcd", samples=4, points=20)
    sets = np.array([*"xxxx", *"ooox", *"ooox", *"oooo"])
    result = bw.compare(
        spectra.replace(metadata={"set": sets}), paper="karhunen-loeve", split="set=x"
    )
    assert list(frames(result)[5])[3:] == ["to b", "to c", "to d"]
    assert "is never found" in report.html(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"paper": "orchids"}, "orchid, karhunen-loeve"),
        ({"paper": "orchid", "methods": "kl"}, "its own methods"),
        ({"paper": "orchid", "settings": {"kl": {"d2": 1}}}, "only for knn, svm, ssae"),
    ],
)
def test_bad_options_are_refused(spectra, options, message):
    with pytest.raises(bw.BandwiseError, match=message):
        bw.compare(spectra, **options)
