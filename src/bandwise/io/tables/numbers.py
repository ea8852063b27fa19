"""Numbers as instruments and spreadsheets write them."""

import math
import re
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import orjson

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"

_NUMBER = re.compile(NUMBER)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' \u2019])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_POSITION = re.compile(
    r"(\D{0,40}?)((?:(?<!\S)-)?\d[\d.,' ]{0,30}(?<=\d)(?:[eE][-+]?\d+)?)"
    r"(\D{0,40}|\D{0,4}(?i:cm\W{0,3}1|1/cm)\W?)"
)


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
        text = _typed(cell).removesuffix("%").rstrip()
        if grouped := _GROUPED.fullmatch(text):
            mark = grouped[1]
            if mark == self.thousands or mark not in ",." or grouped[2] or grouped[3]:
                text = text.replace(mark, "")
        value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
        return value if math.isfinite(value) else math.nan

    def numbers(self, cells: list[str]) -> np.ndarray:
        """As `number` for each cell, and ten times as fast where all are plain."""
        values = self.plain("\n".join(cells), "\n")
        if values is not None and len(values) == len(cells):
            return values
        return np.array([self.number(cell) for cell in cells], dtype=float)

    def plain(self, text: str, delimiter: str) -> np.ndarray | None:
        """Delimited numbers at once, or None unless all are plain and in this notation."""
        if ("." if self.decimal_comma else ",") in text and (
            self.decimal_comma or delimiter != ","
        ):
            return None
        if delimiter != ",":
            text = text.replace(",", ".").replace(delimiter, ",")
        return plain_numbers(text.encode(errors="replace"))

    def positions(self, cells: list[str]) -> tuple[np.ndarray, str]:
        """The axis value in each cell that is written like most (`X4000.5`, `1100 nm`), else NaN.

        Also returns the words around those values.
        """
        matches = [_POSITION.fullmatch(_typed(cell).lstrip("# ")) for cell in cells]
        forms = [match and (match[1].casefold(), match[3].strip()) for match in matches]
        counts = Counter(filter(None, forms))
        usual = max(counts, key=counts.__getitem__, default=("", ""))
        alike = [i for i, form in enumerate(forms) if form == usual] or [0]
        values = [
            self.number(match[2])
            if match and (form == usual or (alike[0] < i < alike[-1] and len(counts) < 4))
            else math.nan
            for i, (match, form) in enumerate(zip(matches, forms, strict=True))
        ]
        return np.array(values, dtype=float), " ".join(usual)


def _typed(cell: str) -> str:
    """With plain digits, spaces and minus signs for typeset ones."""
    return unicodedata.normalize("NFKC", cell).replace("\u2212", "-").strip()


def plain_numbers(text: bytes) -> np.ndarray | None:
    """Comma-separated numbers with decimal points, or None if any is something else."""
    if b"t" in text or b"f" in text:  # true and false would pass for 1 and 0
        return None
    try:
        # JSON's parser is the fastest at hand, and most programs keep to its strict notation.
        values = orjson.loads(b"[%b]" % text)
        return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values))
    except (orjson.JSONDecodeError, struct.error):
        if text.translate(None, b"0123456789.eE+-, \t\r"):
            return None
    try:
        loose = np.array(text.split(b","), dtype=object).astype(float)
    except ValueError:
        return None
    return loose if np.isfinite(loose).all() else None
