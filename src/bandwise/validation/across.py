"""Holding out whole days, operators or instruments, and noticing those that match the classes."""

import re

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.metadata import distinct, spelling_key, words
from bandwise.utils.wording import counted, listed
from bandwise.validation.splits import Split, group_folds

MOST_FOLDS = 10
_CIRCUMSTANCE = re.compile(r"\b(date|day|datetime|operator|analyst|instrument|device|lab)\b")
_TIME_OF_DAY = re.compile(r"(?<=\d)[ T]+\d\d?:\d\d.*")


def splits_across(spectra: LabelledSpectra, column: str) -> list[Split]:
    """Each value of the column is held out in turn. Only classes that remain can be tested."""
    values = _filled_column(spectra, column)
    fewest_classes = min(2, len(np.unique(spectra.labels)))
    splits = []
    for train, test in group_folds(spectra.labels, values, MOST_FOLDS):
        train = train[~np.isin(spectra.groups[train], spectra.groups[test])]
        test = test[np.isin(spectra.labels[test], spectra.labels[train])]
        enough_samples = len(np.unique(spectra.groups[train])) > 1
        if len(test) and enough_samples and len(np.unique(spectra.labels[train])) >= fewest_classes:
            splits.append((train, test))
    if not splits:
        raise BandwiseError(
            f"holding out each value of '{column}' leaves no other samples of its classes to "
            "learn from.",
            "Measure other samples of each class on another day or instrument, or leave out {}.",
            Option("across"),
            source=spectra.source,
        )
    return splits


def untested(spectra: LabelledSpectra, splits: list[Split], column: str) -> list[str]:
    """A note on the rows that no split could test."""
    rows = np.setdiff1d(np.arange(len(spectra)), np.concatenate([test for _, test in splits]))
    if not len(rows):
        return []
    return [
        f"The accuracy leaves out {counted(len(rows))} of {listed(np.unique(spectra.labels[rows]))}"
        f": holding out their '{column}' left too little to learn from."
    ]


def confounded(spectra: LabelledSpectra, across: str | None) -> list[str]:
    """A note for each circumstance of the measurement that gives away a class."""
    notes = []
    for title, cells in spectra.metadata.items():
        is_circumstance = _CIRCUMSTANCE.search(words(title)) or _is_called(title, across)
        if is_circumstance and (alone := _classes_apart(spectra, _without_time(cells))):
            notes.append(
                f"No other class shares its '{title}' with {listed(alone)}, so the model may have "
                f"learnt the '{title}' and not the material. Measure several classes together."
            )
    return notes


def _classes_apart(spectra: LabelledSpectra, values: np.ndarray) -> list[str]:
    apart = []
    for label in np.unique(spectra.labels):
        own = spectra.labels == label
        own_values, other_values = distinct(values[own]), distinct(values[~own])
        # With a value for each sample, there is nothing that the class's samples share.
        shared_by_samples = 0 < 2 * len(own_values) <= len(np.unique(spectra.groups[own]))
        if shared_by_samples and other_values and own_values.isdisjoint(other_values):
            apart.append(label)
    return apart


def _filled_column(spectra: LabelledSpectra, column: str) -> np.ndarray:
    titles = [title for title in spectra.metadata if _is_called(title, column)]
    if not titles:
        others = f"Its other columns are {listed(spectra.metadata, 30)}" if spectra.metadata else ""
        raise BandwiseError(
            f"has no column '{column}'. {others or 'It has no columns beside the classes'}.",
            "Check {}, or add the column with {}.",
            Option("across"),
            Option("labels"),
            source=spectra.source,
        )
    values = _without_time(spectra.metadata[titles[0]])
    if (values == "").any():
        raise BandwiseError(
            f"'{column}' is blank for {listed(spectra.names[values == ''])}.",
            "Fill it in, or leave those out with {}.",
            Option("exclude"),
            source=spectra.source,
        )
    return values


def _is_called(title: str, name: str | None) -> bool:
    return name is not None and words(title) == words(name)


def _without_time(cells: np.ndarray) -> np.ndarray:
    """A date and time counts as its day."""
    return np.array([spelling_key(_TIME_OF_DAY.sub("", cell)) for cell in cells.tolist()])
