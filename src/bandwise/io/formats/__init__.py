"""One module per family of files. Each gives the spectra as they are stored."""
