"""What tables in either direction have in common."""

import re
from collections import Counter

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import Block
from bandwise.io.writing import FORMULA
from bandwise.spectra.spectra import KINDS, UNITS
from bandwise.utils.wording import counted, listed, shortened

_MISSING = re.compile(r"(?i)nan|n/?a|null|[-+]?inf(inity)?|#[a-z/]+0?[!?]?")
_SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum|mean|average|median|sd|std?\.? ?dev|std|min|max):?"
)


def bad_cell(where: str, cell: str) -> str:
    content = f"holds '{shortened(cell)}'" if cell else "is empty"
    return (
        f"{where} {content}, where a number is needed. Correct it, or leave the spectrum out "
        "with --exclude."
    )


def is_summary(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def is_spoilt_position(cell: str) -> bool:
    """Whether a cell at the end of the axis was meant to be part of it."""
    return not cell or is_missing(cell) or bool(re.search(r"\d\W?\d\W?\d", cell))


def is_index(values: np.ndarray) -> bool:
    return len(values) > 0 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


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


def completed_block(block: Block) -> Block:
    """With the unit and kind from columns of those names, as `convert` writes them."""
    block.metadata = {title: list(map(as_typed, cells)) for title, cells in block.metadata.items()}
    for title, choices in (("unit", UNITS), ("kind", KINDS)):
        stated = set(block.metadata.get(title, ())) - {""}
        if stated and stated <= set(choices):
            if len(stated) > 1:
                raise BandwiseError(f"mixes {listed(sorted(stated))}. Keep each in its own file.")
            setattr(block, title, stated.pop())
            del block.metadata[title]
    return _without_empty_points(block)


def _without_empty_points(block: Block) -> Block:
    """A point that no spectrum has, such as a water band that was cut out, is not a fault."""
    if len(block.faults) < max(3, len(block.values)):
        return block
    gaps = np.isnan(block.values)
    empty = gaps.all(axis=0)
    if empty.any() and not empty.all() and not gaps[:, ~empty].any():
        positions = listed((f"{position:g}" for position in block.axis[empty]), 4)
        points = counted(int(empty.sum()), "point")
        block.notes.append(f"left out {points} at which no spectrum has a number: {positions}.")
        block.values, block.axis, block.faults = block.values[:, ~empty], block.axis[~empty], {}
    return block
