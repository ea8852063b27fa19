import numpy as np
import pytest
from scipy.stats import binomtest

from bandwise.validation.metrics import Performance
from bandwise.validation.significance import paired_p_values


def p_values(correct, copies=1):
    """For methods x samples of right answers, each sample tested `copies` times."""
    groups = np.repeat(np.arange(np.shape(correct)[1]), copies)
    truth = np.ones(len(groups), dtype=bool)
    answers = np.repeat(correct, copies, axis=1)
    return paired_p_values([Performance(groups, groups, groups, truth, a) for a in answers])


@pytest.mark.parametrize(("wins", "losses"), [(3, 0), (6, 0), (9, 3), (30, 14), (5, 5)])
def test_two_methods_get_the_exact_mcnemar_test(wins, losses):
    first = np.repeat([True, False, True, False], [wins, losses, 50, 9])
    second = np.repeat([False, True, True, False], [wins, losses, 50, 9])
    expected = binomtest(wins, wins + losses).pvalue
    assert p_values([first, second])[0, 1] == pytest.approx(expected, abs=0.015)


def test_replicates_and_repeats_add_no_evidence():
    correct = np.random.default_rng(0).random((3, 30)) < [[0.9], [0.8], [0.6]]
    np.testing.assert_array_equal(p_values(correct, copies=30), p_values(correct))


def test_methods_that_always_agree_do_not_differ():
    assert (p_values(np.ones((2, 10), dtype=bool)) == 1).all()


def test_the_luckiest_of_many_equal_methods_is_rarely_called_better():
    trials = np.random.default_rng(0).random((100, 8, 60)) < 0.8
    assert np.mean([p_values(correct).min() < 0.05 for correct in trials]) <= 0.08
