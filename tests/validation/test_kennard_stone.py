import numpy as np
import pytest
from astartes.samplers import KennardStone
from hypothesis import given
from hypothesis import strategies as st

from bandwise import BandwiseError, Spectra
from bandwise.validation.kennard_stone import (
    MAX_GROUPS,
    kennard_stone,
    kennard_stone_order,
    rank_ks,
    split_counts,
)
from bandwise.validation.metrics import Performance


@given(st.integers(0, 99), st.integers(3, 40), st.sampled_from([2, 100]))
def test_the_order_agrees_with_astartes(seed, n_rows, n_points):
    X = np.random.default_rng(seed).normal(100, 1, (n_rows, n_points))
    expected = KennardStone(X, None, None, {}).get_sample_idxs(n_rows)
    assert kennard_stone_order(X, n_rows).tolist() == expected.tolist()


def test_rank_ks_gives_the_counts_of_the_papers_table_1():
    labels = np.repeat(["bamboo", "cotton", "hemp"], [60, 24, 20])
    groups = np.arange(104) // 2
    X = np.random.default_rng(0).normal(size=(104, 5))
    counts = split_counts(labels, groups, rank_ks(X, labels, groups))
    assert counts["calibration_samples"].tolist() == [23, 9, 7]
    assert counts["prediction_samples"].tolist() == [7, 3, 3]
    assert counts["prediction_spectra"].tolist() == [14, 6, 6]


@given(st.lists(st.integers(2, 12), min_size=2, max_size=5), st.integers(0, 99), st.booleans())
def test_groups_stay_whole_and_every_class_is_calibrated(sizes, seed, ranked):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(sum(sizes)), rng.integers(1, 4, sum(sizes))))
    labels = np.repeat(np.arange(len(sizes)), sizes)[groups]
    X = rng.normal(size=(len(groups), 3)) * labels[:, None]  # class 0 is one point in the middle
    train, test = (rank_ks if ranked else kennard_stone)(X, labels, groups)
    assert sorted([*train, *test]) == list(range(len(X)))
    assert not set(groups[train]) & set(groups[test])
    assert set(labels[train]) == set(labels)
    assert not ranked or set(labels[test]) == set(labels)


def test_the_extremes_are_tested_by_rank_ks_and_trained_on_by_kennard_stone():
    X = np.r_[0, 4, 5, 6, 7, 8, 9, 15, 100, 104, 105, 106, 107, 108, 109, 115][:, None]
    labels, groups = np.repeat(["a", "b"], 8), np.arange(16)
    assert rank_ks(X, labels, groups)[1].tolist() == [0, 7, 8, 15]
    assert set(kennard_stone(X, labels, groups)[0]) >= {0, 7, 8, 15}


def test_too_many_samples_are_refused():
    with pytest.raises(BandwiseError, match='split="cv"'):
        kennard_stone_order(np.zeros((MAX_GROUPS + 1, 1)), 2)


def test_the_papers_table_4_gives_its_table_7():
    real, predicted = list("1111112233123"), np.array(list("1111111221123"))
    spectra = Spectra(np.eye(13), labels=real, groups=np.arange(13))
    performance = Performance.of(spectra, np.arange(13), predicted)
    table = performance.per_class[["sensitivity", "precision", "specificity"]]
    expected = [[1, 7 / 9, 2 / 3], [2 / 3, 2 / 3, 0.9], [1 / 3, 1, 1]]
    np.testing.assert_allclose(table, expected)
    assert performance.accuracy == pytest.approx(10 / 13)
