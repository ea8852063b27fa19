"""Checks on a method's parameters, which users may have typed. None always means "tune it"."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from bandwise.errors import BandwiseError


def check_count(name: str, value: Any, least: int) -> None:
    if value is None:
        return
    if not isinstance(value, Integral) or int(value) < least:
        raise BandwiseError(f"{name} is {value!r}.", f"Give a whole number, {least} or more.")


def checked_counts(name: str, value: Any, least: int) -> list[int]:
    """One count or several, as a list."""
    if value is None:
        return []
    several = np.iterable(value) and not isinstance(value, str)
    counts = list(value) if several else [value]
    for count in counts:
        # Only the whole list can be left to tuning, and not one of its items.
        check_count(name, "none" if count is None else count, least)
    return [int(count) for count in counts]


def check_number(name: str, value: Any, low: float, high: float) -> None:
    if value is None:
        return
    is_number = isinstance(value, Integral | float | np.floating)
    if not is_number or not low <= float(value) <= high:
        raise BandwiseError(f"{name} is {value!r}.", f"Give a number from {low:g} to {high:g}.")


def check_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if value not in choices:
        raise BandwiseError(f"{name} is {value!r}.", f"Choose from: {', '.join(choices)}.")
