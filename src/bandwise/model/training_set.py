"""The training spectra, where they came from, and how to know them again."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree

from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.spectra.binning import binned

SIGNATURE_POINTS = 24
CLOSENESS = 0.12


@dataclass(frozen=True, eq=False)
class KeptSpectra:
    """The training spectra before any averaging, in single precision."""

    values: np.ndarray
    axis: np.ndarray
    unit: str | None
    kind: str | None
    names: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    additions: np.ndarray

    @classmethod
    def of(cls, spectra: LabelledSpectra) -> Self:
        facts = (spectra.axis.copy(), spectra.unit, spectra.kind)
        columns = (spectra.names, spectra.labels, spectra.groups, spectra.additions)
        return cls(spectra.values.astype(np.float32), *facts, *columns)

    def as_spectra(self, source: str) -> LabelledSpectra:
        spectra = Spectra(
            self.values, self.axis, self.unit, groups=self.groups, names=self.names, source=source
        )
        labelled = LabelledSpectra.of(spectra.replace(kind=self.kind), self.labels)
        return labelled.as_addition(self.additions)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    source: str
    n_spectra: int
    n_groups: int
    sha256: str
    notes: list[str]
    signatures: np.ndarray
    """Each spectrum in a few bins, which survive rounding and a change of file format."""
    kept: KeptSpectra | None = None
    """None in a model of format 1."""
    files: list[str] = field(default_factory=list)
    """The names of all the files that were read for it."""
    history: list[dict[str, Any]] = field(default_factory=list)
    """For each update, the oldest first: the hash of the model before it, and what it changed."""

    @classmethod
    def of(
        cls, spectra: LabelledSpectra, measured: LabelledSpectra, needed: np.ndarray | slice
    ) -> Self:
        """`measured` is before any averaging, and the model reads its `needed` points."""
        return cls(
            spectra.source,
            len(spectra),
            len(np.unique(spectra.groups)),
            data_hash(spectra),
            list(spectra.notes),
            signatures_of(measured.values[:, needed]),
            KeptSpectra.of(measured),
            list(measured.files),
        )

    def holds(self, values: np.ndarray) -> np.ndarray:
        """For each row, whether it is a training spectrum."""
        return held_already(self.signatures, values)


def signatures_of(values: np.ndarray) -> np.ndarray:
    return np.unique(_signatures(values), axis=0)


def held_already(signatures: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, whether it is far closer to one of the signatures than any other one is."""
    # In very few dimensions, a new spectrum can fall close by chance.
    closeness = CLOSENESS if signatures.shape[1] >= 8 else 1e-3
    tree = KDTree(signatures)
    distances, nearest = tree.query(_signatures(values))
    apart = tree.query(signatures[nearest], k=2)[0][:, 1]
    return distances < closeness * np.minimum(apart, np.median(apart))


def data_hash(spectra: LabelledSpectra) -> str:
    """The SHA-256 of the values, the axis, the labels and the groups."""
    digest = hashlib.sha256(np.ascontiguousarray(spectra.values, dtype="<f8").data)
    digest.update(spectra.axis.astype("<f8").tobytes())
    digest.update(json.dumps([spectra.labels.tolist(), spectra.groups.tolist()]).encode())
    return digest.hexdigest()


def _signatures(values: np.ndarray) -> np.ndarray:
    return binned(values, np.arange(0, values.shape[1], -(-values.shape[1] // SIGNATURE_POINTS)))
