"""A library's references in sections, each on one axis, so that a short one cuts no other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.combining import without_single_beams
from bandwise.io.parts import Part, faults_in, without_closing_text
from bandwise.io.reader import Reader
from bandwise.library.grid import FEWEST_BINS, extent
from bandwise.library.orientation import upright
from bandwise.limits import check_size
from bandwise.preprocessing.ranges import RangesLike, points_in
from bandwise.spectra import Spectra, axes
from bandwise.spectra.spectra import PLACEHOLDER, is_flat, without_place
from bandwise.utils.wording import listed

ALIKE = 0.85
"""Files share a section if each keeps this much of its range there."""
LONGEST_NM = 2700
"""Instruments that write nm end before this."""


@dataclass(frozen=True, eq=False)
class Section:
    """References on one axis, and their numbers in the whole library."""

    spectra: Spectra
    rows: slice
    whole_extent: float
    """The length of their axis before any ranges were chosen."""


def read_sets(reader: Reader) -> list[Spectra]:
    """All that `read` would give, but as one set for each range that the files have."""
    parts = _parts(reader)
    sets = _by_range([part.spectra for part in parts])
    descriptions = reader.describe(parts, whole=True)
    kept = reader.kept(descriptions)
    reader.check_exclusions()
    for row, fault in faults_in(parts).items():
        if kept[row]:
            raise fault
    if not kept.any():
        cause = "every spectrum is left out."
        raise BandwiseError(cause, "Check {}.", Option("exclude"), source=reader.source)
    set_of_row = np.repeat(sets, [len(part.spectra) for part in parts])
    numbers = np.unique(set_of_row[kept])
    return [reader.spectra(parts, descriptions, kept & (set_of_row == each)) for each in numbers]


def as_references(sets: Sequence[Spectra]) -> tuple[list[Spectra], list[str]]:
    """The sets in one unit, bands upwards, labelled and without flat spectra; and notes on that."""
    unit, notes = _unit(sets)
    references = []
    for spectra in sets:
        flat = is_flat(spectra.values)
        if flat.any():
            notes.append(f"Left out of the library, as flat: {listed(spectra.names[flat])}.")
        if not flat.all():
            sound = upright(axes.in_unit(spectra[~flat] if flat.any() else spectra, unit))
            references.append(sound.replace(labels=_labels(sound)))
            notes += sound.notes
    if not references:
        remedy = "Give a library of measured spectra."
        raise BandwiseError("holds no spectrum that is not flat.", remedy, source=sets[0].source)
    return references, notes


def within_ranges(references: list[Spectra], ranges: RangesLike) -> list[Section]:
    """A section for each set that has points enough in the ranges."""
    every_point = np.unique(np.concatenate([spectra.axis for spectra in references]))
    wanted = every_point[points_in(every_point, ranges)]
    sections, start = [], 0
    for spectra in references:
        points = np.flatnonzero(np.isin(spectra.axis, wanted))
        if len(points) >= FEWEST_BINS:
            rows = slice(start, start + len(spectra))
            sections.append(Section(spectra.at(points), rows, extent(spectra.axis)))
            start = rows.stop
    if not sections:
        raise BandwiseError(
            f"has too few points to compare: a search needs {FEWEST_BINS}.",
            "Use whole spectra, and if you give {}, make it wider.",
            Option("ranges"),
            source=references[0].source,
        )
    return sections


def _unit(sets: Sequence[Spectra]) -> tuple[str | None, list[str]]:
    """That of the largest set that states one, or else the only likely one; and a note on that."""
    if stating := [spectra for spectra in sets if spectra.unit]:
        return max(stating, key=len).unit, []
    if any(spectra.axis[0] > 1 and spectra.axis[-1] > LONGEST_NM for spectra in sets):
        return "cm-1", [f"Took the library to be in cm-1. If it is in nm, give {Option('unit')}."]
    return None, []


def _parts(reader: Reader) -> list[Part]:
    parts: list[Part] = []
    n_spectra = n_values = 0
    for file in reader.spectrum_files():
        for part in map(without_closing_text, reader.parts(file)):
            if len(part.spectra):
                n_spectra += len(part.spectra)
                n_values += part.spectra.values.size
                check_size(n_spectra, n_values // n_spectra, reader.source)
                parts.append(part)
    if not parts:
        raise reader.nothing_found()
    return without_single_beams(parts, reader.notes)


def _by_range(sets: list[Spectra]) -> list[int]:
    """For each set, the number of its section."""
    shared: list[tuple[float, float, float]] = []  # each section's ends, and its widest range
    numbers = []
    for low, high in map(_ends, sets):
        for number, (start, stop, widest) in enumerate(shared):
            joined = max(low, start), min(high, stop), max(widest, high - low)
            if joined[1] - joined[0] >= ALIKE * joined[2]:
                shared[number] = joined
                break
        else:
            number = len(shared)
            shared.append((low, high, high - low))
        numbers.append(number)
    return numbers


def _ends(spectra: Spectra) -> np.ndarray:
    ends = spectra.axis[[0, -1]]
    return axes.reciprocal(ends) if spectra.unit == "nm" and ends[0] > 0 else ends


def _labels(spectra: Spectra) -> np.ndarray:
    labels = np.full(len(spectra), "") if spectra.labels is None else spectra.labels
    pairs = zip(labels.tolist(), spectra.names.tolist(), strict=True)
    return np.array([label or _substance(name) for label, name in pairs])


def _substance(name: str) -> str:
    """The rows of a table that share a name are one substance."""
    return name if PLACEHOLDER.search(name) else without_place(name)
