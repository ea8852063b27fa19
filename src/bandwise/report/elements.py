"""What a report is made of. All text here is plain: the templates escape it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

LISTED_ROWS = 2000
SHARES = {"accuracy", "sensitivity", "precision", "specificity"}
"""The columns that are percentages wherever they come."""

Plot = dict[str, Any]
"""Plotly's `data` and `layout` as plain values, which cost a fraction of its own objects.

`narrower` lists what changes in the layout at smaller widths.
"""


@dataclass(frozen=True)
class Heading:
    title: str
    introduction: str = ""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    plot: Plot
    number: str = ""
    """Its number in a paper. Without one, it is counted in turn."""


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    caption: str
    frame: pd.DataFrame
    shares: Collection[str] = ()
    number: str = ""
    """Its number in a paper. Without one, it is counted in turn."""
    questions: Collection[str] = ()
    """Those of the report whose answers lead here."""

    @property
    def headings(self) -> list[str]:
        """Our column names with spaces. One that has a space already may hold a user's words."""
        return [name if " " in name else name.replace("_", " ") for name in map(str, self.frame)]

    @property
    def numeric(self) -> list[bool]:
        return [dtype.kind in "iuf" for dtype in self.frame.dtypes]

    @property
    def rows(self) -> list[list[str]]:
        percent = [name in SHARES or name in self.shares for name in self.frame]
        shown = self.frame.head(LISTED_ROWS).itertuples(index=False)
        return [list(map(in_words, row, percent)) for row in shown]


Element = Heading | Figure | Table


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    subtitle: str
    headlines: Mapping[str, str]
    """A few figures, by what they mean."""
    answers: Mapping[str, str]
    """By the question that each answers. Empty ones are left out."""
    overview: Table | None
    """The one table that a notebook shows."""
    details: Iterator[Element]
    """Made only if they are read, since some take seconds."""
    notes: Collection[str]
    record: Mapping[str, Any]
    """What reproduces the result."""


def in_words(value: Any, percent: bool = False) -> str:
    match value:
        case Mapping():
            return ", ".join(f"{name} {in_words(item)}" for name, item in value.items())
        case list() | tuple():
            return ", ".join(map(in_words, value))
        case _ if pd.isna(value):
            return ""
        case float() if percent:
            return f"{value:.1%}"
        case float():
            five_digits = float(f"{value:.5g}")
            return f"{five_digits:g}"
    return str(value)
