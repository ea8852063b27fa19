"""A reference library, prepared once and searched any number of times."""

from collections.abc import Sequence

import numpy as np

from bandwise.library.grid import Grid, extent
from bandwise.library.index import Index
from bandwise.library.ranking import Substances
from bandwise.library.sections import Section, as_references, within_ranges
from bandwise.preprocessing.ranges import RangesLike
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.wording import counted, span
from bandwise.verdicts.quality import Quality

KEPT_GRIDS = 3


class Library:
    """Reference spectra, ready to be searched. `bandwise.prepare_library` makes one.

    Parameters
    ----------
    sets : list of Spectra
        The references. Each set may have its own axis, unit and kind.
    ranges : str, pair of float, or list of either
        The parts of the axis to use, in the library's unit. By default all of it.

    Attributes
    ----------
    source : str
    unit : str or None
    notes : list of str
        What was assumed or left out.
    """

    def __init__(self, sets: Sequence[Spectra], ranges: RangesLike = ()) -> None:
        references, notes = as_references(sets)
        self.source = references[0].source
        self.unit = references[0].unit
        self.notes = list(dict.fromkeys(notes))
        self.ranges = ranges
        self.sections = within_ranges(references, ranges)
        if lost := sum(map(len, references)) - self.sections[-1].rows.stop:
            self.notes.append(
                f"Left out {counted(lost, 'reference')} with too few points in range."
            )
        self.widest = max(
            (section.spectra for section in self.sections), key=lambda each: extent(each.axis)
        )
        self.names = np.concatenate([section.spectra.names for section in self.sections])
        labels = [np.asarray(section.spectra.labels) for section in self.sections]
        self.substances = Substances.of(np.concatenate(labels))
        self.quality = _quality(max((section.spectra for section in self.sections), key=len))
        self._indexes: dict[tuple[int, bytes], Index] = {}

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Library: {self.size}, {span(self.widest.axis, self.unit)}>"

    @property
    def size(self) -> str:
        """The numbers of spectra and of substances, in words."""
        return f"{counted(len(self))} of {counted(len(self.substances), 'substance')}"

    def indexes(self, axis: np.ndarray) -> list[Index]:
        """The sections that share enough with samples on `axis`, ready for them."""
        grids = [(section, Grid.shared(section.spectra, axis)) for section in self.sections]
        return [self._index(section, grid) for section, grid in grids if grid]

    def _index(self, section: Section, grid: Grid) -> Index:
        key = section.rows.start, grid.key
        index = self._indexes.pop(key, None)
        if index is None:
            if len(self._indexes) >= KEPT_GRIDS * len(self.sections):
                del self._indexes[next(iter(self._indexes))]  # the longest unused
            index = Index.build(section, grid, self.sections, self.substances.codes)
        self._indexes[key] = index
        return index


def _quality(references: Spectra) -> Quality:
    """As of one class, so that a single faulty reference loosens no limit."""
    return Quality.fit(LabelledSpectra.of(references, np.full(len(references), "")))
