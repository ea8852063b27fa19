"""Telling a file's format from its content, and reading it with that format's function."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io import formats
from bandwise.io.block import EXPORT, Block, NoSpectra, UnforeseenFault, damaged
from bandwise.io.folders import Entry
from bandwise.utils.wording import shortened

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNICODE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_JCAMP = re.compile(
    rb"(?mi)^\W{0,4}##\s*(JCAMP.?DX|XY ?DATA|XY ?POINTS|PEAK ?TABLE|NTUPLES|BLOCKS)\s*="
)
_ZERO_FILLED = "it ends in zeros, as after an interrupted copy"


def blocks_in(entry: Entry, sheet: str | None, layout: str | None) -> Iterator[Block]:
    """The file's spectra as stored. Errors leave it to the caller to name the file."""
    with naming_the_cause():
        blocks = _with_format(entry, sheet, layout)
        while True:
            # Garbage in a damaged file is refused later, as values that are not finite.
            with np.errstate(all="ignore"):
                block = next(blocks, None)
            if block is None:
                return
            yield block


@contextmanager
def naming_the_cause() -> Iterator[None]:
    """Whatever goes wrong inside becomes a BandwiseError, so that it costs only one file."""
    try:
        yield
    except (BandwiseError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except MemoryError as error:
        raise BandwiseError(
            "does not fit in the memory.", "Split it into smaller files."
        ) from error
    except BaseException as error:  # a panic in a Rust library is no Exception
        cause = shortened(f"{type(error).__name__}: {error}", 200)
        raise UnforeseenFault(
            f"cannot be read ({cause}).", f"It may be damaged. {EXPORT}"
        ) from error


def is_workbook(start: bytes, suffix: str) -> bool:
    """Instruments save plain text as .xls, and people save workbooks as .csv."""
    if start.startswith(_COMPOUND):
        return suffix in WORKBOOK_SUFFIXES
    return start.startswith(_ZIP) and suffix in {*WORKBOOK_SUFFIXES, ".csv", ".txt"}


def _with_format(entry: Entry, sheet: str | None, layout: str | None) -> Iterator[Block]:
    if entry.in_memory:
        from bandwise.io.tables.frames import read_frame

        yield from read_frame(entry.in_memory.frame, layout)
        return
    name, blocks = _opened(entry.content(), entry, sheet, layout)
    for block in blocks:
        block.format = block.format or name
        yield block


def _opened(
    raw: bytes, entry: Entry, sheet: str | None, layout: str | None
) -> tuple[str, Iterable[Block]]:
    start, suffix = raw[:4096], entry.suffix
    if not raw:
        raise NoSpectra("is empty.", "Copy or export it again.")
    if is_workbook(start, suffix):
        return "Excel workbook", formats.excel.read_workbook(raw, sheet, layout)
    if start.startswith(_ZIP):
        raise BandwiseError("is an archive or a model, not spectra.", "Unpack an archive first.")
    if start.startswith(b"PE ") and b"BINARY" in start[:80]:
        raise BandwiseError(
            "is in PerkinElmer's older binary format, which cannot be read.",
            "Open it in Spectrum or FL WinLab, and save it as ASCII or JCAMP-DX.",
        )
    n_zeros = len(raw) - len(raw.rstrip(b"\0"))
    written = start[: len(raw) - n_zeros]
    was_text = b"\0" not in written and b"\n" in written
    is_text = b"\0" not in start or was_text or start.startswith(_UNICODE_MARKS)
    if not is_text or start.startswith(b"MATLAB"):
        name, blocks = _binary(raw, entry, sheet)
        _check_zeros(blocks, n_zeros)
        return name, blocks
    is_jcamp = b"##" in start and _JCAMP.search(start)
    # JCAMP-DX marks its own end. Up to three zero bytes belong to the last character in Unicode.
    if n_zeros > 3 and not (is_jcamp and b"##END" in raw[-n_zeros - 100 :]):
        raise damaged(_ZERO_FILLED)
    if is_jcamp or re.match(rb"PE .{20,40}ASCII", start):
        return "", formats.vendors.read_vendor(raw.rstrip(b"\0"), entry.parts[-1])
    if suffix == ".asp":
        return "Agilent ASP", formats.text.read_asp(raw)
    if b"#NX" in start and formats.wrapped.ISISCAN.search(start):
        return "FOSS ISIscan", formats.wrapped.read_isiscan(raw)
    if block := formats.two_columns.read_two_columns(raw, layout):
        return "delimited text", [block]
    return "delimited text", formats.text.read_text(raw, layout)


def _binary(raw: bytes, entry: Entry, sheet: str | None) -> tuple[str, list[Block]]:
    if raw.startswith(b"MATLAB") or entry.suffix == ".mat":
        return "MATLAB", formats.matlab.read_matlab(raw, sheet)
    if re.match(rb"ASD|as[d\d]", raw):
        return "ASD", formats.asd.read_asd(raw)
    if entry.suffix == ".spc":
        return "Galactic SPC", formats.spc.read_spc(raw)
    return "", formats.vendors.read_vendor(raw, entry.parts[-1])


def _check_zeros(blocks: list[Block], n_zero_bytes: int) -> None:
    """Sound files end in zero bytes too, and sound spectra in zeros. Damage shows in both."""
    for block in blocks:
        zeros = block.values == 0
        if n_zero_bytes < 8 or not zeros.any():
            continue
        if len(zeros) > 1 and (zeros == zeros[0]).all() and not zeros.all():
            continue  # an instrument that pads its spectra pads them all alike
        for from_end in (zeros, zeros[:, ::-1]):
            runs = np.logical_and.accumulate(from_end, axis=1).sum(axis=1)
            if ((runs >= 2) & (2 * runs <= n_zero_bytes)).any():
                remedy = "Copy it again. If the zeros are correct, export it as CSV."
                raise BandwiseError(f"is damaged ({_ZERO_FILLED}).", remedy)
