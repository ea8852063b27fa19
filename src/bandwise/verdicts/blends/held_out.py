"""The filters' estimates for training spectra, each from filters that never saw its sample."""

from typing import NamedTuple

import numpy as np

from bandwise.utils.codes import codes_of
from bandwise.verdicts.blends.filters import MatchedFilter, Scores

PRIOR_GROUPS = 5
"""A pair's own variance counts half when its main class has this many samples."""
CHUNK_VALUES = 4_000_000


class HeldOut(NamedTuple):
    """Of one view, as rows x classes."""

    shares: np.ndarray
    """Of each class, in the class that the row was taken for."""
    log_residuals: np.ndarray
    shares_as_added: np.ndarray
    """Of the row's own class, in each class. They are near 1."""
    log_residuals_as_added: np.ndarray


def held_out_estimates(
    rows: Scores, y: np.ndarray, taken_for: np.ndarray, folds: list[np.ndarray], shrinkage: float
) -> HeldOut:
    """`folds` holds the row numbers of each fold."""
    n_classes = y.max() + 1
    held_out = HeldOut(*np.empty((4, len(y), n_classes)))
    for test in folds:
        # A class with no other sample has to keep this one.
        stays = np.bincount(y[test], minlength=n_classes) == np.bincount(y)
        train = ~np.isin(np.arange(len(y)), test) | stays[y]
        matched = MatchedFilter.fit(rows.scores[train], y[train], shrinkage)
        for part in np.array_split(test, 1 + len(test) * n_classes**2 // CHUNK_VALUES):
            shares, residuals, _ = matched.estimates(rows.of_rows(part), np.arange(n_classes))
            each = np.arange(len(part))
            held_out.shares[part] = shares[taken_for[part], each]
            held_out.log_residuals[part] = np.log(residuals[taken_for[part], each])
            held_out.shares_as_added[part] = shares[:, each, y[part]].T
            held_out.log_residuals_as_added[part] = np.log(residuals[:, each, y[part]].T)
    return held_out


class Variances(NamedTuple):
    per_pair: np.ndarray
    """Main classes x added classes."""
    per_row: np.ndarray
    """Rows x added classes: the same for each row's main class, without that row's sample."""


def share_variances(
    shares: np.ndarray, expected: np.ndarray, main: np.ndarray, groups: np.ndarray, pure: np.ndarray
) -> Variances:
    """Of the shares in the `pure` rows. A class of few samples borrows from what is `expected`.

    A row that helped to estimate its own variance could never look far out, and limits set by such
    rows would be too tight for new ones.
    """
    n_classes = len(expected)
    samples = codes_of(groups * n_classes + main)
    squares = np.c_[shares**2, np.ones(len(main))] * pure[:, None]
    by_sample = _sums(squares, samples, samples.max() + 1)
    by_class = _sums(squares, main, n_classes)
    counted = (by_sample[:, -1] > 0)[samples]
    n_groups = np.bincount(main, counted / np.bincount(samples)[samples], n_classes)

    seen = ~np.eye(n_classes, dtype=bool) & (n_groups > 0)[:, None]
    ratios = _means(by_class)[seen] / expected[seen]
    prior = expected * np.exp(np.log(ratios + 1e-9).mean())

    def shrunk(sums: np.ndarray, count: np.ndarray, prior: np.ndarray) -> np.ndarray:
        own_share = (count / (count + PRIOR_GROUPS))[:, None]
        return own_share * _means(sums) + (1 - own_share) * prior + 1e-12

    without_own = np.maximum(by_class[main] - by_sample[samples], 0)
    return Variances(
        shrunk(by_class, n_groups, prior),
        shrunk(without_own, n_groups[main] - counted, prior[main]),
    )


def _sums(values: np.ndarray, codes: np.ndarray, count: int) -> np.ndarray:
    sums = np.zeros((count, values.shape[1]))
    np.add.at(sums, codes, values)
    return sums


def _means(sums: np.ndarray) -> np.ndarray:
    """The last column of `sums` is the count."""
    return sums[:, :-1] / np.maximum(sums[:, -1:], 1)
