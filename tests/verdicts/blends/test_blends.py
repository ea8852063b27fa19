import numpy as np
import pytest

import bandwise as bw
from bandwise.verdicts.blends.filters import MatchedFilter, Scores
from bandwise.verdicts.blends.held_out import share_variances


@pytest.fixture(scope="module")
def close(make_spectra):
    """A model of classes so close that a small share hides in the noise."""
    return bw.train(make_spectra(samples=60, contrast=0.03), validate=False)


def blend(make_spectra, main, added, share, contrast=0.08, samples=12):
    """Simulated, with the noise of one measurement."""
    one, other = (make_spectra(name, samples, seed=3, contrast=contrast) for name in (main, added))
    return one.replace(values=(1 - share) * one.values + share * other.values)


def test_a_filter_gives_the_share_of_a_point_between_the_means():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], 30)
    matched = MatchedFilter.fit(rng.normal(size=(90, 5)) + 3 * np.eye(5)[y], y, 0.1)
    point = 0.7 * matched.means[0] + 0.3 * matched.means[2]
    shares, residuals, _ = matched.estimates(Scores(point[None], np.zeros(1)), main=0)
    assert (shares[0, 2], residuals[0, 2]) == pytest.approx((0.3, 0), abs=1e-6)


def test_a_row_does_not_widen_its_own_variance():
    main, groups = np.repeat([0, 1], 20), np.arange(40)
    shares = np.full((40, 2), 0.1)
    shares[0] = 1
    variances = share_variances(shares, np.ones((2, 2)), main, groups, main >= 0)
    assert variances.per_row[0, 1] < variances.per_pair[0, 1] / 3


@pytest.mark.parametrize("share", [0.2, 0.4])
def test_a_mixture_names_its_second_class_and_share(share, model, make_spectra):
    answers = model.identify(blend(make_spectra, "a", "c", share))
    assert set(answers["verdict"]) == {"mixture"} and answers["probability"].isna().all()
    assert set(answers["label"] + answers["mixed_with"]) == {"ac"}
    assert answers["mixed_share"].mean() == pytest.approx(share, abs=0.04)
    assert set(answers["sample_verdict"]) == {"mixture"}


def test_few_pure_samples_are_called_mixtures(close, make_spectra):
    verdicts = close.identify(make_spectra(samples=200, seed=1, contrast=0.03))["verdict"]
    assert np.mean(verdicts == "mixture") <= 0.05


def test_the_stated_limits_hold_and_are_not_idle(close, make_spectra):
    def passing(factor):
        blends = (
            blend(make_spectra, main, added, factor * limit, 0.03, 100)
            for (main, added), limit in close.blend_limits.stack().dropna().items()
        )
        return np.mean([close.identify(each)["verdict"] == "identified" for each in blends])

    assert passing(1) <= 0.15 < passing(0.5)


def test_an_identified_sample_carries_its_weakest_limit(close, make_spectra):
    answers = close.identify(make_spectra("b", seed=1, contrast=0.03))
    row = answers[answers["verdict"] == "identified"].iloc[0]
    limits = close.blend_limits.loc["b"]
    assert (row["could_hide"], row["blend_limit"]) == (limits.idxmax(), limits.max())
    assert f"up to {limits.max():.0%} of '{limits.idxmax()}'" in row["reason"]


def test_twin_classes_have_no_limit(make_spectra):
    limits = bw.train(make_spectra("abg", samples=20), validate=False).blend_limits
    assert np.isnan(limits.loc["a", "g"]) and limits.loc["a", "b"] < 0.3
