import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel

from bandwise.linalg.ridge import (
    RidgePath,
    inverse_root,
    kernel_ridge,
    landmark_ridge,
    rows_by_group_size,
)

SEEDS = st.integers(0, 1000)
PENALTIES = st.sampled_from([1e-3, 0.1, 10])


def problem(seed):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(12), rng.integers(1, 5, 12)))
    kernel = rbf_kernel(rng.normal(size=(len(groups), 6)))
    return kernel, np.eye(3)[rng.integers(0, 3, len(groups))], groups


def refitted(kernel, targets, groups, penalty):
    """Each group predicted by a direct solve of the LS-SVM's system on the others."""
    predictions = np.empty_like(targets)
    for group in set(groups):
        rest = groups != group
        ones = np.ones((rest.sum(), 1))
        inner = kernel[rest][:, rest] + penalty * np.eye(rest.sum())
        system = np.block([[inner, ones], [ones.T, 0]])
        solution = np.linalg.solve(system, np.vstack([targets[rest], [0, 0, 0]]))
        predictions[~rest] = kernel[~rest][:, rest] @ solution[:-1] + solution[-1]
    return predictions


@given(SEEDS, PENALTIES)
def test_closed_forms_equal_real_refits(seed, penalty):
    kernel, targets, groups = problem(seed)
    group_rows, expected = rows_by_group_size(groups), refitted(kernel, targets, groups, penalty)
    path = RidgePath.of_kernel(kernel, targets)
    ridge = kernel_ridge(kernel, targets, penalty, group_rows)
    assert np.allclose(ridge.held_out, expected)
    assert np.allclose(path.held_out(np.array([penalty]), group_rows)[0], expected)


@given(SEEDS, PENALTIES, st.sampled_from([2, 20]))
def test_landmarks_equal_real_refits_of_the_low_rank_kernel(seed, penalty, step):
    kernel, targets, groups = problem(seed)
    landmarks = np.arange(0, len(groups), step)
    columns = kernel[:, landmarks]
    low_rank = columns @ np.linalg.solve(columns[landmarks], columns.T)
    ridge = landmark_ridge(
        columns.__getitem__, landmarks, targets, penalty, rows_by_group_size(groups)
    )
    assert np.allclose(ridge.held_out, refitted(low_rank, targets, groups, penalty), atol=1e-3)
    whole = kernel_ridge(low_rank.copy(), targets, penalty, rows_by_group_size(groups))
    assert np.allclose(
        columns @ ridge.dual + ridge.bias, low_rank @ whole.dual + whole.bias, atol=1e-3
    )


@given(st.integers(1, 200))
def test_inverse_root(size):
    kernel = rbf_kernel(np.random.default_rng(size).normal(size=(size, 9))) + 1e-4 * np.eye(size)
    root = inverse_root(kernel)
    assert np.allclose(root @ root.T @ kernel, np.eye(size))
