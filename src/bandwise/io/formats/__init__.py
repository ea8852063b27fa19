"""One module per family of files. Each gives the spectra as they are stored."""

import lazy_loader

# Only the format that is met is loaded.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
