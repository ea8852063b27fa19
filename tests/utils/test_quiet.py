import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pybaselines import Baseline
from pybaselines.utils import ParameterWarning

import bandwise as bw
from bandwise.classifiers.plsda import pls_path
from bandwise.preprocessing.baseline import BaselineRemoval
from bandwise.utils.quiet import ignoring_warnings


def test_only_this_thread_and_this_message_are_ignored(recwarn):
    with ignoring_warnings("expected"), ThreadPoolExecutor(1) as pool:
        warnings.warn("expected here", stacklevel=1)
        warnings.warn("another", stacklevel=1)
        pool.submit(warnings.warn, "expected elsewhere").result()
    assert [str(warning.message) for warning in recwarn] == ["another", "expected elsewhere"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_fits_neither_warn_nor_change_the_filters():
    import ikpls.numpy  # noqa: F401  (an import may add filters)

    classifier, before = bw.KNNClassifier(1), list(warnings.filters)
    X = np.random.default_rng(0).normal(size=(30, 4))
    classifier.fit(X, np.arange(30) % 25)
    pls_path(X[:, [0, 0, 0]], np.arange(30) % 2, 3)
    assert warnings.filters == before


def test_the_users_own_baselines_still_warn(recwarn):
    dip = 1 - np.eye(9)[4]
    before = list(warnings.filters)
    BaselineRemoval("arpls", 1e6).fit_transform([dip])
    assert not recwarn and warnings.filters == before
    Baseline().arpls(dip, lam=1e6)
    assert recwarn.pop(ParameterWarning)
