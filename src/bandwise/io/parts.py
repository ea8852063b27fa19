"""One file's blocks as Spectra in a known unit and kind."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.block import Block, NoValues, damaged
from bandwise.io.folders import File
from bandwise.io.formats.detection import blocks_in
from bandwise.spectra import Spectra
from bandwise.spectra.spectra import (
    RATIOS,
    as_fractions,
    averaged_repeats,
    in_percent,
    rows_in_percent,
)
from bandwise.utils.wording import counted, listed


class Part(NamedTuple):
    """Spectra from one file. Their names are their places in it, or the file's for a lone one."""

    spectra: Spectra
    file: File
    faults: dict[int, BandwiseError]
    notes: list[str]
    """On this file, without its name."""
    format: str
    layout: str
    lone: bool
    dates: list[str]
    instrument: str
    sha256: str = ""
    """Of the file, where a record needs it."""


def parts_in(
    file: File, sheet: str | None, layout: str | None, kind: str | None, unit: str | None
) -> Iterator[Part]:
    """The file's spectra, a block at a time. `kind` and `unit` hold where it declares none."""
    percent: dict[tuple[str | None, bytes], bool] = {}
    try:
        for block in blocks_in(file.entry, sheet, layout):
            spectra = _spectra(block, file.name)
            notes = [*block.notes, *_repeats(block, spectra)]
            for name, stated, given in (("unit", spectra.unit, unit), ("kind", block.kind, kind)):
                if stated and given and stated != given:
                    notes.append(f"states {stated}, so {Option(name, given)} does not apply.")
            spectra.kind = block.kind or kind
            spectra.unit = spectra.unit or unit
            spectra.notes = ()
            if spectra.kind in RATIOS:
                # Decided once for a table, however many blocks it is read in.
                table = (spectra.kind, block.axis[:2].tobytes())
                if table not in percent:
                    sound = np.delete(spectra.values, list(block.faults), axis=0)
                    percent[table] = block.percent or in_percent(sound)
                if not percent[table] and (odd := rows_in_percent(spectra.values)).any():
                    notes.append(f"assumed that only {listed(spectra.names[odd])} is in percent.")
                spectra.values = as_fractions(spectra.values, percent[table])
            faults = {row: fault.about(file.name) for row, fault in block.faults.items()}
            lone = block.places is None
            described = block.format, block.layout, lone, block.dates, block.instrument
            yield Part(spectra, file, faults, notes, *described)
    except BandwiseError as error:
        raise error.about(file.name) from error.__cause__


def without_closing_text(part: Part) -> Part:
    """Without the rows of text that close a table, which are of no use in a set of spectra."""
    n_rows = sum(isinstance(fault, NoValues) for fault in part.faults.values())
    if not n_rows:
        return part
    end = len(part.spectra) - n_rows
    closing = part.spectra[end:]
    texts = (" ".join(cells).strip() for cells in zip(*closing.metadata.values(), strict=True))
    starts = (f"{place}: {text}" for place, text in zip(closing.names, texts, strict=True))
    return part._replace(
        spectra=part.spectra[:end],
        faults={row: fault for row, fault in part.faults.items() if row < end},
        notes=[
            *part.notes,
            f"left out {counted(n_rows, 'row')} without values ({listed(starts, 3)}).",
        ],
    )


def faults_in(parts: list[Part]) -> dict[int, BandwiseError]:
    """By row, counting through all the parts."""
    faults: dict[int, BandwiseError] = {}
    start = 0
    for part in parts:
        faults |= {start + row: part.faults[row] for row in sorted(part.faults)}
        start += len(part.spectra)
    return faults


def notes_in(parts: list[Part]) -> list[str]:
    """With a note that many files share said once."""
    files: dict[str, dict[str, None]] = {}
    for part in parts:
        for note in part.notes:
            files.setdefault(note, {})[part.file.name] = None
    return [
        f"{first} and {len(others):,} more: {note}" if others else f"{first}: {note}"
        for note, (first, *others) in files.items()
    ]


def _spectra(block: Block, name: str) -> Spectra:
    values, axis, unit = block.values, block.axis, block.unit
    if unit == "um" and axis.size and axis.min() > 100:
        unit = None  # no optical axis starts there, so the word was about something else
    elif unit == "um":
        axis, unit = axis * 1000, "nm"
    if values.size == 0 or not np.isfinite(axis).all() or axis.min() == axis.max():
        raise damaged("it has no usable axis")
    finite = np.isfinite(values)
    if not finite.all():
        for row in np.flatnonzero(~finite.all(axis=1)).tolist():
            place = f"{block.places[row]} " if block.places else ""
            cause = f"{place}has no value at {block.axis[finite[row].argmin()]:g}."
            remedy = "Measure or export it again, or leave it out with {}."
            block.faults.setdefault(row, BandwiseError(cause, remedy, Option("exclude")))
        values = np.where(finite, values, 1.0)
    if axis[0] > axis[-1]:
        values, axis = values[:, ::-1], axis[::-1].copy()
    return Spectra(
        values,
        axis,
        unit,
        names=np.array(block.places or [name]),
        metadata={title: np.array(cells, dtype=str) for title, cells in block.metadata.items()},
        source=name,
    )


def _repeats(block: Block, spectra: Spectra) -> list[str]:
    return [averaged_repeats(block.axis)] if len(spectra.axis) < len(block.axis) else []
