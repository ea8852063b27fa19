"""From the cells of a text file or a worksheet to spectra."""
