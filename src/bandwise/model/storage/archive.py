"""The container of a model: a zip of one JSON document, and arrays in NumPy's .npy format.

To the rest of the program the document is one tree of dicts, lists, plain values and arrays.
"""

import hashlib
import json
import math
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.utils.atomic import PathLike

DOCUMENT = "model.json"
DIGEST = "content_sha256"
Document = dict[str, Any]


def pack(document: Document) -> bytes:
    """The same document always gives the same bytes."""
    arrays: dict[int, tuple[int, np.ndarray]] = {}
    tree = _as_json(document, arrays)
    tree[DIGEST] = _digest(tree, [array for _, array in arrays.values()])
    text = json.dumps(tree, allow_nan=False)
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(_entry(DOCUMENT), text)
        for number, array in arrays.values():
            with archive.open(_entry(f"arrays/{number}.npy"), "w") as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)
    _check_size(content.tell(), "The model")
    return content.getvalue()


def read_bytes(path: PathLike) -> bytes:
    try:
        _check_size(Path(path).stat().st_size, path)
        return Path(path).read_bytes()
    except OSError as error:
        raise BandwiseError(
            f"cannot be opened ({error.strerror}).", "Give a model file made by train.", source=path
        ) from error


def unpack(content: bytes, source: object) -> tuple[Document, bool | None]:
    """The document, and whether it is as it was packed. None means that it has no digest."""
    if not content.startswith(b"PK"):
        raise BandwiseError(
            "is not a Bandwise model.", "Give a model file made by train.", source=source
        )
    with zipfile.ZipFile(BytesIO(content)) as archive:
        _check_size(sum(entry.file_size for entry in archive.infolist()), source)
        count = sum(name.endswith(".npy") for name in archive.namelist())
        entries = (archive.read(f"arrays/{number}.npy") for number in range(count))
        arrays = [np.lib.format.read_array(BytesIO(entry)) for entry in entries]
        text = archive.read(DOCUMENT)
    tree = json.loads(text)
    stated = tree.get(DIGEST)
    intact = None if stated is None else stated == _digest(tree, arrays)
    return json.loads(text, object_hook=lambda node: _as_value(node, arrays)), intact


def _digest(tree: Document, arrays: list[np.ndarray]) -> str:
    """Of the content, so that neither the compression nor the layout of the JSON changes it."""
    content = {key: node for key, node in tree.items() if key != DIGEST}
    digest = hashlib.sha256(json.dumps(content).encode())
    for array in arrays:
        digest.update(f"{array.dtype.str}{array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def _as_json(node: Any, arrays: dict[int, tuple[int, np.ndarray]]) -> Any:
    """`arrays` gathers the numeric arrays by identity, so that a shared one is stored once."""
    match node:
        case dict():
            return {key: _as_json(item, arrays) for key, item in node.items()}
        case list() | tuple() | range():
            return [_as_json(item, arrays) for item in node]
        case np.generic():
            return _as_json(node.item(), arrays)
        case float() if not math.isfinite(node):
            return {"type": "number", "value": str(node)}
        case np.ndarray() if node.dtype.kind in "UO":
            return {"type": "text", "items": node.tolist()}
        case np.ndarray():
            number, _ = arrays.setdefault(id(node), (len(arrays), node))
            return {"type": "array", "number": number}
    return node


def _as_value(node: Document, arrays: list[np.ndarray]) -> Any:
    match node:
        case {"type": "number", "value": value}:
            return float(value)
        case {"type": "text", "items": items}:
            return np.array(items, dtype=str)
        case {"type": "array", "number": number}:
            return arrays[number]
    return node


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.create_system = 3  # or a model saved again on Windows would get another hash
    return entry


def _check_size(size: int, source: object) -> None:
    if size > limits.MODEL_BYTES:
        raise BandwiseError(
            f"unpacks to {size / 1e6:,.0f} MB, and the limit for a model is "
            f"{limits.MODEL_BYTES / 1e6:,.0f} MB.",
            "Train on fewer spectra, points or classes.",
            source=source,
        )
