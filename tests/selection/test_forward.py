import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bandwise import ForwardSelector
from bandwise.selection.forward import forward_order


@given(st.integers(0, 99), st.sampled_from([0, 0.01, 1]))
def test_each_step_is_the_best_of_all_refits(seed, ridge):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(size=(20, 12)).cumsum(axis=1), np.eye(3)[np.arange(20) % 3]
    centred = X - X.mean(axis=0)
    penalty = ridge * np.square(centred).sum(axis=0).mean()

    def explained(columns):
        A = centred[:, columns]
        return np.sum(A.T @ Y * np.linalg.solve(A.T @ A + penalty * np.eye(len(columns)), A.T @ Y))

    expected = []
    for _ in range(6):
        expected.append(
            max(set(range(12)) - set(expected), key=lambda j: explained([*expected, j]))
        )
    assert forward_order(X, Y, 6, ridge)[0].tolist() == expected


def test_a_reference_band_is_preferred_to_a_copy():
    rng = np.random.default_rng(0)
    y, interference = np.arange(200) % 2, rng.normal(size=200)
    X = np.column_stack([y + interference, y + interference, rng.normal(size=200), interference])
    assert ForwardSelector(2).fit(X, y).bands_.tolist() in ([0, 3], [1, 3])
