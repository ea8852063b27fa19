"""Rows that sum up the others. A sample may be called `STD` or `Max`, so the values decide."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from bandwise.io.block import Block
from bandwise.utils.wording import counted, listed

_STATISTICS: dict[str, list[Callable[..., Any]]] = {
    "mean|average|avg|mittel(?:wert)?|moyenne|media|promedio": [np.mean],
    "median": [np.median],
    "(?:sub)?totals?|sum(?:me)?": [np.sum],
    "min(?:imum)?": [np.min],
    "max(?:imum)?": [np.max],
    r"sd|std?\.? ?dev|std|standard deviation": [np.std, partial(np.std, ddof=1)],
}
_WHOLE_WORD = "(?i)(?<![a-z])(?:{})(?![a-z])"
_WORD = re.compile(_WHOLE_WORD.format("|".join(_STATISTICS)))
_TOTAL = re.compile(r"(?i)(grand |sub)?totals?:?")
_MEAN = re.compile(r"(?i)(mean|average|sum):?")

_ALL, _RUN = (-2, None), -1
"""A set of rows is known by a column and a cell in it. These two stand in for columns."""


def probed(values: np.ndarray) -> np.ndarray:
    """The values at the few points that are compared."""
    return values[:, :: 1 + values.shape[1] // 16].copy()


def is_total(cell: str) -> bool:
    """Whether a cell is a word that names no sample, whatever stands beside it."""
    return bool(_TOTAL.fullmatch(cell))


def is_statistic(cell: str) -> bool:
    """Whether a cell is only the name of a statistic."""
    return bool(_WORD.fullmatch(cell.removesuffix(":"))) or is_total(cell)


def without_summaries(block: Block, earlier: list[np.ndarray]) -> Block:
    """Without the spectra that are named after a statistic, and are that statistic of others.

    `earlier` holds the `probed` values of the table's blocks before this one.
    """
    named = _named_rows(block)
    if not named or len(named) == len(block.values) or not block.places:
        return block
    others = _Others(block, named, earlier)
    rows = [row for row, cell in named.items() if others.are_summed_up_by(row, cell)]
    if not rows:
        return block
    names = listed((f"{block.places[row]}: {named[row]}" for row in rows), 4)
    block.notes.append(
        f"left out {counted(len(rows), 'summary', 'summaries')} of the others ({names})."
    )
    return block.without(rows)


def _named_rows(block: Block) -> dict[int, str]:
    named: dict[int, str] = {}
    for cells in block.metadata.values():
        found = set(filter(_WORD.search, set(cells)))
        named |= {row: cell for row, cell in enumerate(cells) if cell in found}
    return dict(sorted(named.items()))


class _Others:
    """The spectra that are not named after a statistic, in the sets that one may cover."""

    def __init__(self, block: Block, named: dict[int, str], earlier: list[np.ndarray]) -> None:
        self.metadata = [np.array(cells, dtype=object) for cells in block.metadata.values()]
        self.values = probed(block.values)
        self.earlier = [each for each in earlier if each.shape[1] == self.values.shape[1]]
        self.plain = np.ones(len(self.values), dtype=bool)
        self.plain[list(named)] = False
        # Named rows in succession, such as a mean and its deviation, share the run before them.
        self.runs = np.cumsum(self.plain & ~np.r_[False, self.plain[:-1]])
        self.sets: dict[tuple[int, object], list[int]] = {}
        for row in np.flatnonzero(self.plain).tolist():
            keys = [_ALL, (_RUN, self.runs[row])]
            keys += [(index, cells[row]) for index, cells in enumerate(self.metadata)]
            for key in keys:
                self.sets.setdefault(key, []).append(row)
        self.always_filled = [all(cells[self.plain]) for cells in self.metadata]
        self.statistic = cache(self._statistic)

    def are_summed_up_by(self, row: int, name: str) -> bool:
        if is_total(name) or (_MEAN.fullmatch(name) and self._lacks_a_cell(row)):
            return True
        functions = _functions_for(name)
        values = self.values[row]
        return any(
            np.allclose(values, self.statistic(function, key), rtol=5e-4, atol=_last_digit(values))
            for key in self._keys(row, name)
            for function in functions
        )

    def _lacks_a_cell(self, row: int) -> bool:
        """A mean that has no class is no sample, even if rows were changed since."""
        return any(
            full and not cells[row]
            for full, cells in zip(self.always_filled, self.metadata, strict=True)
        )

    def _keys(self, row: int, name: str) -> Iterator[tuple[int, object]]:
        """All rows, the runs above and below, and the class that the row holds or names."""
        rest = _WORD.sub("", name).strip(" _-:()")
        yield from (_ALL, (_RUN, self.runs[row]), (_RUN, self.runs[row] + 1))
        for index, cells in enumerate(self.metadata):
            yield from ((index, cells[row]), (index, rest))

    def _statistic(self, function: Callable[..., Any], key: tuple[int, object]) -> np.ndarray:
        values = self.values[self.sets.get(key, [])]
        if key == _ALL:
            values = np.concatenate([*self.earlier, values])
        values = values[~np.isnan(values).any(axis=1)]
        return function(values, axis=0) if len(values) > 1 else np.array(np.nan)


def _functions_for(name: str) -> list[Callable[..., Any]]:
    for words, functions in _STATISTICS.items():
        if re.search(_WHOLE_WORD.format(words), name):
            return functions
    return []


def _last_digit(values: np.ndarray) -> float:
    """The unit of the last decimal that the values were written with."""
    for decimals in range(9):
        if np.array_equal(values, values.round(decimals)):
            return 10.0**-decimals
    return 0.0
