"""Telling a file's format from its content, and reading it with the right reader."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.io.block import Block, NoSpectra
from bandwise.io.formats.asd import read_asd
from bandwise.io.formats.excel import read_workbook
from bandwise.io.formats.matlab import read_matlab
from bandwise.io.formats.spc import read_spc
from bandwise.io.formats.text import read_asp, read_text
from bandwise.io.formats.vendors import read_vendor

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNICODE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_JCAMP = re.compile(
    rb"(?mi)^\W{0,4}##\s*(JCAMP.?DX|XY ?DATA|XY ?POINTS|PEAK ?TABLE|NTUPLES|BLOCKS)\s*="
)


def blocks_in(path: Path, sheet: str | None = None) -> Iterator[Block]:
    """The file's spectra as stored. Errors leave it to the caller to name the file."""
    try:
        limits.check_bytes(size := path.stat().st_size)
        if not size:
            raise NoSpectra("is empty. Copy or export it again.")
        # Garbage in a damaged file is refused later, as values that are not finite.
        with np.errstate(all="ignore"):
            name, blocks = _opened(path, sheet)
        for block in blocks:
            block.format = block.format or name
            yield block
    except OSError as error:
        raise BandwiseError(
            f"cannot be opened ({error.strerror}). Close it if it is open in another program."
        ) from error


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def is_workbook(path: Path, start: bytes) -> bool:
    """Instruments save plain text as .xls, and people save workbooks as .csv."""
    suffix = path.suffix.lower()
    if start.startswith(_COMPOUND):
        return suffix in WORKBOOK_SUFFIXES
    return start.startswith(_ZIP) and suffix in {*WORKBOOK_SUFFIXES, ".csv", ".txt"}


def _opened(path: Path, sheet: str | None) -> tuple[str, Iterable[Block]]:
    start, suffix = start_of(path), path.suffix.lower()
    binary = b"\0" in start and not start.startswith(_UNICODE_MARKS)
    if is_workbook(path, start):
        return "Excel workbook", read_workbook(path, sheet)
    if start.startswith(_ZIP):
        raise BandwiseError("is an archive or a model, not spectra. Unpack an archive first.")
    if start.startswith(b"MATLAB") or (binary and suffix == ".mat"):
        return "MATLAB", read_matlab(path, sheet)
    if binary and re.match(rb"ASD|as[d\d]", start):
        return "ASD", read_asd(path)
    if binary and suffix == ".spc":
        return "Galactic SPC", read_spc(path)
    if start.startswith(b"PE ") and b"BINARY" in start[:80]:
        raise BandwiseError(
            "is in PerkinElmer's older binary format, which cannot be read. Open it in Spectrum "
            "or FL WinLab, and save it as ASCII or JCAMP-DX."
        )
    if binary or (b"##" in start and _JCAMP.search(start)) or re.match(rb"PE .{20,40}ASCII", start):
        return "", read_vendor(path)
    if suffix == ".asp":
        return "Agilent ASP", read_asp(path)
    return "delimited text", read_text(path)
