"""Spectra, their axes and kinds, and the operations that learn nothing from them."""

from bandwise.spectra.labelled import LabelledSpectra
from bandwise.spectra.spectra import Spectra

__all__ = ["LabelledSpectra", "Spectra"]
