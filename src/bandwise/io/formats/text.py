"""Delimited text: tables in either direction, and the text exports of most instruments."""

from collections.abc import Iterator

import numpy as np

from bandwise.io.block import Block, damaged, unknown_format
from bandwise.io.formats.two_columns import read_two_columns
from bandwise.io.formats.wrapped import read_under_axis
from bandwise.io.tables.grid import decoded, text_grid
from bandwise.io.tables.numbers import Notation
from bandwise.io.tables.table import read_table


def read_text(raw: bytes, layout: str | None) -> Iterator[Block]:
    """The spectra in a text file, which run as `layout` says if it is given."""
    text = decoded(raw)
    is_utf16 = b"\0" in raw[:8]
    del raw
    if "\0" in text[:4000]:
        raise unknown_format()
    if is_utf16 and (block := read_two_columns(text.encode(errors="replace"), layout)):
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
