"""A record of the training spectra: enough to describe them, and to know them again."""

import hashlib
import json
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned

SIGNATURE_POINTS = 24
CLOSENESS = 0.12


@dataclass(frozen=True, eq=False)
class TrainingSet:
    source: str
    n_spectra: int
    n_groups: int
    sha256: str
    notes: list[str]
    signatures: np.ndarray
    """Each spectrum in a few bins, which survive rounding and a change of file format."""

    @classmethod
    def of(cls, spectra: LabelledSpectra, measured: np.ndarray) -> Self:
        """`measured` holds the model's points of every spectrum, before any averaging."""
        signatures = np.unique(_signatures(measured), axis=0)
        return cls(
            spectra.source,
            len(spectra),
            len(np.unique(spectra.groups)),
            data_hash(spectra),
            list(spectra.notes),
            signatures,
        )

    def holds(self, values: np.ndarray) -> np.ndarray:
        """For each row, whether it is far closer to a training spectrum than any other one is."""
        # In very few dimensions, a new spectrum can fall close by chance.
        closeness = CLOSENESS if self.signatures.shape[1] >= 8 else 1e-3
        tree = KDTree(self.signatures)
        distances, nearest = tree.query(_signatures(values))
        apart = tree.query(self.signatures[nearest], k=2)[0][:, 1]
        return distances < closeness * np.minimum(apart, np.median(apart))


def data_hash(spectra: LabelledSpectra) -> str:
    """The SHA-256 of the values, the axis, the labels and the groups."""
    digest = hashlib.sha256(np.ascontiguousarray(spectra.values, dtype="<f8").data)
    digest.update(spectra.axis.astype("<f8").tobytes())
    digest.update(json.dumps([spectra.labels.tolist(), spectra.groups.tolist()]).encode())
    return digest.hexdigest()


def _signatures(values: np.ndarray) -> np.ndarray:
    return binned(values, np.arange(0, values.shape[1], -(-values.shape[1] // SIGNATURE_POINTS)))
