"""Delimited text and worksheets alike as rows of text cells."""

import csv
import locale
import math
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple, Protocol

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.tables.numbers import KnownNumbers, Notation

Row = Sequence[str]

_LONGEST_TAIL = 2000
_SIMPLY_QUOTED = re.compile(r""" *+(?:(?:"[^"\\]*+"|[^\s"']++)(?: ++|$))*+""")
_NOTHING = ",;\t \r\n\x1a"
_DELIMITERS = ("\t", ";", ",", "|", " ")


class Run(NamedTuple):
    """Where the numbers are in each row: `length` cells, with `before` and `after` others."""

    before: int
    length: int
    after: int


class ParsedRow(list[str]):
    """A row whose run of numbers was read at once. Those cells read as blank."""

    values: np.ndarray
    line: str


class Rows(Protocol):
    def __call__(self, run: Run | None = None) -> Iterator[Row]:
        """Start again at the first row. With `run`, rows may come as `ParsedRow`."""


class CodedColumn(NamedTuple):
    """Each distinct cell of a column once, and for each row the index of its cell."""

    cells: Sequence[str]
    codes: np.ndarray


class Grid(NamedTuple):
    """The cells of a text file, a worksheet or a frame, and how its numbers are written."""

    rows: Rows
    notation: Notation = Notation()
    delimiter: str = ""
    coded_columns: Callable[[int], Iterator[CodedColumn]] | None = None
    """The columns from a row on, where that is quicker than going through the rows."""


def decoded(raw: bytes) -> str:
    """Text by its byte order mark, as UTF-8, or in the code page in which Windows saves here."""
    from bs4 import UnicodeDammit

    encodings = ["utf-8", locale.getencoding(), "cp1252", "latin-1"]
    return UnicodeDammit(raw, user_encodings=encodings).unicode_markup or ""


def text_grid(text: str) -> Grid:
    """For a table of numbers, whose delimiter is the one that leaves the most of them whole."""
    if (first := text.find("\r")) >= 0 and not text.startswith("\r\n", first):
        text = _with_line_feeds(text)
    if not text[-100:].strip(_NOTHING):  # Excel may add a million empty rows
        text = text.rstrip(_NOTHING)
    sample = _sample(text)
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in sample))
    scores = {mark: _numeric_characters(sample, mark) for mark in _DELIMITERS}
    if best := max(scores.values()):
        delimiter = next(mark for mark in _DELIMITERS if scores[mark] >= 0.8 * best)
    notation = Notation.of(cell for line in sample for cell in _cells(line, delimiter))
    return Grid(partial(_rows, text, delimiter, notation), notation, delimiter)


def sheet_grid(text: str) -> Grid:
    """For a table of words, whose delimiter is the one that splits most lines equally."""
    text = _with_line_feeds(text)
    lines = [line for line in islice(_lines(text), 200) if line.strip()]

    def agreement(mark: str) -> float:
        widths = [width for line in lines if (width := len(_cells(line, mark))) > 1]
        return max(map(widths.count, set(widths)), default=0) * (0.5 if mark == " " else 1)

    delimiter = max(_DELIMITERS, key=agreement)
    return Grid(partial(_rows, text, delimiter, Notation()), delimiter=delimiter)


def with_known_numbers(grid: Grid, first: int, width: int) -> Grid:
    """A wide text whose cells from column `first` on are mostly numbers, read a row at once."""

    def known(row: Row) -> Row:
        if not isinstance(row, ParsedRow):
            return row
        every_cell = cache(partial(_cells, row.line, grid.delimiter))
        numbers = np.concatenate([grid.notation.numbers(row), row.values])
        return KnownNumbers(
            numbers, lambda at: row[at] if at < first else every_cell()[at], range(width)
        )

    def rows(run: Run | None = None) -> Iterator[Row]:
        return map(known, grid.rows(Run(first, width - first, 0)))

    return grid._replace(rows=rows)


def filled(row: Row) -> list[str]:
    """The cells that are not blank."""
    return list(filter(None, map(str.strip, row)))


def cell_at(row: Row, column: int) -> str:
    """A cell without its padding. Past the end of the row it is blank."""
    return row[column].strip() if column < len(row) else ""


def cells_at(row: Row, columns: np.ndarray) -> Row:
    """The cells in some columns, which ascend."""
    first, last = int(columns[0]), int(columns[-1])
    if last < len(row) and last - first + 1 == len(columns):
        return row[first : last + 1]
    if isinstance(row, KnownNumbers):
        return row.taken(columns)
    return [cell_at(row, column) for column in columns.tolist()]


def is_blank(row: Row) -> bool:
    """Whether no cell is filled."""
    return not any(map(str.strip, row))


