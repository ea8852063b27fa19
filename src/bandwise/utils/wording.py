"""Counts, lists and ranges as messages give them."""

from collections.abc import Iterable

import numpy as np


def counted(count: int, one: str = "spectrum", many: str = "") -> str:
    """A count and its noun. `many` is the plural, where an s does not make it."""
    if count == 1:
        return f"1 {one}"
    usual_plural = "spectra" if one == "spectrum" else f"{one}s"
    return f"{count:,} {many or usual_plural}"


def listed(items: Iterable[object], most: int = 8) -> str:
    """The first few items in quotes, and how many more there are."""
    texts = list(dict.fromkeys(map(str, items)))
    shown = ", ".join(f"'{shortened(text)}'" for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def shortened(text: str, most: int = 80) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def span(axis: np.ndarray, unit: str | None) -> str:
    return f"{axis[0]:g} to {axis[-1]:g} {unit or ''}".rstrip()
