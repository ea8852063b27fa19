"""Delimited text: tables in either direction, and the text exports of most instruments."""

import codecs
import re
from collections.abc import Iterator

import numpy as np

from bandwise import limits
from bandwise.io.block import Block, damaged, unknown_format
from bandwise.io.formats.wrapped import read_under_axis
from bandwise.io.tables.grid import decoded, text_grid
from bandwise.io.tables.in_columns import column_titles, declared_around
from bandwise.io.tables.numbers import NUMBER, Notation, plain_numbers
from bandwise.io.tables.table import read_table

_PAIR = re.compile(rf"(?m)^[ \t]*{NUMBER}([ \t]*[,;][ \t]*|[ \t]+){NUMBER}[ \t\r]*\n".encode())
_STARTS_WITH_NUMBER = re.compile(r"[\s\"]*[-+.]?\d")
_ENDS_WITH_NUMBER = re.compile(rf"[\s,;]{NUMBER}[\s,;\"]*$")
_FOOTER = re.compile(rb"\n(?![ \t]*[-+.\d])")
_MARGIN_BYTES = 16_000


def read_text(raw: bytes, layout: str | None) -> Iterator[Block]:
    """The spectra in a text file, which run as `layout` says if it is given."""
    quick = layout in (None, "columns")
    if quick and (block := _two_plain_columns(raw)):
        yield block
        return
    text = decoded(raw)
    is_utf16 = b"\0" in raw[:8]
    del raw
    if "\0" in text[:4000]:
        raise unknown_format()
    if quick and is_utf16 and (block := _two_plain_columns(text.encode(errors="replace"))):
        yield block
        return
    if blocks := read_under_axis(text):
        yield from blocks
        return
    grid = text_grid(text)
    del text
    yield from read_table(grid, layout)


def read_asp(raw: bytes) -> list[Block]:
    """Agilent MicroLab: the count, the first and last wavenumbers, three settings, the values."""
    cells = decoded(raw).split()
    numbers = Notation.of(cells[:200]).numbers(cells)
    if len(numbers) < 8 or np.isnan(numbers).any() or numbers[0] != len(numbers) - 6:
        raise damaged("it does not hold the number of values that its first line states")
    return [Block(numbers[None, 6:], np.linspace(numbers[1], numbers[2], len(numbers) - 6), "cm-1")]


def _two_plain_columns(raw: bytes) -> Block | None:
    """A folder holds thousands of these, so they skip the search for a layout.

    Anything irregular gives None, and the general reader decides.
    """
    raw = raw.removeprefix(codecs.BOM_UTF8)
    if len(raw) > 40 * limits.POINTS or not (pair := _PAIR.search(raw, 0, _MARGIN_BYTES)):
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
    return [line for line in decoded(raw).splitlines() if line.strip()] if raw.strip() else []
