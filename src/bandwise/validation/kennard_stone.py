"""Single splits by Kennard-Stone, which picks the samples that differ most."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bandwise.errors import BandwiseError, Option
from bandwise.linalg.kernels import squared_distances
from bandwise.linalg.row_space import squared_norms
from bandwise.utils.chunks import chunks
from bandwise.utils.codes import codes_of
from bandwise.validation.splits import Split, class_counts

TEST_SHARE = 0.25
MAX_GROUPS = 20_000
"""Every pair of groups is compared, so time grows as the square."""


def kennard_stone_order(X: np.ndarray, count: int) -> np.ndarray:
    """The two rows farthest apart, then each time the row farthest from all those chosen."""
    if len(X) > MAX_GROUPS:
        raise BandwiseError(
            f"Kennard-Stone takes up to {MAX_GROUPS:,} samples, not {len(X):,}.",
            "Use {}.",
            Option("split", "cv"),
        )
    X = X - X.mean(axis=0)
    batches = chunks(len(X), 1000)
    reach = np.concatenate([squared_distances(X[rows], X).max(axis=1) for rows in batches])
    chosen = [int(np.argmax(reach >= reach.max() * (1 - 1e-12)))]
    norms = squared_norms(X)
    nearest = np.full(len(X), np.inf)
    gram = X @ X.T if len(X) < X.shape[1] else None  # no larger than X, and far quicker to read
    while len(chosen) < count:
        last = chosen[-1]
        products = X @ X[last] if gram is None else gram[last]
        np.minimum(nearest, norms + norms[last] - 2 * products, out=nearest)
        nearest[last] = -np.inf
        chosen.append(int(nearest.argmax()))
    return np.array(chosen)[:count]


def kennard_stone(
    X: np.ndarray, labels: ArrayLike, groups: ArrayLike, test_share: float = TEST_SHARE
) -> Split:
    """Train on the groups whose mean spectra differ most. Every class keeps one to train on."""
    means = _group_means(X, groups)
    counts = class_counts(labels, groups)
    order = kennard_stone_order(means, len(means))
    (count,) = _calibration_counts(np.array([len(means)]), test_share)
    return _split(order[:count], order, counts, groups)


def rank_ks(
    X: np.ndarray, labels: ArrayLike, groups: ArrayLike, test_share: float = TEST_SHARE
) -> Split:
    """Test on the groups that differ most within each class, as the K-L paper does.

    A group that spans classes counts for its largest.
    """
    means = _group_means(X, groups)
    counts = class_counts(labels, groups)
    classes = counts.argmax(axis=1)
    members = [np.flatnonzero(classes == code) for code in np.unique(classes)]
    quotas = _calibration_counts(np.array([len(own) for own in members]), test_share)
    tested = [
        own[kennard_stone_order(means[own], len(own) - quota)]
        for own, quota in zip(members, quotas, strict=True)
    ]
    everyone = np.arange(len(means))
    return _split(np.setdiff1d(everyone, np.concatenate(tested)), everyone, counts, groups)


def split_counts(labels: ArrayLike, groups: ArrayLike, split: Split) -> pd.DataFrame:
    """Per class, the samples (groups) and spectra in the calibration and the prediction set."""
    rows = pd.DataFrame({"class": np.asarray(labels), "group": np.asarray(groups)})
    parts = {"": rows, "calibration_": rows.iloc[split[0]], "prediction_": rows.iloc[split[1]]}
    columns = {
        prefix + counted: part.groupby("class")["group"].agg(how)
        for counted, how in (("samples", "nunique"), ("spectra", "size"))
        for prefix, part in parts.items()
    }
    return pd.DataFrame(columns).fillna(0).astype(int)


def _calibration_counts(sizes: np.ndarray, test_share: float) -> np.ndarray:
    """Share out the test groups by largest remainder, ties to the smaller class."""
    if not 0 < test_share < 1:
        raise BandwiseError(f"The test share is {test_share}.", "It must be between 0 and 1.")
    tested, remainders = np.divmod(sizes * test_share, 1)
    by_remainder = np.lexsort((sizes, -remainders))
    left_over = round(remainders.sum())
    tested[by_remainder[:left_over]] += 1
    tested = np.maximum(tested, 1)
    return np.maximum(sizes - tested, 1).astype(int)


def _group_means(X: np.ndarray, groups: ArrayLike) -> np.ndarray:
    return pd.DataFrame(X).groupby(codes_of(groups)).mean().to_numpy()


def _split(chosen: np.ndarray, order: np.ndarray, counts: np.ndarray, groups: ArrayLike) -> Split:
    """Rows of the chosen groups, with the first in `order` of any class that they lack."""
    missing = ~counts[chosen].any(axis=0)
    has_missing_class = counts[order][:, missing] > 0
    rescued = order[has_missing_class.argmax(axis=0)]
    calibration = np.isin(codes_of(groups), np.r_[chosen, rescued])
    return np.flatnonzero(calibration), np.flatnonzero(~calibration)
