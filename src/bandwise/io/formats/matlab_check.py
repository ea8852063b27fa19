"""Checking a MATLAB file's structure first, since SciPy's reader can crash on a damaged one."""

import math
import struct
import zlib

from bandwise import limits

_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CHAR, _SPARSE, _LAST_NUMERIC = 4, 5, 15
_COMPLEX = 0x800

Element = tuple[int, memoryview]


def check_structure(raw: bytes) -> None:
    """Raise unless each element of a level 5 file has a known type and fits its parent."""
    if not raw.startswith(b"MATLAB 5"):
        return
    order, unpacked = "<" if raw[126:128] == b"IM" else ">", 0
    for kind, content in _elements(memoryview(raw)[128:], order):
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            content = memoryview(stream.decompress(content, limits.FILE_BYTES + 1 - unpacked))
            limits.check_bytes(unpacked := unpacked + len(content), "or more unpacked")
            ((kind, content),) = _elements(content, order)
        _check(kind, content, order)


def _elements(data: memoryview, order: str) -> list[Element]:
    found, at = [], 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        start, end = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:  # a small element shares its tag's eight bytes
            kind, size, start, end = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        if start + size > min(end, len(data)):
            raise ValueError("an element is longer than its space")
        found.append((kind, data[start : start + size]))
        at = end
    return found


def _check(kind: int, content: memoryview, order: str) -> None:
    if kind in _DATA_TYPES or (kind == _MATRIX and not content):
        return
    if kind != _MATRIX:
        raise ValueError("an element is of no known type")
    parts = _elements(content, order)
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    matrix_class = flags & 0xFF
    if matrix_class <= _LAST_NUMERIC:
        shape = struct.unpack(f"{order}{len(parts[1][1]) // 4}i", parts[1][1])
        plain = [kind in _DATA_TYPES for kind, _ in parts[3:]]
        n_plain = (3 if matrix_class == _SPARSE else 1) + bool(flags & _COMPLEX)
        if matrix_class >= _CHAR and plain != [True] * n_plain:
            raise ValueError("a matrix lacks its values")
        if (
            len(shape) < 2
            or min(shape) < 0
            or (matrix_class != _SPARSE and math.prod(shape) > len(content))
        ):
            raise ValueError("a matrix is larger than its content")
    for part in parts:
        _check(*part, order)
