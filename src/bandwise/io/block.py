"""What every format's function returns, and the errors that they share."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

import numpy as np

from bandwise.errors import BandwiseError

LAYOUTS = ("rows", "columns", "long")
BLOCK_VALUES = 4_000_000
"""About the most that one block or batch holds."""

TITLE = "title"
"""The column for what an instrument's file calls each of its spectra."""

EXPORT = "Export it as JCAMP-DX or CSV."


@dataclass
class Block:
    """Spectra that share an axis in one file, as stored."""

    values: np.ndarray
    axis: np.ndarray
    unit: str | None = None
    """`cm-1`, `nm` or `um`."""
    kind: str | None = None
    percent: bool = False
    """Whether the file says that it is in percent."""
    places: list[str] | None = None
    """Where each spectrum is, such as `row 5`. None for a file's only spectrum."""
    metadata: dict[str, list[str]] = field(default_factory=dict)
    dates: list[str] = field(default_factory=list)
    """When each spectrum was measured, in ISO 8601, if an instrument's file says so."""
    instrument: str = ""
    faults: dict[int, BandwiseError] = field(default_factory=dict)
    """Why a spectrum cannot be used, by its index in `values`."""
    notes: list[str] = field(default_factory=list)
    format: str = ""
    layout: str = ""
    """Which way the spectra run, in a table."""

    def without(self, rows: list[int]) -> Self:
        """The other spectra, with all that is known of them."""
        kept = np.delete(np.arange(len(self.values)), rows).tolist()
        return replace(
            self,
            values=self.values[kept],
            places=self.places and [self.places[row] for row in kept],
            metadata={
                title: [cells[row] for row in kept] for title, cells in self.metadata.items()
            },
            dates=self.dates and [self.dates[row] for row in kept],
            faults={new: self.faults[old] for new, old in enumerate(kept) if old in self.faults},
        )


class NoSpectra(BandwiseError):
    """The file is intact but holds something else, such as notes or labels."""


class SavedVerdicts(NoSpectra):
    """A table that `identify` wrote, and that a spreadsheet may have saved since."""


class NoValues(BandwiseError):
    """A row of text closes a table. It may be a note, or a sample that was not measured."""


class UnforeseenFault(BandwiseError):
    """A library, or Bandwise itself, failed on a file in a way that no check had named."""


def unknown_format() -> NoSpectra:
    """The error for a file whose format is not recognised."""
    return NoSpectra("is not in a format that Bandwise can read.", EXPORT)


def not_a_spectrum(what: str) -> BandwiseError:
    """The error for a file that holds `what`, such as "a chromatogram"."""
    remedy = (
        "Convert it to a spectrum in the instrument's software, and save the spectrum."
        if "interferogram" in what
        else "Only infrared, Raman and UV-Vis spectra can be read."
    )
    return BandwiseError(f"holds {what}, not an optical spectrum.", remedy)


def damaged(cause: str) -> BandwiseError:
    """The error for a file that contradicts its own format."""
    return BandwiseError(f"is damaged or incomplete ({cause}).", "Copy or export it again.")


def iso_date(*fields: int) -> str:
    """From the year, month, day and so on. Blank if they are no date, as when they are unset."""
    try:
        return datetime(*fields).isoformat()  # type: ignore[arg-type]
    except ValueError:
        return ""


def numbered(blocks: list[Block]) -> list[Block]:
    """Give each spectrum its place, if the file holds several. A lone one has its file's name."""
    if sum(len(block.values) for block in blocks) == 1:
        blocks[0].metadata = {}
        return blocks
    count = 0
    for block in blocks:
        block.places = [f"spectrum {count + row + 1}" for row in range(len(block.values))]
        count += len(block.values)
    return blocks
