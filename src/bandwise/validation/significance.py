"""Whether methods tested on the same rows differ by more than the luck of the samples."""

from collections.abc import Sequence

import numpy as np

from bandwise.utils.chunks import chunks
from bandwise.utils.codes import codes_of
from bandwise.validation.metrics import Performance

FLIPS = 4999


def paired_p_values(performances: Sequence[Performance]) -> np.ndarray:
    """Two-sided p-values for every pair, adjusted for having looked at all pairs.

    If two methods are equally good, each group's difference in right answers is as likely to have
    the other sign. A group flips whole, so its replicates and repeats count once. Each pair is
    ranked against the largest statistic of any pair under the same flips.
    """
    groups = codes_of(performances[0].groups)
    hits = np.column_stack([np.bincount(groups, each.correct) for each in performances])
    hits = hits[np.ptp(hits, axis=1) > 0]
    products = hits.T @ hits
    squares = np.diag(products)
    squared_differences = squares + squares[:, None] - 2 * products
    spreads = np.sqrt(np.maximum(squared_differences, 1))

    def statistics(totals: np.ndarray) -> np.ndarray:
        return np.abs(totals[..., None] - totals[..., None, :]) / spreads

    rng = np.random.default_rng(0)
    largest: list[float] = []
    for batch in chunks(FLIPS, 250):
        signs = rng.choice([-1.0, 1], (batch.stop - batch.start, len(hits)))
        largest.extend(statistics(signs @ hits).max(axis=(1, 2)))
    observed = statistics(hits.sum(axis=0))
    as_large = FLIPS - np.searchsorted(np.sort(largest), observed - 1e-9)
    return (1 + as_large) / (1 + FLIPS)
