"""A paper's experiment, and what it gives on the user's data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from bandwise.errors import Option
from bandwise.model.recipe import Recipe
from bandwise.utils.wording import counted
from bandwise.workflows.compare_result import LEVEL, Comparison, Entry, PaperRecipe

Settings = Mapping[str, Mapping[str, Any]]
"""Parameters, by the name of the method or selector."""


class PaperTable(NamedTuple):
    """A table under the paper's own number. `shares` names its columns of percentages."""

    number: int
    title: str
    caption: str
    frame: pd.DataFrame
    shares: Sequence[str] = ()


@dataclass(frozen=True)
class Paper:
    """What a paper did.

    Attributes
    ----------
    name, title : str
        As the user gives it, and as a sentence does.
    pretreatment, split : str
        As `compare` takes them.
    methods : mapping
        The settings that make each method the paper's, by its name.
    improved : sequence of str
        Those of them whose default form is run beside the paper's.
    departures : str
        Where a run cannot follow the paper, in words.
    tables : callable
        Makes its tables from a result.
    selectors : mapping
        The settings of each of its band selectors.
    on_bands : sequence of str
        The methods that follow each selector.
    sweeps : mapping
        For a method that it also ran with other settings, each of those.
    """

    name: str
    title: str
    pretreatment: str
    split: str
    methods: Settings
    improved: Sequence[str]
    departures: str
    tables: Callable[["PaperComparison"], list[PaperTable]]
    selectors: Settings = field(default_factory=dict)
    on_bands: Sequence[str] = ()
    sweeps: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)

    def recipes(
        self, preprocess: str | None, settings: Settings, seed: int
    ) -> tuple[list[Recipe], list[Recipe]]:
        """The paper's, followed by Bandwise's defaults; and those of the sweeps.

        The user's `preprocess` and `settings` take the place of the paper's.
        """
        pretreatment = self.pretreatment if preprocess is None else preprocess
        printed = {
            method: PaperRecipe(
                method, pretreatment, None, seed, {**own, **settings.get(method, {})}
            )
            for method, own in self.methods.items()
        }
        on_bands = [
            replace(printed[method], select=selector, selector_settings=own)
            for selector, own in self.selectors.items()
            for method in self.on_bands
        ]
        defaults = [Recipe(method, seed=seed) for method in (*self.improved, "ensemble")]
        swept: list[Recipe] = [
            replace(printed[method], settings={**printed[method].settings, **step})
            for method, steps in self.sweeps.items()
            for step in steps
        ]
        return [*printed.values(), *on_bands, *defaults], swept

    def notes_on(
        self, preprocess: str | None, split: str, folds: int, settings: Settings
    ) -> list[str]:
        """A note that names the user's options which differ from the paper, if any do."""
        differs = {
            "preprocess": preprocess not in (None, self.pretreatment),
            "split": split != self.split,
            "folds": split == "cv" and folds != 3,
            "settings": bool(settings),
        }
        options = ", ".join(str(Option(name)) for name in differs if differs[name])
        return [f"This run differs from the paper by your {options}."] if options else []


@dataclass(frozen=True, eq=False, repr=False)
class PaperComparison(Comparison):
    """A paper's experiment. Its entries are named as in "kl (paper)", and the defaults as "kl".

    Attributes
    ----------
    paper_tables : list of PaperTable
        Each with the paper's `number`, a `title` and a `frame`.
    improvements : str
        What Bandwise's default forms changed, in words.
    paper : Paper
    sweep : list of Entry
        The fits that vary one setting. They are in the paper's tables, and are not compared.
    """

    paper: Paper
    sweep: list[Entry]

    def printed(self, method: str, selector: str | None = None) -> Entry:
        """The entry of a method in the paper's form.

        Parameters
        ----------
        method : str
            Such as "kl".
        selector : str, optional
            The band selector before it. By default none.
        """
        return self[f"{selector} + {method} (paper)" if selector else f"{method} (paper)"]

    @cached_property
    def paper_tables(self) -> list[PaperTable]:
        return self.paper.tables(self)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        (title, methods), *details = super().tables.items()
        numbered = {f"Table {table.number}": table.frame for table in self.paper_tables}
        return {title: methods, **numbered, **dict(details)}

    @property
    def improvements(self) -> str:
        lines = [self._against(self[name], self.printed(name)) for name in self.paper.improved]
        printed = [entry for entry in self.entries if isinstance(entry.recipe, PaperRecipe)]
        best_printed = max(printed, key=lambda entry: entry.prediction.accuracy)
        lines.append(
            self._against(self["ensemble"], best_printed, "at best by the paper's methods")
        )
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n\n{self.improvements}"

    def _against(self, default: Entry, printed: Entry, whose: str = "") -> str:
        ours, theirs = default.prediction.accuracy, printed.prediction.accuracy
        if ours == theirs:
            finding = "a tie"
        elif self.p_values.loc[default.name, printed.name] >= LEVEL:
            finding = (
                f"{counted(default.prediction.n_groups, 'sample')} cannot confirm a difference"
            )
        else:
            finding = f"{'better' if ours > theirs else 'worse'} (p < {LEVEL})"
        whose = whose or f"by {printed.name}"
        return (
            f"Bandwise's {default.name} gets {ours:.1%}, against {theirs:.1%} {whose}: {finding}."
        )
