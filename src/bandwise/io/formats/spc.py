"""Galactic (GRAMS) SPC, in its old and new layouts."""

import struct
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import Block, damaged, iso_date, not_a_spectrum, numbered
from bandwise.io.tables.declarations import kind_in, refuse_other_data, titles_time, unit_in
from bandwise.limits import check_size

_SHORT_VALUES, _SEVERAL, _TEXT_LABELS, _OWN_AXES, _AXIS_STORED = 0x01, 0x04, 0x20, 0x40, 0x80
_NEW, _NEW_BIG_ENDIAN, _OLD = 0x4B, 0x4C, 0x4D
_FLOAT_EXPONENT = -128
_SUBHEADER_BYTES = 32

_UNITS = {0: None, 1: "cm-1", 2: "um", 3: "nm", 13: "cm-1"}
_RAMAN_SHIFT = 13
_OTHER_AXES = {
    **dict.fromkeys((4, 5), "a chromatogram or another trace over time"),
    **dict.fromkeys((22, 255), "an interferogram"),
    9: "a mass spectrum",
    10: "an NMR spectrum",
}
_KINDS = {
    **dict.fromkeys((2, 10), "absorbance"),
    **dict.fromkeys((4, 12, 13, 14, 130, 131), "intensity"),
    3: "kubelka-munk",
    128: "transmittance",
    129: "reflectance",
}
_INTERFEROGRAM = 1


class _Header(NamedTuple):
    flags: int
    version: int
    exponent: int
    n_points: int
    first: float
    last: float
    n_spectra: int
    x_type: int
    y_type: int

    @property
    def order(self) -> str:
        return ">" if self.version == _NEW_BIG_ENDIAN else "<"

    @property
    def value_bytes(self) -> int:
        return 2 if self.flags & _SHORT_VALUES else 4


def read_spc(raw: bytes) -> list[Block]:
    """Every spectrum in the file."""
    if raw[1:2] not in (b"\x4b", b"\x4c", b"\x4d"):
        raise BandwiseError(
            "is not a Galactic SPC file.",
            "If it is from a Shimadzu instrument, export it from "
            "UVProbe or LabSolutions as a text data table (.txt) or JCAMP-DX.",
        )
    try:
        header = _old_header(raw) if raw[1] == _OLD else _new_header(raw)
        blocks = numbered(_blocks(raw, header))
    except BandwiseError:
        raise
    except (struct.error, ValueError, OverflowError) as error:
        raise damaged("its data does not match its header") from error
    if header.version != _OLD:
        date, instrument = _date_and_instrument(raw, header)
        for block in blocks:
            block.dates, block.instrument = [date] * len(block.values), instrument
    return blocks


def _date_and_instrument(raw: bytes, header: _Header) -> tuple[str, str]:
    """The date has 12 bits for the year, 4 for the month, 5 each for day and hour, and 6 more."""
    bits, source = struct.unpack_from(f"{header.order}I9x9s", raw, 32)
    date = iso_date(bits >> 20, bits >> 16 & 15, bits >> 11 & 31, bits >> 6 & 31, bits & 63)
    return date, source.decode("latin-1").partition("\0")[0].strip()


def _new_header(raw: bytes) -> _Header:
    order = ">" if raw[1] == _NEW_BIG_ENDIAN else "<"
    header = _Header(*struct.unpack_from(f"{order}BBxbIddIBB", raw))
    return header if header.flags & _SEVERAL else header._replace(n_spectra=1)


def _old_header(raw: bytes) -> _Header:
    flags, version, exponent, count, first, last, x, y = struct.unpack_from("<BBhfffBB", raw)
    header = _Header(flags, version, exponent, int(count), first, last, 1, x, y)
    if not flags & _SEVERAL:
        return header
    # This layout does not state how many spectra follow.
    size = _SUBHEADER_BYTES + header.value_bytes * max(header.n_points, 0)
    n_spectra, rest = divmod(len(raw) - 224, size)
    if rest:
        raise damaged("its last spectrum is incomplete")
    return header._replace(n_spectra=n_spectra)


def _declared(raw: bytes, header: _Header) -> tuple[str | None, str | None, bool]:
    """The unit, the kind and whether it is in percent. A text label overrides its type code."""
    x_label = y_label = ""
    if header.flags & _TEXT_LABELS:
        start = 194 if header.version == _OLD else 218
        x_label, y_label, *_ = f"{raw[start : start + 30].decode('latin-1')}\0".split("\0")
    refuse_other_data(f"{x_label} {y_label}")
    if titles_time(x_label):
        raise not_a_spectrum(_OTHER_AXES[4])
    if not y_label and header.y_type == _INTERFEROGRAM:
        raise not_a_spectrum("an interferogram")
    if not x_label and header.x_type not in _UNITS:
        raise not_a_spectrum(_OTHER_AXES.get(header.x_type, "data on another kind of axis"))
    unit = unit_in(x_label) if x_label else _UNITS[header.x_type]
    kind = kind_in(y_label) if y_label else _KINDS.get(header.y_type)
    is_raman = "raman" in x_label.lower() if x_label else header.x_type == _RAMAN_SHIFT
    return unit, "intensity" if is_raman else kind, "%" in y_label


def _blocks(raw: bytes, header: _Header) -> list[Block]:
    declared = _declared(raw, header)
    offset = 224 if header.version == _OLD else 512
    own_axes = header.flags & _OWN_AXES
    n_points = 2 if own_axes else header.n_points
    if n_points < 2 or not 0 < header.n_spectra * (_SUBHEADER_BYTES + 2 * n_points) <= len(raw):
        raise damaged("it is shorter than its header states")
    check_size(header.n_spectra, n_points)
    if header.flags & _AXIS_STORED and not own_axes:
        axis = np.frombuffer(raw, f"{header.order}f4", n_points, offset)
        offset += axis.nbytes
    else:
        axis = np.linspace(header.first, header.last, n_points)
    axes, rows = [], []
    for _ in range(header.n_spectra):
        exponent, count = struct.unpack_from(f"{header.order}xb14xI", raw, offset)
        offset += _SUBHEADER_BYTES
        if own_axes:
            axis = np.frombuffer(raw, f"{header.order}f4", count, offset)
            offset += axis.nbytes
        exponent = exponent if header.flags & _SEVERAL else header.exponent
        rows.append(_values(raw, offset, len(axis), exponent, header))
        axes.append(axis)
        offset += len(axis) * (4 if exponent == _FLOAT_EXPONENT else header.value_bytes)
    if not own_axes:
        return [Block(np.array(rows), axis.astype(float), *declared)]
    return [Block(y[None], x.astype(float), *declared) for y, x in zip(rows, axes, strict=True)]


def _values(raw: bytes, offset: int, count: int, exponent: int, header: _Header) -> np.ndarray:
    """Floats, or integers that are fractions of 2 ** exponent."""
    if exponent == _FLOAT_EXPONENT:
        return np.frombuffer(raw, f"{header.order}f4", count, offset).astype(float)
    size = header.value_bytes
    stored = np.frombuffer(raw, f"{header.order}i{size}", count, offset)
    if header.version == _OLD and size == 4:  # the high half comes first
        stored = stored.view("<u2").reshape(-1, 2)[:, ::-1].ravel().view("<i4")
    return stored * 2.0 ** (exponent - 8 * size)
