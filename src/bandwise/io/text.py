"""Delimited text: tables in either direction, and the text exports of most instruments."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bandwise.io.block import Block, NoSpectra, damaged
from bandwise.io.columns import declared_around, spectra_in_columns, title_line
from bandwise.io.grid import Grid, decoded, text_grid
from bandwise.io.layout import find_layout
from bandwise.io.numbers import NUMBER, Notation, plain_numbers
from bandwise.io.rows import spectra_in_rows

_PAIR = re.compile(rf"(?m)^{NUMBER}( *[\t;] *|, *| +){NUMBER}(\s*?\n)(?={NUMBER}\1)".encode())
_NUMBERED_LINE = re.compile(rb"(?m)^[ \t\"]*[-+.]?\d")
_HEADER_BYTES = 16_000


def read_text(path: Path) -> Iterator[Block]:
    raw = path.read_bytes()
    if block := _two_plain_columns(raw):
        yield block
        return
    text = decoded(raw)
    del raw
    if "\0" in text[:4000]:
        raise NoSpectra("is in no format that can be read. Export it as JCAMP-DX or CSV.")
    grid = text_grid(text)
    del text
    yield from read_grid(grid)


def read_grid(grid: Grid) -> Iterator[Block]:
    layout = find_layout(grid)
    yield from (spectra_in_rows if layout.in_rows else spectra_in_columns)(grid, layout.index)


def read_asp(path: Path) -> list[Block]:
    """Agilent MicroLab: the count, the first and last wavenumbers, three settings, the values."""
    cells = decoded(path.read_bytes()).split()
    numbers = Notation.of(cells[:200]).numbers(cells)
    if len(numbers) < 8 or np.isnan(numbers).any() or numbers[0] != len(numbers) - 6:
        raise damaged("it does not hold the number of values that its first line states")
    return [Block(numbers[None, 6:], np.linspace(*numbers[1:3], num=len(numbers) - 6), "cm-1")]


def _two_plain_columns(raw: bytes) -> Block | None:
    """A folder holds thousands of these, so they skip the search for a layout.

    Anything irregular gives None, and the general reader decides.
    """
    if not (pair := _PAIR.search(raw, 0, _HEADER_BYTES)):
        return None
    delimiter, newline = pair.groups()
    tail = max(pair.start(), len(raw) - _HEADER_BYTES // 2)
    footer = re.compile(rb"\n(?![-+.\d])").search(raw, tail)
    end = footer.start() if footer else len(raw)
    header, body, footer_bytes = raw[: pair.start()], raw[pair.start() : end].rstrip(), raw[end:]
    if _NUMBERED_LINE.search(header) or _NUMBERED_LINE.search(footer_bytes):
        return None
    if b"," not in delimiter and b"," in body:
        if b"." in body:
            return None
        body = body.replace(b",", b".")
    marks = body.translate(None, b"0123456789.eE+-") + newline
    if marks != (delimiter + newline) * (len(marks) // len(delimiter + newline)):
        return None
    values = plain_numbers(
        body.replace(delimiter.strip(b" ") or delimiter, b",").replace(b"\n", b",")
    )
    if values is None or len(values) < 40:
        return None
    axis, steps = values[::2], np.diff(values[::2])
    if axis.min() < 10 or not ((steps > 0).all() or (steps < 0).all()):
        return None
    above, below = (
        decoded(part).splitlines() if part.strip() else [] for part in (header, footer_bytes)
    )
    declared = declared_around(above, below, title_line(above), len(axis))
    return Block(values[None, 1::2].copy(), axis.copy(), *declared[:3])
