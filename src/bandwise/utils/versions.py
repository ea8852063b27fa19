"""The software behind a result."""

import platform
from importlib.metadata import version

from bandwise import __version__


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn")}
    return {"bandwise": __version__, "python": platform.python_version(), **libraries}
