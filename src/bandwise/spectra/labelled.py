"""Spectra that are ready to learn from."""

from typing import Self

import numpy as np

from bandwise.spectra.spectra import Spectra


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
