import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import check_estimator

from bandwise import BandwiseError
from bandwise.preprocessing.steps import STEPS, parse_steps, split_steps


def test_a_chain_runs_in_the_order_typed(peaks):
    axis, X = peaks
    expected = savgol_filter(scale(X, axis=1), 11, 3, deriv=1)
    chain = make_pipeline(*parse_steps(" SNV, d1:11:3,centre", axis))
    assert_allclose(chain.fit_transform(X), expected - expected.mean(axis=0), atol=1e-12)
    assert parse_steps("None", axis) == []


def test_only_steps_before_the_first_that_learns_are_shared(peaks):
    shared, rest = split_steps("snv,d1,msc,norm", peaks[0])
    assert (len(shared), rest) == (2, "msc,norm")
    assert split_steps("none", peaks[0]) == ([], "none")


def test_autoscale_agrees_with_scikit_learn(peaks):
    axis, X = peaks
    X[:, 0] = 0.1
    expected = StandardScaler().fit(X[:5]).transform(X[5:])
    (step,) = parse_steps("autoscale", axis)
    assert_allclose(step.fit(X[:5]).transform(X[5:]), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("svn", "Choose from snv, msc"),
        ("snv:3", "Choose from"),
        ("snv,none", "none alone"),
        ("d1:wide", "WINDOW"),
        ("d1:14", "odd number"),
        ("d2:15:1", "from 2 to 14"),
        ("smooth:999", "stretch of the axis has 301"),
        ("baseline:magic", "arpls, asls"),
        ("baseline:asls:-1", "above 0"),
        ("baseline:asls:nan", "above 0"),
        ("baseline:rubberband:10", "no stiffness"),
    ],
)
def test_bad_text_gets_the_remedy(peaks, text, remedy):
    with pytest.raises(BandwiseError, match=remedy):
        parse_steps(text, peaks[0])


@pytest.mark.parametrize("text", ["smooth", "d1", "d2", "baseline", "baseline:rubberband"])
def test_nothing_crosses_a_gap(peaks, text):
    axis, X = (np.delete(array, np.s_[120:180], axis=-1) for array in peaks)
    changed = X.copy()
    changed[:, 120:] = X[::-1, 120:] + 5
    (step,) = parse_steps(text, axis)
    assert_allclose(step.fit_transform(changed)[:, :120], step.fit_transform(X)[:, :120])


@pytest.mark.parametrize("name", STEPS)
def test_contract(peaks, name):
    _, X = peaks
    step = STEPS[name]().fit(X)
    expected = step.transform(X)

    reloaded = clone(step)
    vars(reloaded).update({attribute: getattr(step, attribute) for attribute in step.stored})
    assert_allclose(reloaded.transform(X[::-1]), expected[::-1], atol=1e-12)

    X[:, 100] -= 1
    elsewhere = np.delete(step.transform(X) - expected, 100, axis=1)
    assert step.pointwise == (not elsewhere.any())
    check_estimator(STEPS[name](), on_skip=None)