def n_filled(row: Row) -> int:
    """How many cells are not blank."""
    if not isinstance(row, KnownNumbers):
        return len(filled(row))
    others = row.taken(np.flatnonzero(np.isnan(row.numbers)))
    return len(row) - len(others) + len(filled(others))


def is_comment(row: Row) -> bool:
    """Whether a row starts with a comment mark, which `#N/A` and `#5` are not."""
    return bool(re.match(r"#(?![A-Z/]+0?[!?]?$|\d)|//|[;%!]", "".join(row[:1]).strip()))


def column_name(index: int) -> str:
    """As a spreadsheet shows it: A, B, ... AA."""
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _lines(text: str) -> Iterator[str]:
    return chain.from_iterable(map(_split, _pieces(text)))


def _split(piece: str) -> list[str]:
    """Splitting and replacing are slow on one long line. Searching is not."""
    piece = piece.removesuffix("\r")
    return _with_line_feeds(piece).split("\n") if "\n" in piece or "\r" in piece else [piece]


def _pieces(text: str, size: int = 2000) -> Iterator[str]:
    """Whole lines, a few at a time, so that the text is never held twice."""
    start = 0
    stop = len(text) - text.endswith("\n")
    while start < len(text):
        end = text.find("\n", start + size)
        end = stop if end < 0 else end
        yield text[start:end]
        start = end + 1


def _rows(text: str, delimiter: str, notation: Notation, run: Run | None = None) -> Iterator[Row]:
    lines = _lines(text.rstrip("\x1a"))
    for number, line in enumerate(lines, start=1):
        if run and (parsed := _parsed(line, delimiter, notation, run)) is not None:
            yield parsed
            continue
        if '"' not in line:
            yield line.split(None if delimiter == " " else delimiter)
            continue
        if delimiter == " " or line.count('"') % 2 == 0:
            yield _cells(line, delimiter)
            continue
        # A quoted cell may run over several lines.
        record = (f"{part}\n" for part in chain([line], lines))
        try:
            yield next(csv.reader(record, delimiter=delimiter, strict=True))
        except csv.Error as error:
            raise BandwiseError(
                f"row {number} opens a quotation mark that is not closed.", "Remove or close it."
            ) from error


def _parsed(line: str, delimiter: str, notation: Notation, run: Run) -> ParsedRow | None:
    """Splitting a long row into cells takes longer than reading its numbers."""
    start = _end_of_cells(line, delimiter, run.before)
    n_last = _end_of_cells(line[:-_LONGEST_TAIL:-1], delimiter, run.after) if run.after else 0
    if start is None or n_last is None:
        return None
    end = len(line) - n_last
    values = notation.plain(line[start:end], delimiter)
    if values is None or len(values) != run.length:
        return None
    row = ParsedRow(_cells(line[: start - 1], delimiter) or [""] if run.before else [])
    if run.after:
        row += [""] * run.length + (_cells(line[end + 1 :], delimiter) or [""])
    row.values, row.line = values, line
    return row if len(row) == (sum(run) if run.after else run.before) else None


def _end_of_cells(line: str, delimiter: str, count: int) -> int | None:
    """Where the first `count` cells end, with the delimiter after the last."""
    match = _cells_pattern(delimiter, count).match(line)
    return match.end() if match else None


@cache
def _cells_pattern(delimiter: str, count: int) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    bare = f'[^"{mark}]+' if delimiter == " " else f'[^"{mark}]*'
    return re.compile(f'(?:(?:(?:"[^"]*")+|{bare}){mark}){{{count}}}')


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(None if delimiter == " " else delimiter)
    try:
        if delimiter == " ":
            if _SIMPLY_QUOTED.fullmatch(line):  # shlex takes a microsecond for each character
                return next(csv.reader([line.strip()], delimiter=" ", skipinitialspace=True))
            return shlex.split(line.replace("\\", "\\\\"))
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t"))
    except (ValueError, csv.Error):
        return line.split(None if delimiter == " " else delimiter)


def _sample(text: str, count: int = 16) -> list[str]:
    """The start of lines spread through the text. Long lines, which hold the data, come often."""
    starts = {text.rfind("\n", 0, len(text) * i // count) + 1 for i in range(count)}
    return [_split(text[start : start + 600])[0] for start in sorted(starts)]


def _numeric_characters(lines: list[str], delimiter: str) -> int:
    rows = [
        cells for line in lines if delimiter in line and len(cells := _cells(line, delimiter)) > 1
    ]
    return sum(
        len(cell.strip()) for row in rows for cell in row if not math.isnan(Notation().number(cell))
    )
