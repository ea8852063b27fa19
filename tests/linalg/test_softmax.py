import numpy as np
import pytest

from bandwise.linalg.softmax import probability_sharpness, softmax


@pytest.mark.parametrize("factor", [0.01, 1, 300])
def test_the_sharpness_recovers_the_true_probabilities(factor):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, (5000, 4))
    y = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    assert probability_sharpness(logits * factor, y, np.arange(5000)) * factor == pytest.approx(
        1, rel=0.05
    )


@pytest.mark.parametrize("n_groups", [4, 40])
def test_no_errors_in_few_groups_is_no_certainty(n_groups):
    y = np.arange(400) % 2
    scores = np.eye(2)[y]
    sure = softmax(scores * probability_sharpness(scores, y, np.arange(400) % n_groups)).max()
    assert sure == pytest.approx(1 - 0.5 / (n_groups + 1), abs=0.005)
