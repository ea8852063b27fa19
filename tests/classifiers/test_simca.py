import numpy as np
import pandas as pd
import pytest
from ddsimca import ddsimca
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA

from bandwise import BandwiseError, SIMCAClassifier
from bandwise.preprocessing.scatter import snv

SHAPES = np.random.default_rng(0).normal(size=(3, 6, 80))


def draw(n_samples, seed, replicates=1, ranks=(2, 3, 5)):
    """Three classes, each a noisy plane of its own rank, with near-identical replicates."""
    rng = np.random.default_rng(seed)
    planes = [
        shape[0] + rng.normal(size=(n_samples, rank)) @ shape[1 : rank + 1]
        for shape, rank in zip(SHAPES, ranks, strict=True)
    ]
    samples = np.vstack(planes) + rng.normal(0, 0.2, (3 * n_samples, 80))
    groups = np.repeat(np.arange(len(samples)), replicates)
    return samples[groups] + rng.normal(0, 0.002, (len(groups), 80)), groups // n_samples, groups


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from ddsimca's summary statistics
@pytest.mark.parametrize("n_samples", [20, 120])
def test_distances_agree_with_ddsimca(n_samples):
    X, y, _ = draw(n_samples, 1)
    new = draw(5, 2)[0]
    counts = [6, 5, 2]
    Q, T2 = SIMCAClassifier(counts).fit(X, y).distances(new)
    for code, count in enumerate(counts):
        table = pd.DataFrame(X[y == code])
        table.insert(0, "class", "target")
        theirs = ddsimca(table, ncomp=count).predict(pd.DataFrame(new))
        assert_allclose(Q[:, code], theirs.Q[:, -1], rtol=1e-6)
        assert_allclose(T2[:, code], theirs.H[:, -1], rtol=1e-6)


def test_each_class_gets_its_own_components():
    assert SIMCAClassifier().fit(*draw(60, 1)).n_components_ == [2, 3, 5]


def test_held_out_distances_equal_a_refit_without_the_group():
    X, y, groups = draw(8, 1, replicates=2)
    model = SIMCAClassifier(3).fit(X, y, groups)
    Q, T2 = SIMCAClassifier(3).fit(X[2:], y[2:], groups[2:]).distances(X[:2])
    assert_allclose(model.held_out_[:2], np.column_stack([Q[:, 0], T2[:, 0]]), rtol=1e-6)


@pytest.mark.parametrize("rule", ["data-driven", "q-t2", "f-test"])
@pytest.mark.parametrize(("alpha", "low", "high"), [(0.05, 0.015, 0.08), (0.25, 0.13, 0.3)])
def test_genuine_samples_are_rejected_at_about_alpha_despite_replicates(rule, alpha, low, high):
    new, truth, _ = draw(300, 9)
    models = (SIMCAClassifier(rule=rule, alpha=alpha).fit(*draw(40, s, 3)) for s in range(4))
    accepted = [model.membership(new)[np.arange(len(new)), truth] for model in models]
    assert low < 1 - np.mean(accepted) < high


def test_the_papers_rule_is_wolds_f_test():
    X, y, _ = draw(12, 1)
    new = np.vstack([draw(20, 2)[0], (X + X[::-1]) / 2])
    counts, ratios, limits = [2, 1, 5], [], []
    for code, count in enumerate(counts):
        pca = PCA(count).fit(X[y == code])
        own, other = (
            rows - pca.inverse_transform(pca.transform(rows)) for rows in (X[y == code], new)
        )
        degrees = (80 - count, (80 - count) * (12 - count - 1))
        ratios.append(
            np.square(other).sum(axis=1) / degrees[0] / (np.square(own).sum() / degrees[1])
        )
        limits.append(stats.f.ppf(0.95, *degrees))
    model = SIMCAClassifier(counts, rule="paper").fit(X, y)
    assert_allclose(model.reduced_distances(new), np.transpose(ratios) / limits)
    assert model.predict(new).tolist() == np.argmin(ratios, axis=0).tolist()


def test_the_papers_rule_leaves_a_residual_to_test():
    assert SIMCAClassifier(9, rule="paper").fit(*draw(4, 1)).n_components_ == [2, 2, 2]


def test_a_sample_may_fit_no_class_or_several():
    X, y, _ = draw(60, 1)
    y[(y == 0) & (np.arange(len(y)) % 2 == 0)] = 3  # one material under two names
    fits = SIMCAClassifier().fit(X, y).membership([SHAPES[0, 0], -SHAPES[0, 0]])
    assert fits.tolist() == [[True, False, False, True], [False] * 4]


@pytest.mark.parametrize(
    ("rule", "fits"), [("f-test", True), ("q-t2", False), ("data-driven", False)]
)
def test_only_the_f_test_ignores_distance_within_the_plane(rule, fits):
    model = SIMCAClassifier(rule=rule).fit(*draw(60, 1))
    far = model.means_[0] + 1000 * model.loadings_[0][:, 0]
    assert model.membership([far])[0, 0] == fits


@pytest.mark.parametrize("replicates", [1, 3])
def test_a_class_of_one_sample_borrows_its_limit(replicates):
    X, y, groups = draw(20, 1, replicates, ranks=(2, 2, 2))
    kept = (y > 0) | (groups == 0)
    model = SIMCAClassifier().fit(X[kept], y[kept], groups[kept])
    assert model.membership(X[y == 0])[:, 0].mean() > 0.8
    assert not model.membership(X + 10).any()


def test_a_class_alone_gets_the_model_that_it_gets_among_others():
    X, y, groups = draw(30, 1, replicates=2)
    new = draw(10, 2)[0]
    together = SIMCAClassifier().fit(X, y, groups)
    alone = SIMCAClassifier().fit(X[y == 0], y[y == 0], groups[y == 0])
    assert_allclose(alone.reduced_distances(new), together.reduced_distances(new)[:, :1])
    assert_allclose(alone.held_out_, together.held_out_[y == 0])
    assert not alone.membership(new[10:]).any()
    assert set(alone.predict(new)) == {0}


def test_a_count_for_each_class_is_required():
    with pytest.raises(BandwiseError, match="2 counts for 3 classes"):
        SIMCAClassifier([1, 2]).fit(*draw(5, 1))


def test_public_sets_are_rejected_at_about_the_nominal_rate(shared):
    rates = []
    for path in (shared / "data").glob("*.npz"):
        data = np.load(path)
        X, y, groups, test = snv(data["X"]), data["y"], data["group"], data["fold"][0] == 0
        model = SIMCAClassifier().fit(X[~test], y[~test], groups[~test])
        rates.append(1 - model.membership(X[test])[y[test, None] == model.classes_].mean())
    assert 0.02 < np.mean(rates) < 0.1
