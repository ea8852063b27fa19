"""ASD FieldSpec and LabSpec files."""

import struct

import numpy as np

from bandwise.io.block import Block, damaged, iso_date
from bandwise.spectra.metadata import SPLICES

_HEADER_BYTES = 484
_DATE_OFFSET, _SERIAL_OFFSET, _SPLICES_OFFSET = 160, 400, 444
_NUMBER_TYPES = {0: "<f4", 1: "<i4", 2: "<f8"}
_RATIOS = {1: "reflectance", 6: "transmittance", 8: "absorbance"}


def read_asd(raw: bytes) -> list[Block]:
    """The spectrum, with the wavelengths at which its detectors meet."""
    try:
        data_type, first, step, number_type, count = struct.unpack_from("<B4xffB4xH", raw, 186)
        values = np.frombuffer(raw, _NUMBER_TYPES[number_type], count, _HEADER_BYTES)
        kind = _RATIOS.get(data_type, "intensity")
        if kind != "intensity" and not raw.startswith(b"ASD"):
            values, kind = _over_reference(raw, values, kind)
    except (struct.error, ValueError, KeyError) as error:
        raise damaged("its data does not match its header") from error
    block = Block(values.astype(float)[None], first + step * np.arange(count), "nm", kind)
    stated = struct.unpack_from("<2f", raw, _SPLICES_OFFSET)
    if splices := [f"{nm:g}" for nm in stated if first < nm < first + step * (count - 1)]:
        block.metadata = {SPLICES: [" ".join(splices)]}
    second, minute, hour, day, month, year = struct.unpack_from("<6h", raw, _DATE_OFFSET)
    block.dates = [iso_date(1900 + year, month + 1, day, hour, minute, second)]  # C's struct tm
    (serial,) = struct.unpack_from("<H", raw, _SERIAL_OFFSET)
    block.instrument = f"ASD {serial}" if serial else ""
    return [block]


def _over_reference(raw: bytes, counts: np.ndarray, kind: str) -> tuple[np.ndarray, str]:
    """From version 2 on, files hold counts whatever their type, and then the white reference."""
    offset = _HEADER_BYTES + counts.nbytes
    taken, description_bytes = struct.unpack_from("<H16xH", raw, offset)
    reference = np.frombuffer(raw, counts.dtype, len(counts), offset + 20 + description_bytes)
    if not taken and not reference.any():
        return counts, "intensity"
    ratio = np.divide(counts, reference, out=np.zeros(len(counts)), where=reference != 0)
    return ratio, "transmittance" if kind == "transmittance" else "reflectance"
