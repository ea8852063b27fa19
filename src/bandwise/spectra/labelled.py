"""Spectra that are ready to learn from."""

from typing import Self

import numpy as np

from bandwise.spectra.spectra import Spectra

ADDITION = "(update)"
"""The title of the column that says with which update of a model each row came."""


class LabelledSpectra(Spectra):
    """Spectra that always have `labels` and `groups`. A blank group is not yet known."""

    labels: np.ndarray
    groups: np.ndarray

    @classmethod
    def of(cls, spectra: Spectra, labels: np.ndarray) -> Self:
        """The spectra with these labels, and with the groups that they have."""
        groups = np.full(len(spectra), "") if spectra.groups is None else spectra.groups
        labelled = cls.__new__(cls)
        vars(labelled).update(vars(spectra), labels=labels, groups=groups)
        return labelled

    @property
    def additions(self) -> np.ndarray:
        """For each row, the number of the update that brought it, or 0."""
        return self.metadata.get(ADDITION, np.zeros(len(self))).astype(int)

    def as_addition(self, numbers: np.ndarray | int) -> Self:
        """With these `additions`, and no other metadata."""
        return self.replace(metadata={ADDITION: np.broadcast_to(numbers, len(self)).astype(str)})

    def followed_by(self, *others: Self) -> Self:
        """With more rows on the same axis. Of the metadata, only the `additions` are kept."""
        parts = (self, *others)
        columns = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in ("values", "names", "labels", "groups")
        }
        additions = np.concatenate([part.additions for part in parts])
        return self.replace(**columns).as_addition(additions)

    def _kept_apart(self) -> list[np.ndarray]:
        return [self.labels, self.additions]
