"""How the ensemble turns its members' outputs into one set of probabilities.

Each member is read out twice: as it is, and through an LDA of its held-out outputs, which undoes
the way least squares masks a class that lies between others. All read-outs are averaged, since a
small set cannot afford to choose among them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from bandwise.linalg.softmax import fit_sharpness, softmax

WEIGHT_POWER = 3
LDA_WEIGHT = 3
TEAM_SHARE = 0.5
"""Of the weight, the share that goes to members whose errors cancel. The rest goes by merit."""
COVARIANCE_FLOOR = 0.05
PRIOR_ROWS = 5
"""The mean output of a class is drawn towards the pattern of all classes, as by this many rows."""


@dataclass(frozen=True, eq=False)
class Readout:
    """One member's opinion: the softmax of `outputs @ matrix + offset`, and how much it counts."""

    matrix: np.ndarray
    offset: np.ndarray
    weight: float


def mixed_probabilities(readouts: list[list[Readout]], outputs: np.ndarray) -> np.ndarray:
    """Rows x classes, from each member's read-outs and its outputs (rows x classes)."""
    # With classes in rows, since sums over a short last axis are slow.
    mixed, total = np.zeros(outputs[0].T.shape), 0.0
    for own, output in zip(readouts, outputs, strict=True):
        for readout in own:
            logits = readout.matrix.T @ output.T + readout.offset[:, None]
            mixed += readout.weight * softmax(logits, axis=0)
            total += readout.weight
    return mixed.T / total


def fit_readouts(held_out: np.ndarray, y: np.ndarray) -> list[list[Readout]]:
    """For each member, from held-out outputs (members x rows x classes)."""
    members, _, k = held_out.shape
    priors = np.bincount(y) / len(y)
    matrices = np.zeros((members, 2, k, k))
    offsets = np.zeros((members, 2, k))
    losses = np.empty((members, 2))
    matrices[:, 0] = np.eye(k)
    matrices[:, 1], offsets[:, 1] = _lda(held_out, y, priors)
    for way in range(2):
        logits = held_out @ matrices[:, way] + offsets[:, way, None]
        sharpness, losses[:, way] = fit_sharpness(logits, y, smoothing=2 / (len(y) + 4))
        matrices[:, way] *= sharpness[:, None, None]
        offsets[:, way] *= sharpness[:, None]
    # Holding a group out makes its class rarer. Where a member has learnt little else, an LDA
    # would learn to read that backwards, and look perfect.
    learnt_little = losses[:, 0] > 0.8 * -(priors @ np.log(priors))
    losses[learnt_little | (k == 2), 1] = np.inf
    weights = (losses.min() / losses) ** WEIGHT_POWER
    weights[:, 1] *= LDA_WEIGHT
    by_merit = weights / weights.sum()
    within_members = weights / weights.sum(axis=1, keepdims=True)
    as_a_team = within_members * _least_error_weights(held_out, y)[:, None]
    weights = (1 - TEAM_SHARE) * by_merit + TEAM_SHARE * as_a_team
    return [
        [
            Readout(matrices[m, way], offsets[m, way], weights[m, way])
            for way in np.flatnonzero(weights[m])
        ]
        for m in range(members)
    ]


def _least_error_weights(held_out: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The members' shares in the mean output with the least squared error. Many are 0."""
    errors = (held_out - np.eye(held_out.shape[2])[y]).reshape(len(held_out), -1)
    products = errors @ errors.T
    products += np.diag(np.diag(products) / 2 + 1e-12)  # or luck would pick a few members
    root = np.linalg.cholesky(products)
    weights, _ = nnls(root.T, np.linalg.solve(root, np.ones(len(root))))
    return weights / weights.sum()


def _lda(outputs: np.ndarray, y: np.ndarray, priors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    k, counts = len(priors), priors[:, None] * len(y)
    sums = np.eye(k)[y].T @ outputs
    deviations = outputs - (sums / counts)[:, y]
    covariance = deviations.mT @ deviations / len(y)
    floor = COVARIANCE_FLOOR * np.trace(covariance, axis1=1, axis2=2) / k + 1e-9
    own = np.trace(sums, axis1=1, axis2=2)[:, None, None] / len(y)
    pattern = np.where(np.eye(k), own, (1 - own) / (k - 1))
    means = (sums + PRIOR_ROWS * pattern) / (counts + PRIOR_ROWS)
    matrices = np.linalg.solve(covariance + floor[:, None, None] * np.eye(k), means.mT)
    return matrices, np.log(priors) - (matrices * means.mT).sum(axis=1) / 2
