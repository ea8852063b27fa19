"""Numbers as instruments and spreadsheets write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
import simdjson

from bandwise.io.tables.signals import RAW, signal_rank

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"

_FEW = 20
_GAPS = frozenset({"", " ", "NA", "NaN", "nan", "N/A", "#N/A"})
_NUMBER = re.compile(NUMBER)
_PLAIN = re.compile(r"-?\d{1,15}(?:\.\d{1,20})?", re.ASCII)
_DOUBTFUL = re.compile(r"[1-9]\d?[.,]\d{3}")
_UNDERSCORED = re.compile(r"^(\D{1,40}\d{1,6})_(?=\d+\D*$)")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' \u2019])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_POSITION = re.compile(
    r"(\D{0,40}?)((?:(?<!\S)-)?\d[\d.,' ]{0,30}(?<=\d)(?:[eE][-+]?\d+)?)"
    r"(\D{0,40}|\D{0,4}(?i:cm\W{0,3}1|1/cm)\W?)"
)


class KnownNumbers(Sequence[str]):
    """Cells that are held as numbers. One becomes text only when it is asked for.

    `text` gives the cell at each of the `places`, and `numbers` has NaN for those that hold none.
    """

    def __init__(
        self, numbers: np.ndarray, text: Callable[[int], str], places: range | np.ndarray
    ) -> None:
        self.numbers = numbers
        self._text = text
        self._places = places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return KnownNumbers(self.numbers[at], self._text, self._places[at])
        return self._text(self._places[at])

    def __iter__(self) -> Iterator[str]:
        return map(self._text, self._places)

    def __eq__(self, other: Any) -> bool:
        return list(self) == list(other)

    def taken(self, indices: np.ndarray) -> "KnownNumbers":
        """The cells at some indices."""
        return KnownNumbers(self.numbers[indices], self.__getitem__, indices)


class Notation(NamedTuple):
    """The one doubt in a number: whether `1,234` or `1.234` is above a thousand."""

    thousands: str = ""
    decimal_comma: bool = False

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        """Settled by the cells that leave no doubt, such as `0,5`."""
        sure: Counter[str] = Counter()
        doubtful: Counter[str] = Counter()
        for cell in map(_typed, cells):
            if grouped := _GROUPED.fullmatch(cell):
                if grouped[3]:
                    sure[grouped[3][0]] += 1
                else:
                    doubtful[grouped[1]] += 1
            elif _NUMBER.fullmatch(cell):
                sure.update(mark for mark in ",." if mark in cell)
        for decimal, other in (",.", ".,"):
            if not sure[other] and sure[decimal] > doubtful[other] / 4:
                return cls(other, decimal == ",")
        return cls("", sure[","] + doubtful[","] > 0)

    def number(self, cell: str) -> float:
        """The cell's value, or NaN."""
        if self.thousands != "." and _PLAIN.fullmatch(cell):
            return float(cell)
        text = _typed(cell).removesuffix("%").rstrip()
        if grouped := _GROUPED.fullmatch(text):
            mark = grouped[1]
            if mark == self.thousands or mark not in ",." or grouped[2] or grouped[3]:
                text = text.replace(mark, "")
        value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
        return value if math.isfinite(value) else math.nan

    def numbers(self, cells: Sequence[str]) -> np.ndarray:
        """As `number` for each cell, and ten times as fast where all are plain."""
        if isinstance(cells, KnownNumbers):
            return cells.numbers
        values = self.plain("\n".join(cells), "\n")
        if values is not None and len(values) == len(cells):
            return values
        if len(cells) > _FEW and not _GAPS.isdisjoint(cells):
            values = np.full(len(cells), math.nan)
            is_filled = [cell not in _GAPS for cell in cells]
            values[is_filled] = self.numbers(list(compress(cells, is_filled)))
            return values
        return np.array([self.number(cell) for cell in cells], dtype=float)

    def plain(self, text: str, delimiter: str) -> np.ndarray | None:
        """Delimited numbers at once, or None unless all are plain and in this notation."""
        if text[:1] == '"' == text[-1:] and delimiter != "\n":
            text, delimiter = text[1:-1].replace(f'"{delimiter}"', "\n"), "\n"
        foreign_mark = "." if self.decimal_comma else ","
        if foreign_mark != delimiter and foreign_mark in text:
            return None
        encoded = text.encode(errors="replace")
        if delimiter != ",":
            encoded = encoded.translate(bytes.maketrans(f",{delimiter}".encode(), b".,"))
        return plain_numbers(encoded)

    def positions(self, cells: Sequence[str]) -> tuple[np.ndarray, str]:
        """The axis value in each cell that is written like most (`X4000.5`, `1100 nm`), else NaN.

        Also returns the words around those values.
        """
        cells = [_typed(cell).lstrip("# ") for cell in cells]
        if any("_" in cell for cell in cells):
            # R and MATLAB turn 798.9 into x798_9, but x101_1 and x101_2 are replicates.
            with_points = [_UNDERSCORED.sub(r"\1.", cell) for cell in cells]
            values, words = self._positions(with_points)
            if with_points == cells or _is_steady(values):
                return values, words
        return self._positions(cells)

    def _positions(self, cells: list[str]) -> tuple[np.ndarray, str]:
        matches = {
            at: match for at, cell in enumerate(cells) if (match := _POSITION.fullmatch(cell))
        }
        forms = {at: (match[1].casefold(), match[3].strip()) for at, match in matches.items()}
        counts = Counter(forms.values())
        usual = _usual_form(counts)
        alike = [at for at, form in forms.items() if form == usual]
        texts = {}
        for at, form in forms.items():
            is_slip = (
                len(counts) < 4 and counts[form] < counts[usual] / 2 and alike[0] < at < alike[-1]
            )
            if form == usual or is_slip:
                texts[at] = matches[at][2]
        values = np.full(len(cells), math.nan)
        values[list(texts)] = self._axis_numbers(list(texts.values()))
        return values, " ".join(usual)

    def _axis_numbers(self, texts: list[str]) -> np.ndarray:
        """Where the table leaves `1,262` in doubt, it is the number that continues the axis."""
        values = np.array([self.number(text) for text in texts])
        doubtful = [not self.thousands and bool(_DOUBTFUL.fullmatch(text)) for text in texts]
        if not any(doubtful):
            return values
        thousands = np.where(doubtful, (1000 * values).round(), values)
        if all(doubtful):
            return thousands if "," in texts[0] else values
        return thousands if _travel(thousands) < _travel(values) else values


