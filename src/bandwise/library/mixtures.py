"""Pairs of substances that together explain a sample much better than any one does."""

from typing import NamedTuple

import numpy as np

from bandwise.library.index import Index

UNEXPLAINED = 0.5
"""A pair leaves at most this share of what the best single reference leaves unexplained."""
DISTANCE = 0.6
"""And the distance of its score from 1 is at most this share of the best substance's."""
LEAST_SCORE = 0.6
LEAST_PART = 0.1
"""Of the sample's signal. A smaller part is as likely to be a stain or a baseline."""


class Mixture(NamedTuple):
    """Two references by their numbers in the library."""

    references: tuple[int, int]
    amounts: tuple[float, float]
    """What each reference is multiplied by, up to one factor."""
    score: float


class _Pairs(NamedTuple):
    references: np.ndarray
    parts: np.ndarray
    unexplained: np.ndarray


def mixtures(
    index: Index, substances: np.ndarray, vectors: np.ndarray, best: np.ndarray, scores: np.ndarray
) -> dict[int, Mixture]:
    """The samples that are mixtures, by row.

    Parameters
    ----------
    index : Index
    substances : ndarray of shape (n_references,)
        The substance of each reference in the index.
    vectors : ndarray of shape (n_samples, n_features)
        The samples in the index's metric.
    best, scores : ndarray of shape (n_samples,)
        Each sample's closest reference in the index, and the score of its substance.
    """
    samples = index.metric.additive_part(vectors)
    alone = 1 - np.sum(samples * index.additive[best], axis=1) ** 2
    pairs = _with_partners(samples, best, index.additive, substances)
    rows = np.flatnonzero(pairs.unexplained < 0.8 * alone)
    if not len(rows):
        return {}
    # The best single hit may only resemble the mixture, as a copolymer does.
    first = _Pairs(*(field[rows] for field in pairs))
    second = _with_partners(samples[rows], first.references[:, 1], index.additive, substances)
    found: dict[int, Mixture] = {}
    for pairs in (first, second):
        amounts, pair_scores = _blended(index, pairs, vectors[rows])
        convincing = (
            (pairs.unexplained < UNEXPLAINED * alone[rows])
            & (pairs.parts.min(axis=1) > LEAST_PART * pairs.parts.sum(axis=1))
            & (1 - pair_scores < DISTANCE * (1 - scores[rows]) - 1e-3)
            & (pair_scores > LEAST_SCORE)
        )
        for place in np.flatnonzero(convincing):
            row = int(rows[place])
            if row not in found or pair_scores[place] > found[row].score:
                references = pairs.references[place] + index.section.rows.start
                found[row] = Mixture(
                    tuple(references), tuple(amounts[place]), float(pair_scores[place])
                )
    return found


def _with_partners(
    samples: np.ndarray, firsts: np.ndarray, references: np.ndarray, substances: np.ndarray
) -> _Pairs:
    """For each sample, the reference of another substance that adds most to its first one."""
    first = references[firsts]
    along = np.sum(samples * first, axis=1)
    residuals = samples - along[:, None] * first
    # A reference's gain is its product with the residual, once the first is taken out of it.
    gains = residuals @ references.T
    lengths = first @ references.T
    np.square(lengths, out=lengths)
    np.sqrt(np.subtract(np.float32(1.0001), lengths, out=lengths), out=lengths)
    gains /= lengths
    gains[substances[firsts, None] == substances] = -np.inf
    seconds = gains.argmax(axis=1)
    gain = np.maximum(gains[np.arange(len(samples)), seconds], 0)
    second_part = gain / lengths[np.arange(len(samples)), seconds]
    first_part = along - second_part * np.sum(first * references[seconds], axis=1)
    parts = np.c_[first_part, second_part]
    return _Pairs(np.c_[firsts, seconds], parts, 1 - along**2 - gain**2)


def _blended(index: Index, pairs: _Pairs, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The amounts in each pair, and the score that their sum would have as a reference."""
    values = index.values(pairs.references.ravel())
    amounts = pairs.parts.ravel() / (index.metric.strengths(values) + 1e-300)
    blends = (amounts[:, None] * values).reshape(len(vectors), 2, -1).sum(axis=1)
    return amounts.reshape(-1, 2), np.sum(index.metric.vectors(blends) * vectors, axis=1)
