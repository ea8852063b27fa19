"""How the ensemble turns its members' outputs into one set of probabilities.

Each member is read out twice: as it is, and through an LDA of its held-out outputs, which undoes
the way least squares masks a class that lies between others. All read-outs are averaged, since a
small set cannot afford to choose among them.
"""

from typing import NamedTuple

import numpy as np

from bandwise.linalg.softmax import fit_sharpness, softmax

WEIGHT_POWER = 3
COVARIANCE_FLOOR = 0.05
PRIOR_ROWS = 5
"""The mean output of a class is drawn towards the pattern of all classes, as by this many rows."""


class Readouts(NamedTuple):
    """Per member and read-out: logits are `outputs @ matrix + offset`."""

    matrices: np.ndarray
    offsets: np.ndarray
    weights: np.ndarray

    def mix(self, outputs: np.ndarray) -> np.ndarray:
        """Probabilities (rows x classes) from outputs (members x rows x classes)."""
        mixed = np.zeros(outputs.shape[:0:-1])
        for member, way in np.argwhere(self.weights):
            logits = self.matrices[member, way].T @ outputs[member].T
            logits += self.offsets[member, way, :, None]
            mixed += self.weights[member, way] * softmax(logits, axis=0)
        return mixed.T / self.weights.sum()


def fit_readouts(held_out: np.ndarray, y: np.ndarray) -> Readouts:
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
    return Readouts(matrices, offsets, weights / weights.sum())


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
