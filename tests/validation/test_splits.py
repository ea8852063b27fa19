import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bandwise.validation.splits import group_folds, tuning_folds


@st.composite
def studies(draw):
    samples = draw(st.lists(st.integers(2, 9), min_size=2, max_size=6))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    groups = rng.permutation(np.repeat(np.arange(sum(samples)), rng.integers(1, 6, sum(samples))))
    return np.repeat(np.arange(len(samples)), samples)[groups], groups


@given(studies(), st.integers(2, 6))
def test_folds_hold_out_each_row_once_in_whole_groups(study, n_folds):
    labels, groups = study
    folds = group_folds(labels, groups, n_folds)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(labels)))
    for train, test in folds:
        assert len(test) and not set(groups[train]) & set(groups[test])
        assert set(labels[train]) == set(labels)


@given(studies())
def test_folds_do_not_depend_on_names(study):
    labels, groups = study
    for (_, one), (_, other) in zip(
        group_folds(labels, groups), group_folds(-labels, -groups), strict=True
    ):
        assert np.array_equal(one, other)


def test_folds_are_stratified():
    labels = np.repeat([0, 1, 2], [30, 9, 3])
    for _, test in group_folds(labels, np.arange(42)):
        assert np.bincount(labels[test]).tolist() == [10, 3, 1]


def test_one_group_per_class_cannot_be_tuned():
    labels = np.repeat([0, 1], 5)
    assert tuning_folds(labels, labels) == []
