"""Choosing between settings by how clearly they classify held-out rows."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from bandwise.validation.splits import tuning_folds

SHARPNESS = 8


def margins(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The true class's lead over the best other one. `scores` ends in rows x classes."""
    true = np.arange(scores.shape[-1]) == y[:, None]
    best_other = np.where(true, -np.inf, scores).max(axis=-1)
    return scores[..., true] - best_other


def soft_error(leads: np.ndarray) -> np.ndarray:
    """The error rate along the last axis, with near ties counted in part.

    On a small set many settings tie on the plain count, and one lucky row picks the winner.
    """
    typical = np.median(np.abs(leads), axis=-1, keepdims=True)
    scale = np.where(typical > 0, typical, 1)
    return expit(-SHARPNESS * leads / scale).mean(axis=-1)


class CodedFold(NamedTuple):
    """Row numbers on each side of a split, and their class codes."""

    train: np.ndarray
    test: np.ndarray
    y_train: np.ndarray
    y_test: np.ndarray


def coded_folds(y: np.ndarray, groups: np.ndarray, seed: int | None) -> list[CodedFold]:
    """Five folds by group, each with its training and held-out classes counted from 0 anew.

    Held-out rows of a class that the fold cannot train on are left out.
    """
    folds = []
    for train, test in tuning_folds(y, groups, 5, seed):
        present, codes = np.unique(y[train], return_inverse=True)
        test = test[np.isin(y[test], present)]
        if len(test):
            folds.append(CodedFold(train, test, codes, np.searchsorted(present, y[test])))
    return folds
