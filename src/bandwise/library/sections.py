"""A library's references in sections, each on one axis, so that a short one cuts no other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.combining import without_single_beams
from bandwise.io.parts import Part, faults_in, without_closing_text
from bandwise.io.reader import Reader
from bandwise.library.orientation import upright
from bandwise.limits import check_size
from bandwise.spectra import Spectra, axes
from bandwise.spectra.spectra import PLACEHOLDER, is_flat, without_place
from bandwise.utils.wording import listed

ALIKE = 0.85
"""Files share a section if each keeps this much of its range there."""


@dataclass(frozen=True, eq=False)
class Section:
    """References on one axis, and their numbers in the whole library."""

    spectra: Spectra
    rows: slice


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
    units = Counter(spectra.unit for spectra in sets for _ in range(len(spectra)) if spectra.unit)
    unit = units.most_common(1)[0][0] if units else None
    references, notes = [], []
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
        raise BandwiseError("holds only flat spectra.", remedy, source=sets[0].source)
    return references, notes


def numbered(sets: list[Spectra]) -> list[Section]:
    ends = np.cumsum([len(spectra) for spectra in sets]).tolist()
    pairs = zip(sets, ends, strict=True)
    return [Section(spectra, slice(end - len(spectra), end)) for spectra, end in pairs]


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
