"""Checks on a method's parameters, which users may have typed. None always means "tune it"."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from bandwise.errors import BandwiseError


def check_count(name: str, value: Any, least: int) -> None:
    if value is not None and not (isinstance(value, Integral) and int(value) >= least):
        raise BandwiseError(f"{name} is {value!r}. Give a whole number, {least} or more.")


def checked_counts(name: str, value: Any, least: int) -> list[int]:
    """One count or several, as a list."""
    counts = [] if value is None else list(value) if np.iterable(value) else [value]
    for count in [value] if isinstance(value, str) else counts:
        check_count(name, "none" if count is None else count, least)
    return [int(count) for count in counts]


def check_number(name: str, value: Any, low: float, high: float) -> None:
    if value is not None and not (
        isinstance(value, Integral | float | np.floating) and low <= float(value) <= high
    ):
        raise BandwiseError(f"{name} is {value!r}. Give a number from {low:g} to {high:g}.")


def check_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if value not in choices:
        raise BandwiseError(f"{name} is {value!r}. Choose from: {', '.join(choices)}.")
