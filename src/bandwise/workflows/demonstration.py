"""The simulated orchid study: a training set, and a day's new samples with some surprises."""

import numpy as np

from bandwise.simulation import simulate_orchids
from bandwise.spectra import Spectra


def orchid_study(seed: int = 0) -> tuple[Spectra, Spectra]:
    """Spectra to train on, and new ones: known varieties, three others, and a weak scan."""
    training = simulate_orchids(seed=seed)
    fresh = simulate_orchids(n_spectra=64, seed=seed + 1, n_classes=16)
    assert training.labels is not None and fresh.labels is not None
    labels, first = np.unique(fresh.labels, return_index=True)
    known = np.isin(labels, training.labels)
    new = fresh[[*first[known][:6], *first[~known], first[known][-1]]]
    new.values[-1] /= 20
    truths = [*labels[known][:6], *("a new variety" for _ in first[~known]), "too little sample"]
    names = [f"{number:02} {truth}" for number, truth in enumerate(truths, 1)]
    return training, new.replace(names=np.array(names), labels=None, groups=None)
