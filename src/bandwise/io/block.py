"""What every format's reader returns."""

from dataclasses import dataclass, field

import numpy as np

from bandwise.errors import BandwiseError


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
    faults: dict[int, str] = field(default_factory=dict)
    """Why a spectrum cannot be used, by its index in `values`."""
    notes: list[str] = field(default_factory=list)
    format: str = ""


class NoSpectra(BandwiseError):
    """The file is intact but holds something else, such as notes or labels."""


class SavedVerdicts(NoSpectra):
    """A table that `identify` wrote, perhaps beside the spectra."""


def not_a_spectrum(what: str) -> BandwiseError:
    remedy = (
        "Process it to a spectrum in the instrument's software, and save that."
        if "interferogram" in what
        else "Only infrared, Raman and UV-Vis spectra can be read."
    )
    return BandwiseError(f"holds {what}, not an optical spectrum. {remedy}")


def damaged(cause: str) -> BandwiseError:
    return BandwiseError(f"is damaged or cut short ({cause}). Copy or export it again.")


def numbered(blocks: list[Block]) -> list[Block]:
    """Give each spectrum its place, if the file holds several. A lone one has its file's name."""
    if sum(len(block.values) for block in blocks) > 1:
        count = 0
        for block in blocks:
            block.places = [f"spectrum {count + row + 1}" for row in range(len(block.values))]
            count += len(block.values)
    else:
        blocks[0].metadata = {}
    return blocks
