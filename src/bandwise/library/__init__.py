"""Searching a library of reference spectra."""
