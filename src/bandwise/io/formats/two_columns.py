"""Text with a position and a value on each line, as most instruments export one spectrum."""

import codecs
import re

import numpy as np

from bandwise import limits
from bandwise.io.block import Block
from bandwise.io.tables.declarations import column_titles, declared_around
from bandwise.io.tables.numbers import NUMBER, plain_numbers

_PAIR = re.compile(rf"(?m)^[ \t]*{NUMBER}([ \t]*[,;][ \t]*|[ \t]+){NUMBER}[ \t\r]*\n".encode())
_STARTS_WITH_NUMBER = re.compile(r"[\s\"]*[-+.]?\d")
_ENDS_WITH_NUMBER = re.compile(rf"[\s,;]{NUMBER}[\s,;\"]*$")
_FOOTER = re.compile(rb"\n(?![ \t]*[-+.\d])")
_MARGIN_BYTES = 16_000


def read_two_columns(raw: bytes, layout: str | None) -> Block | None:
    """A folder holds thousands of these, so they skip the search for a layout.

    Anything irregular gives None, and the general reader decides.
    """
    if layout not in (None, "columns") or len(raw) > 40 * limits.POINTS:
        return None
    raw = raw.removeprefix(codecs.BOM_UTF8)
    if not (pair := _PAIR.search(raw, 0, _MARGIN_BYTES)):
        return None
    footer = _FOOTER.search(raw, max(pair.start(), len(raw) - _MARGIN_BYTES // 4))
    start = pair.start()
    end = footer.start() if footer else len(raw)
    values = _pairs(raw[start:end].rstrip(), pair[1])
    if values is None or len(values) < 20:
        return None
    ascending = values if values[0, 0] < values[-1, 0] else values[::-1]
    axis, measured = ascending[:, 0].copy(), ascending[:, 1].copy()
    if axis[0] < 10 or (axis[1:] <= axis[:-1]).any():
        return None
    above, below = _filled_lines(raw[:start]), _filled_lines(raw[end:])
    if not above and not below:
        return Block(measured[None], axis, layout="columns")
    if any(map(_STARTS_WITH_NUMBER.match, above + below)):
        return None
    if any(map(_ENDS_WITH_NUMBER.search, above[-1:] + below[:1])):
        return None
    declared = declared_around(above, below, column_titles(above), len(axis))
    return Block(measured[None], axis, *declared[:3], layout="columns")


def _pairs(body: bytes, delimiter: bytes) -> np.ndarray | None:
    """The numbers, if there are just two for each line."""
    n_lines = np.count_nonzero(np.frombuffer(body, np.uint8) == ord("\n")) + 1
    mark = delimiter.strip() or (b"\t" if delimiter.count(b"\t") == 1 else b"")
    if mark != b",":
        body = body if b"." in body else body.replace(b",", b".")
        body = body.replace(mark, b",") if mark else b",".join(body.split())
    values = plain_numbers(body.replace(b"\n", b","))
    return values.reshape(-1, 2) if values is not None and len(values) == 2 * n_lines else None


def _filled_lines(raw: bytes) -> list[str]:
    """They are only searched for the words of units and kinds, which any encoding keeps."""
    return [line for line in raw.decode(errors="surrogateescape").splitlines() if line.strip()]
