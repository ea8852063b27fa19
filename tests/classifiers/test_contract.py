"""What every method promises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import bandwise as bw
from bandwise.catalog import METHODS
from bandwise.model.model import from_bytes
from bandwise.preprocessing.scatter import SNV

# The checks fit a hundred times.
SMALLER = {"SSAEClassifier": {"hidden_layer_sizes": (64, 13)}, "SVMClassifier": {"grid": "coarse"}}


@pytest.fixture(scope="module", params=METHODS)
def trained(request, make_spectra):
    return bw.train(make_spectra(samples=20), request.param, validate=False)


@pytest.mark.parametrize("name", METHODS.values())
def test_is_a_scikit_learn_estimator(name):
    results = check_estimator(getattr(bw, name)(**SMALLER.get(name, {})), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    "estimator",
    [bw.SIMCAClassifier(rule="paper"), bw.SSAEClassifier((64, 13), form="paper")],
    ids=["simca", "ssae"],
)
def test_a_papers_form_survives_constant_spectra_and_repeats(estimator):
    y = np.arange(8) % 2
    for X in np.ones((8, 5)), np.eye(5)[y]:
        assert np.isfinite(estimator.fit(X, y).class_scores(X)).all()
    assert estimator.score(X, y) == 1


@pytest.mark.parametrize("name", sorted(set(METHODS.values()) - {"SIMCAClassifier"}))
def test_one_class_is_refused(name):
    with pytest.raises(bw.BandwiseError, match="one class"):
        getattr(bw, name)().fit(np.eye(6), ["a"] * 6)


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize("name", METHODS.values())
def test_probabilities_serve_for_scoring(name, classes, make_spectra):
    spectra = make_spectra(classes)
    estimator = make_pipeline(SNV(), getattr(bw, name)(**SMALLER.get(name, {})))
    for scoring, least in [("roc_auc_ovr", 0.95), ("neg_log_loss", -0.35)]:
        scores = cross_val_score(estimator, spectra.values, spectra.labels, scoring=scoring, cv=2)
        assert scores.mean() > least, scoring


def test_a_saved_classifier_gives_the_same_probabilities(trained, make_spectra):
    chain, loaded = (m.identifier.chain for m in (trained, from_bytes(trained.to_bytes(), "file")))
    features = chain.features.transform(make_spectra(seed=1).values)
    expected = chain.classifier.predict_proba(features)
    assert np.array_equal(loaded.classifier.predict_proba(features), expected)


def test_identifies_new_samples(trained, make_spectra):
    new = make_spectra(seed=1)
    answers = trained.identify(new)
    assert np.mean(answers["label"] == new.labels) > 0.95
    assert np.mean(answers["verdict"] == "identified") > 0.75


def test_answers_the_same_after_reloading(trained, make_spectra, tmp_path):
    trained.save(tmp_path / "model.bwm")
    loaded, new = bw.load(tmp_path / "model.bwm"), make_spectra("abcd", seed=1)
    pd.testing.assert_frame_equal(loaded.identify(new), trained.identify(new), check_exact=True)
    assert loaded.to_json() == trained.to_json()
    assert loaded.to_bytes() == trained.to_bytes()


def test_an_answer_does_not_depend_on_the_batch(trained, make_spectra):
    new = make_spectra(seed=1)
    alone, together = trained.identify(new[5]).iloc[0], trained.identify(new).iloc[5]
    assert alone["probability"] == pytest.approx(together["probability"], abs=1e-5, nan_ok=True)
    assert alone["strangeness"] == pytest.approx(together["strangeness"], abs=1e-5)


def test_an_instruments_changes_cost_few_verdicts(trained, make_spectra):
    new = make_spectra(samples=30, seed=1)
    moved = np.array([np.interp(new.axis, new.axis + 0.4, row) for row in new.values])
    changed = new.replace(values=1.1 * moved + np.linspace(0.01, 0.03, len(new.axis)))
    before, after = (trained.identify(each)["verdict"] == "identified" for each in (new, changed))
    assert after.mean() > before.mean() - 0.06


def test_a_blend_is_a_mixture(trained, make_spectra):
    a, b = (make_spectra(name, seed=seed) for seed, name in enumerate("ab", 1))
    answers = trained.identify(a.replace(values=0.7 * a.values + 0.3 * b.values))
    assert set(zip(answers["verdict"], answers["mixed_with"], strict=True)) == {("mixture", "b")}


def test_nonsense_is_never_identified(trained, make_spectra):
    new = make_spectra(seed=1)
    noise = np.random.default_rng(0).normal(new.values.mean(), new.values.std(), new.values.shape)
    other = bw.simulate_orchids(30, len(new.axis)).values
    nonsense = np.vstack([noise, new.values[:, ::-1], other, 0 * other, 0 * other + 0.3])
    answers = trained.identify(bw.Spectra(nonsense, new.axis, "cm-1", "absorbance"))
    assert set(answers["verdict"]) == {"unknown", "unusable"}


@pytest.mark.parametrize("method", METHODS)
def test_trains_on_two_samples_of_each_class(method, make_spectra):
    model = bw.train(make_spectra("ab", samples=2, replicates=2), method, folds=2)
    assert model.validation.interval[0] < 0.6
