"""The control for each option, and the controls that each task has."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bandwise.catalog import METHODS
from bandwise.errors import BandwiseError, Option
from bandwise.io.block import LAYOUTS
from bandwise.spectra.spectra import KINDS, UNITS
from bandwise.utils.typed import parameter_value

Settings = dict[str, str]
"""The fields that are filled in, by option, as an address holds them. Models and files are ids."""


@dataclass(frozen=True)
class Field:
    """The control for one option.

    Parameters
    ----------
    title : str
    control : {"text", "lines", "list", "tick", "file"}
    blank : str
        What it means to leave it empty. A list without this must be chosen from.
    hint : str
        What to write in it.
    parse : callable
        From its text to the option's value. It raises ValueError for text that it cannot take.
    choices : tuple of str
        Those that do not depend on the model or the files.
    """

    title: str
    control: str
    blank: str = ""
    hint: str = ""
    parse: Callable[[str], Any] = str
    choices: tuple[str, ...] = ()


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _pairs(text: str) -> dict[str, str]:
    return {name.strip(): value.strip() for name, value in (x.split("=", 1) for x in _lines(text))}


def _merges(text: str) -> dict[str, list[str]]:
    return {new: list(map(str.strip, olds.split(","))) for new, olds in _pairs(text).items()}


def _parameters(text: str) -> dict[str, Any]:
    return {name: parameter_value(value) for name, value in _pairs(text).items()}


def _share(text: str) -> float:
    return float(text.replace(",", "."))


_FOUND = "found by Bandwise"
FIELDS = {
    "model": Field("Model", "list"),
    "library": Field("Library", "list"),
    "claim": Field("Claim", "list", "each sample's own label", "What the samples should be"),
    "top": Field("Hits", "text", "5", "How many to list for each sample", int),
    "label": Field("Class column", "text", _FOUND, "A column, or part of the name: {label}_*"),
    "labels": Field("Label sheet", "file", hint="A table of file names and classes"),
    "group": Field(
        "Replicates", "text", hint="What they share: columns, {sample}_* in the name, or none"
    ),
    "kind": Field("Kind of values", "list", "as in the files", choices=tuple(KINDS)),
    "unit": Field("Axis unit", "list", "as in the files", choices=tuple(UNITS)),
    "sheet": Field("Worksheet", "text", "the one with spectra"),
    "layout": Field("Layout", "list", _FOUND, "Where a table has its spectra", str, tuple(LAYOUTS)),
    "exclude": Field("Leave out", "lines", "", "Files, samples or classes: one on a line", _lines),
    "ranges": Field("Range", "text", "the whole axis", "For example: 900:1800, 2800:3000"),
    "merge": Field("Join classes", "lines", "", "For example: PE = HDPE, LDPE", _merges),
    "across": Field("Validate across", "list", "samples", "A column of days or instruments"),
    "method": Field("Method", "list", "the default", choices=tuple(METHODS)),
    "preprocess": Field("Pretreatment", "text", "the method's own", "For example: snv,d1:15"),
    "select": Field("Band selection", "text", "all bands", "For example: forward:38"),
    "settings": Field("Fixed parameters", "lines", "", "For example: d2 = 3", _parameters),
    "alpha": Field(
        "Share to reject", "text", "0.05, or 0.1 for one class", "Of genuine samples", _share
    ),
    "folds": Field("Folds", "text", "3", "Parts for the validation", int),
    "permutations": Field("Shuffles of the labels", "text", "0", "To test for luck", int),
    "seed": Field("Seed", "text", "0", "Fixes the random choices", int),
    "average": Field("Average the replicates", "tick", parse=bool),
    "challenge": Field("Test with each class left out", "tick", parse=bool),
}

OF_A_FILE = ("kind", "unit", "sheet", "layout")
READING = ("label", "group", *OF_A_FILE, "exclude")
"""The options of a `Reader`, but for the label sheet."""


@dataclass(frozen=True)
class Task:
    """One kind of job.

    Parameters
    ----------
    verb : str
        The title of its page and of its button.
    noun : str
        What the history calls it.
    main, files, method : tuple of str
        Its fields: those in view, more about the files, and more about the method.
    """

    verb: str
    noun: str
    main: tuple[str, ...]
    files: tuple[str, ...]
    method: tuple[str, ...] = ()

    @property
    def fields(self) -> tuple[str, ...]:
        """All its fields."""
        return (*self.main, *self.files, *self.method)

    def settings(self, query: Mapping[str, str]) -> Settings:
        """The files and the fields that an address fills in.

        Parameters
        ----------
        query : dict
            The parameters of the address.
        """
        texts = {name: query.get(name, "").strip() for name in ("files", *self.fields)}
        return {name: text for name, text in texts.items() if text}


_CLASSES = ("label", "labels")
_REST = (*OF_A_FILE, "exclude")
_METHOD = ("ranges", "across", "merge", "method", "preprocess", "select", "settings", "alpha")
_METHOD_TOO = ("folds", "permutations", "seed", "average", "challenge")
TASKS = {
    "identify": Task("Identify", "Identification", ("model",), ("group", *_REST, *_CLASSES)),
    "verify": Task("Verify", "Verification", ("model", "claim"), (*_CLASSES, "group", *_REST)),
    "search": Task("Search", "Library search", ("library", "top"), ("ranges", *_REST)),
    "train": Task("Train", "Training", (*_CLASSES, "group"), _REST, (*_METHOD, *_METHOD_TOO)),
    "update": Task("Update", "Update", ("model", *_CLASSES, "group"), _REST, ("merge",)),
    "library": Task("Add a library", "Library", _CLASSES, _REST),
    "watch": Task("Watch", "Watched folder", ("model",), OF_A_FILE),
}
LEARNING = ("train", "update")
"""The tasks that make a model."""


def arguments(settings: Settings, names: Iterable[str]) -> dict[str, Any]:
    """The values of those options that are filled in.

    Parameters
    ----------
    settings : dict
    names : list of str
        The options that are wanted.
    """
    return {name: _value(name, settings[name]) for name in names if name in settings}


def _value(name: str, text: str) -> Any:
    field = FIELDS[name]
    try:
        return field.parse(text)
    except ValueError as error:
        cause = f"'{text}' is not understood."
        raise BandwiseError(cause, "Check {}. {}.", Option(name), field.hint) from error