def _usual_form(counts: Counter[tuple[str, str]]) -> tuple[str, str]:
    """The commonest words around a position. Of several series, the raw signals come last."""
    most = max(counts.values(), default=0)
    series = [form for form, count in counts.most_common() if count > 0.8 * most]
    if most < 2:
        return next(iter(series), ("", ""))
    return min(series, key=lambda form: max(RAW - 1, signal_rank(" ".join(form)) or 0))


def _is_steady(positions: np.ndarray) -> bool:
    steps = np.diff(np.unique(positions[~np.isnan(positions)]))
    return len(steps) > 1 and bool(np.mean(np.abs(np.log(steps[1:] / steps[:-1])) < 0.4) > 0.8)


def _travel(positions: np.ndarray) -> float:
    """The sum of the steps along an axis, each as a ratio."""
    return float(np.nansum(np.abs(np.diff(np.log1p(np.abs(positions))))))


def _typed(cell: str) -> str:
    """With plain digits, spaces and minus signs for typeset ones."""
    return unicodedata.normalize("NFKC", cell).replace("\u2212", "-").strip()


def plain_numbers(text: bytes) -> np.ndarray | None:
    """Comma-separated numbers with decimal points, or None if any is something else."""
    if b"[" in text:  # it would open an inner list
        return None
    try:
        # JSON's parser is the fastest at hand, and most programs keep to its strict notation.
        numbers: Any = simdjson.Parser().parse(b"[%b]" % text)
        return np.frombuffer(numbers.as_buffer(of_type="d"))
    except (ValueError, TypeError, RuntimeError):
        if text.translate(None, b"0123456789.eE+-, \t\r") or b",," in text:
            return None
    try:
        loose = np.array(text.split(b","), dtype=object).astype(float)
    except ValueError:
        return None
    return loose if np.isfinite(loose).all() else None
