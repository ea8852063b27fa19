import numpy as np
import pytest


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or rows of cells under a name, and returns the path."""

    def write(content, name="data.csv", encoding="utf-8"):
        if not isinstance(content, str | bytes):
            content = "".join(",".join(map(str, row)) + "\n" for row in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def save_spectrum(save):
    """Writes a two-column file of a band whose height is `height`, in absorbance by default."""

    def write(name, height=1.0, axis=None, header="", convert=lambda values: values):
        axis = np.arange(1000.0, 1100, 2) if axis is None else axis
        wavenumbers = 1e7 / axis if header.startswith("nm") else axis
        values = convert(0.1 + 0.5 * height * np.exp(-(((wavenumbers - 1050) / 20) ** 2)))
        return save([[header]] * bool(header) + list(zip(axis, values, strict=True)), name)

    return write
