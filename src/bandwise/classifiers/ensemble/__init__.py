"""The default method: kernel ridge regression on many views of a spectrum."""
