import numpy as np
import pytest
from chemotools.scale import NormScaler
from chemotools.scatter import MultiplicativeScatterCorrection, StandardNormalVariate
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from bandwise.preprocessing.scatter import MSC, SNV, VectorNorm, snv, unit_norm


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SNV, StandardNormalVariate),
        (MSC, MultiplicativeScatterCorrection),
        (VectorNorm, NormScaler),
    ],
)
def test_agrees_with_chemotools(peaks, ours, theirs):
    _, X = peaks
    expected = theirs().fit(X[:5]).transform(X[5:])
    assert_allclose(ours().fit(X[:5]).transform(X[5:]), expected, atol=1e-10)


@given(st.floats(1e-6, 1e6), st.floats(-100, 100), st.sampled_from([SNV, MSC]))
def test_offset_and_gain_are_removed(gain, offset, step):
    X = np.random.default_rng(0).normal(size=(4, 30)) + np.arange(30)
    fitted = step().fit(X)
    assert_allclose(fitted.transform(gain * (X + offset)), fitted.transform(X), atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_constant_rows_are_safe_and_the_type_is_kept(dtype):
    X = np.repeat([[0.0], [0.1], [-1e5 / 3]], 7157, axis=1).astype(dtype)
    assert not snv(X).any()
    assert_allclose(np.linalg.norm(unit_norm(X), axis=1), [0, 1, 1], rtol=1e-4)
    assert snv(X).dtype == unit_norm(X).dtype == dtype
