from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logit

import bandwise as bw
from bandwise.classifiers.ssae import training as ssae_training
from bandwise.preprocessing.scatter import snv
from bandwise.utils.parallel import cores

Small = partial(bw.SSAEClassifier, hidden_layer_sizes=(96, 13), n_networks=1)


def orchids(seed, n_spectra=150):
    spectra = bw.simulate_orchids(n_spectra, 200, seed, n_classes=5)
    return snv(spectra.values), spectra.labels


@pytest.mark.parametrize("form", ["row-space", "paper"])
def test_both_forms_learn_and_every_stage_lowers_its_loss(form):
    ssae = Small(form=form).fit(*orchids(0))
    assert ssae.score(*orchids(1)) > 0.85
    assert [len(curve) for curve in ssae.loss_curves_[0]] == [20, 20, 100]
    assert all(curve[-1] < 0.7 * curve[0] for curve in ssae.loss_curves_[0])
    assert len(ssae.networks_[0][0]["weights"]) == {"row-space": 96, "paper": 200}[form]


def test_the_papers_form_finds_weak_differences_under_strong_variation():
    rng = np.random.default_rng(0)
    y = np.arange(400) % 4
    X = 30 * rng.normal(size=(400, 3)) @ rng.normal(size=(3, 60))
    X += rng.normal(0, 0.3, (4, 60))[y] + rng.normal(0, 0.1, X.shape)
    assert Small(form="paper").fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.95


def test_whitening_the_steps_does_not_change_the_network(monkeypatch):
    X, y = orchids(0, 40)
    monkeypatch.setattr(ssae_training, "fine_tune", lambda *arguments: np.zeros(1))
    there_and_back = Small(form="paper").fit(X, y).hidden_features(X)[0]
    monkeypatch.setattr(ssae_training, "fine_tune_whitened", ssae_training.fine_tune)
    assert_allclose(there_and_back, Small(form="paper").fit(X, y).hidden_features(X)[0], atol=1e-3)


def test_the_penalty_makes_activations_sparse():
    X, y = orchids(0)
    sparse, dense = (Small(beta=beta).fit(X, y).hidden_features(X)[0] for beta in (1, 0))
    assert sparse.mean() < 0.2 < 0.4 < dense.mean()
    assert np.mean(sparse > 0.5) < 0.1 < 0.4 < np.mean(dense > 0.5)


@pytest.mark.parametrize("target", [0.05, 0.2])
def test_pretraining_brings_each_unit_to_the_target(target):
    X, y = orchids(0)
    ssae = Small(sparsity=target, beta=5, pretrain_epochs=100, epochs=1).fit(X, y)
    assert_allclose(ssae.hidden_features(X)[0].mean(axis=0), target, atol=0.03)


@pytest.mark.parametrize(
    ("asked", "built"), [(20, [20]), ((30, 2), [30, 5]), ([9, 30, 8], [9, 30, 8])]
)
def test_any_widths_but_none_narrower_at_the_end_than_the_classes(asked, built):
    X, y = orchids(0)
    ssae = Small(hidden_layer_sizes=asked).fit(X, y)
    assert [features.shape for features in ssae.hidden_features(X)] == [(150, w) for w in built]
    assert ssae.score(X, y) > 0.8


@pytest.mark.parametrize("form", ["row-space", "paper"])
def test_the_input_gradient_is_that_of_the_spectrum_itself(form):
    X, y = orchids(0)
    ssae = Small(form=form, epochs=20).fit(X, y)
    steps = 1e-5 * np.eye(200)
    above, below = (logit(np.exp(ssae.class_scores(X[-1] + s)[:, -1])) for s in (steps, -steps))
    assert_allclose(ssae.input_gradients(X[-1:], y[-1:])[0], (above - below) / 2e-5, atol=1e-4)


def test_the_seed_alone_decides_the_result():
    X, y = orchids(0, 40)

    def scores(seed, n_cores):
        with cores(n_cores):
            return Small(n_networks=3, epochs=5, random_state=seed).fit(X, y).class_scores(X)

    assert np.array_equal(scores(0, 1), scores(0, 2))
    assert not np.allclose(scores(0, 1), scores(1, 1))


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_the_units_of_the_data_do_not_matter(scale):
    (X, y), (new, labels) = orchids(0), orchids(1)
    assert Small().fit(scale * (X + 50), y).score(scale * (new + 50), labels) > 0.85


def test_a_set_too_large_for_one_epoch_is_learnt(monkeypatch):
    monkeypatch.setattr(ssae_training, "BATCH_ROWS", 40)
    monkeypatch.setattr(ssae_training, "EPOCH_ROWS", 100)
    assert Small().fit(*orchids(0, 300)).score(*orchids(1)) > 0.9


def test_the_default_at_the_papers_width_is_accurate_and_small():
    known, new = bw.simulate_orchids(200), bw.simulate_orchids(130, seed=1)
    ssae = bw.SSAEClassifier().fit(snv(known.values), known.labels)
    assert ssae.chosen() == {"h1": 2048, "h2": 13, "networks": 3}
    assert ssae.score(snv(new.values), new.labels) > 0.9
    weights = [layer["weights"] for layers in ssae.networks_ for layer in layers]
    assert sum(array.nbytes for array in [ssae.basis_, *weights]) < 6e6


@pytest.mark.parametrize(
    "bad",
    [
        {"form": "deep"},
        {"hidden_layer_sizes": ()},
        {"hidden_layer_sizes": [10**9]},
        {"epochs": 0},
        {"sparsity": 1},
    ],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(bw.BandwiseError, match=next(iter(bad))):
        Small(**bad).fit(*orchids(0, 20))
