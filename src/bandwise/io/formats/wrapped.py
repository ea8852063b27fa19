"""Text in which a header states the axis, and the values follow on as many lines as they take."""

import re

import numpy as np

from bandwise import limits
from bandwise.io.block import Block, damaged, numbered
from bandwise.io.tables.grid import decoded
from bandwise.io.tables.layout import Likeness, likeness
from bandwise.io.tables.numbers import Notation

ISISCAN = re.compile(rb"(?m)^#NX_VARIABLES=")

_COMMENTS = re.compile(r"(?:[ \t]*#.*\n)+")
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+(?:[eE][-+]?\d+)?")


def read_isiscan(raw: bytes) -> list[Block]:
    """FOSS ISIscan and WinISI: for each sample a name, its spectrum, and its reference values."""
    lines = decoded(raw).rstrip("\x1a").splitlines()
    header: dict[str, list[str]] = {}
    for line in lines:
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            header.setdefault(key, []).append(value.strip())
    try:
        axis = _isiscan_axis(header)
        n_references = int(header.get("NY_VARIABLES", ["0"])[0])
    except (KeyError, ValueError, ArithmeticError) as error:
        raise damaged("its header does not state a complete axis") from error
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    named = header.get("SAMPLE_NUMBERS_PRESENT", ["Y"])[0].upper() == "Y"
    names, records = _records(words, len(axis) + max(n_references, 0), named)
    limits.check_size(len(records), len(axis))
    values = np.array([Notation().numbers(record[: len(axis)]) for record in records])
    metadata = {"name": names}
    for index in range(n_references):
        title = header.get(f"YNAMEn{index + 1}", [f"y{index + 1}"])[0]
        metadata[title] = [record[len(axis) + index] for record in records]
    return numbered([Block(values, axis, "nm", metadata=metadata)])


def read_under_axis(text: str) -> list[Block]:
    """An axis on a comment line, over one value a line. Any other text gives no blocks."""
    comments = _COMMENTS.match(text)
    if not comments or len(text[comments.end() :][:200].partition("\n")[0].split()) != 1:
        return []
    longest = max(comments[0].splitlines(), key=len)
    axis = Notation().numbers(longest.replace("#", "# ").split())
    axis = axis[~np.isnan(axis)]
    if len(axis) < 10 or likeness(axis, np.zeros(len(axis))) < Likeness.EVEN:
        return []
    values = Notation().numbers(text[comments.end() :].split())
    if len(values) % len(axis):
        raise damaged(f"it has {len(values):,} values under an axis of {len(axis):,} points")
    return numbered([Block(values.reshape(-1, len(axis)), axis)])


def _isiscan_axis(header: dict[str, list[str]]) -> np.ndarray:
    """Each detector has its own first and last wavelength, and its own step."""
    keys = ("FIRST_WAVELENGTH", "LAST_WAVELENGTH", "WAVELENGTH_INCREMENT")
    detectors = list(zip(*(map(Notation().number, header[key]) for key in keys), strict=True))
    counts = [round((last - first) / step) + 1 for first, last, step in detectors]
    if min(counts) < 1 or not sum(counts) == int(header["NX_VARIABLES"][0]) <= limits.POINTS:
        raise ValueError("the ranges do not add up to the number of points")
    ranges = zip(detectors, counts, strict=True)
    return np.concatenate([np.linspace(first, last, count) for (first, last, _), count in ranges])


def _records(words: list[str], length: int, named: bool) -> tuple[list[str], list[list[str]]]:
    """A name may hold spaces, so it runs up to the next number with decimals."""
    names, records = [], []
    at = 0
    while at < len(words):
        start = at + 1 if named else at
        while start < len(words) and named and not _DECIMAL.fullmatch(words[start]):
            start += 1
        names.append(" ".join(words[at:start]))
        at = start + length
        records.append(words[start:at])
    if not records or at > len(words):
        raise damaged("its last spectrum is incomplete")
    return names, records
