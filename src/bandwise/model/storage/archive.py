"""The model file: a zip of one JSON document and arrays in NumPy's .npy format."""

import json
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.model.storage.schema import decode, encode
from bandwise.utils.atomic import PathLike

FORMAT = "bandwise-model"
FORMAT_VERSION = 1
DOCUMENT = "model.json"


class Refusal(BandwiseError):
    """A fault of the file that already has its own message."""


def pack(parts: dict[str, Any], summary: dict[str, Any]) -> bytes:
    """The same model always gives the same bytes. The summary is for other programs to read."""
    arrays: list[np.ndarray] = []
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "summary": summary,
        "parts": {name: encode(part, arrays) for name, part in parts.items()},
    }
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(_member(DOCUMENT), json.dumps(document, allow_nan=False))
        for number, array in enumerate(arrays):
            with archive.open(_member(f"arrays/{number}.npy"), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    _check_size(content.tell(), "The model")
    return content.getvalue()


def read_bytes(path: PathLike) -> bytes:
    try:
        _check_size(Path(path).stat().st_size, path)
        return Path(path).read_bytes()
    except OSError as error:
        raise Refusal(
            f"{path}: cannot be opened ({error.strerror}). Give a model file made by train."
        ) from error


def unpack(content: bytes, source: object) -> dict[str, Any]:
    if not content.startswith(b"PK"):
        raise Refusal(f"{source}: is not a Bandwise model. Give a model file made by train.")
    with zipfile.ZipFile(BytesIO(content)) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), source)
        document = json.loads(archive.read(DOCUMENT))
        if document["format"] != FORMAT:
            raise ValueError("another format")
        if document["format_version"] > FORMAT_VERSION:
            raise Refusal(
                f"{source}: has model format {document['format_version']}, which is newer than "
                f"this Bandwise can read ({FORMAT_VERSION}). Upgrade Bandwise."
            )
        count = sum(name.endswith(".npy") for name in archive.namelist())
        arrays = [
            np.lib.format.read_array(BytesIO(archive.read(f"arrays/{number}.npy")))
            for number in range(count)
        ]
    return {name: decode(node, arrays) for name, node in document["parts"].items()}


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.create_system = 3  # or a model saved again on Windows would get another hash
    return member


def _check_size(size: int, source: object) -> None:
    if size > limits.MODEL_BYTES:
        raise Refusal(
            f"{source}: unpacks to {size / 1e6:,.0f} MB, and the limit for a model is "
            f"{limits.MODEL_BYTES / 1e6:,.0f} MB. Train on fewer spectra, points or classes."
        )
