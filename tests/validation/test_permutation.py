import numpy as np

import bandwise as bw
from bandwise.validation.permutation import shuffle_labels


def test_whole_groups_trade_labels():
    groups = np.tile(np.arange(20), 3)
    labels = np.array([*"ab"])[groups % 2]
    shuffled = shuffle_labels(labels, groups, np.random.default_rng(0))
    assert (shuffled.reshape(3, 20) == shuffled[:20]).all()
    assert sorted(shuffled) == sorted(labels) and (shuffled != labels).any()


def test_groups_that_span_classes_shuffle_within():
    groups, labels = np.tile(np.arange(10), 4), np.repeat([*"aabc"], 10)
    shuffled = shuffle_labels(labels, groups, np.random.default_rng(0))
    assert all(sorted(shuffled[groups == group]) == [*"aabc"] for group in range(10))
    assert (shuffled != labels).any()


def test_real_classes_are_significant_and_noise_is_not(make_spectra):
    real, noise = (
        bw.train(make_spectra(contrast=contrast), "kl", validate=False, permutations=19).permutation
        for contrast in (0.08, 0)
    )
    assert real.p_value == 1 / 20
    assert noise.p_value > 0.1
