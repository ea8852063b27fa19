"""What tables in either direction have in common."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.block import Block
from bandwise.io.tables.summaries import without_summaries
from bandwise.io.writing import CONVERTED_BY, FORMULA
from bandwise.spectra.spectra import KINDS, UNITS
from bandwise.utils.wording import counted, listed, shortened

Locate = Callable[[int, int], tuple[str, str]]
"""From a spectrum and a point to where that cell is in the table, and what it holds."""

_NOT_AVAILABLE = re.compile(r"(?i)nan|#?n/?a|null")
_MISSING = re.compile(r"(?i)nan|n/?a|null|[-+]?inf(inity)?|#[a-z/]+0?[!?]?")


def bad_cell(where: str, cell: str) -> BandwiseError:
    """The error for a `cell` that should be a number."""
    content = f"holds '{shortened(cell)}'" if cell else "is empty"
    return BandwiseError(
        f"{where} {content}, where a number is needed.",
        "Correct it, or leave the spectrum out with {}.",
        Option("exclude"),
    )


def is_missing(cell: str) -> bool:
    """Whether a cell is what a program writes where it has no number."""
    return bool(_MISSING.fullmatch(cell.strip()))


def is_spoilt_position(cell: str) -> bool:
    """Whether a cell at the end of the axis was meant to be part of it."""
    return not cell or is_missing(cell) or bool(re.search(r"\d\W?\d\W?\d", cell))


def is_index(values: np.ndarray) -> bool:
    """Whether the values count up from 0 or 1."""
    return len(values) > 0 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def runs_one_way(values: np.ndarray) -> bool:
    """Whether nearly every number is above the one before, or nearly every one below."""
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 1 and bool(max(np.mean(steps > 0), np.mean(steps < 0)) >= 0.9)


def are_reciprocal(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two columns are one axis, in cm-1 and in nm or micrometres."""
    products = (one * other)[~np.isnan(one * other)][-20:]
    is_near = (np.abs(products / each - 1).max() <= 2e-3 for each in (1e7, 1e4))
    return len(products) > 0 and any(is_near)


def unique_titles(titles: list[str]) -> list[str]:
    """Titles on one line each, and numbered where they repeat."""
    seen: Counter[str] = Counter()
    unique = []
    for title in (" ".join(as_typed(title).split()) for title in titles):
        seen[title] += 1
        unique.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
    return unique


def as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the cell."""
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def completed_block(block: Block, locate: Locate, earlier: Sequence[np.ndarray] = ()) -> Block:
    """A table's spectra with a fault for each gap, and without empty points and summary rows.

    `earlier` holds the `probed` values of the table's blocks before this one.
    """
    _take_own_columns(block)
    gaps = np.isnan(block.values)
    if gaps.any():
        empty = _empty_points(gaps, locate)
        gaps[:, empty] = False
        for row in np.flatnonzero(gaps.any(axis=1)).tolist():
            block.faults.setdefault(row, bad_cell(*locate(row, int(gaps[row].argmax()))))
        if empty.any():
            positions = listed((f"{position:g}" for position in block.axis[empty]), 4)
            points = counted(int(empty.sum()), "point")
            block.notes.append(f"left out {points} at which no spectrum has a number: {positions}.")
            block.values = block.values[:, ~empty]
            block.axis = block.axis[~empty]
    return without_summaries(block, list(earlier))


def _take_own_columns(block: Block) -> None:
    """Take the unit and the kind from the columns in which `convert` writes them."""
    block.metadata = {title: list(map(as_typed, cells)) for title, cells in block.metadata.items()}
    block.metadata.pop(CONVERTED_BY, None)
    for title, choices in (("unit", UNITS), ("kind", KINDS)):
        stated = set(block.metadata.get(title, ())) - {""}
        if stated and stated <= set(choices):
            if len(stated) > 1:
                raise BandwiseError(
                    f"mixes {listed(sorted(stated))}.", "Keep each in a separate file."
                )
            setattr(block, title, stated.pop())
            del block.metadata[title]


def _empty_points(gaps: np.ndarray, locate: Locate) -> np.ndarray:
    """The points that no spectrum has, such as a water band that was cut out.

    With only one or two spectra that may be a fault, so just `NA` at the ends of the axis counts.
    """
    measured = np.flatnonzero(~gaps.all(axis=1))
    empty = np.asarray(gaps.all(axis=0))
    if np.count_nonzero(~empty) < 2:
        return np.zeros_like(empty)
    if len(measured) >= 3:
        return empty
    first, last = np.flatnonzero(~empty)[[0, -1]]
    empty[first:last] = False
    for point in np.flatnonzero(empty).tolist():
        empty[point] = bool(_NOT_AVAILABLE.fullmatch(locate(int(measured[0]), point)[1]))
    return empty
