"""One file's blocks as Spectra in a known unit and kind."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import Block, damaged
from bandwise.io.folders import File
from bandwise.io.formats.detection import blocks_in
from bandwise.spectra import Spectra
from bandwise.spectra.spectra import RATIOS, in_percent


class Part(NamedTuple):
    """Spectra from one file. Their names are their places in it, or the file's for a lone one."""

    spectra: Spectra
    file: File
    faults: dict[int, str]
    format: str
    lone: bool


def parts_in(file: File, sheet: str | None, kind: str | None, unit: str | None) -> Iterator[Part]:
    """`kind` and `unit` hold where the file declares none."""
    percent: dict[tuple[str | None, bytes], bool] = {}
    try:
        for block in blocks_in(file.path, sheet):
            spectra = _spectra(block, file.name)
            for what, stated, given in (("unit", spectra.unit, unit), ("kind", block.kind, kind)):
                if stated and given and stated != given:
                    spectra = spectra.noting(
                        f"{file.name}: declares {stated}, so --{what} {given} does not apply."
                    )
            block_kind = block.kind or kind
            if block_kind in RATIOS:
                # Decided once for a table, however many blocks it is read in.
                key = (block_kind, block.axis[:2].tobytes())
                if percent.setdefault(key, block.percent or in_percent(spectra.values)):
                    spectra.values = spectra.values / 100
            spectra.kind, spectra.unit = block_kind, spectra.unit or unit
            faults = {row: f"{file.name}: {fault}" for row, fault in block.faults.items()}
            yield Part(spectra, file, faults, block.format, block.places is None)
    except BandwiseError as error:
        cause = str(error).removeprefix(f"{file.name}: ").removeprefix("it: ")
        raise type(error)(f"{file.name}: {cause}") from error


def _spectra(block: Block, name: str) -> Spectra:
    values, axis, unit = block.values, block.axis, block.unit
    if values.size == 0 or not np.isfinite(axis).all() or axis.min() == axis.max():
        raise damaged("it has no usable axis")
    if not (finite := np.isfinite(values)).all():
        for row in np.flatnonzero(~finite.all(axis=1)).tolist():
            where = f"{block.places[row]} " if block.places else ""
            block.faults.setdefault(
                row,
                f"{where}has no value at {axis[finite[row].argmin()]:g}. Measure or export it "
                "again, or leave it out with --exclude.",
            )
        values = np.where(finite, values, 1.0)
    if unit == "um":
        axis, unit = axis * 1000, "nm"
    return Spectra(
        values,
        axis,
        unit,
        names=np.array(block.places or [name]),
        metadata={title: np.array(cells, dtype=str) for title, cells in block.metadata.items()},
        notes=[f"{name}: {note}" for note in block.notes],
        source=name,
    )


def faults_in(parts: list[Part]) -> dict[int, str]:
    """By row, counting through all the parts."""
    starts = accumulate((len(part.spectra) for part in parts), initial=0)
    pairs = zip(starts, parts, strict=False)
    return {start + row: fault for start, part in pairs for row, fault in part.faults.items()}


def notes_in(parts: list[Part]) -> list[str]:
    """With a note that many files share said once."""
    files: dict[str, dict[str, None]] = {}
    for part in parts:
        for note in part.spectra.notes:
            files.setdefault(note.removeprefix(f"{part.file.name}: "), {})[part.file.name] = None
    return [
        f"{first} and {len(others):,} more: {note}" if others else f"{first}: {note}"
        for note, (first, *others) in files.items()
    ]
