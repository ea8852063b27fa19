"""Scoring a model on an independent labelled set."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.model.model import Model
from bandwise.model.reportable import Reportable
from bandwise.model.results import Challenge, Validation
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.spectra.metadata import spelling_key
from bandwise.utils.wording import counted, listed
from bandwise.validation.replicates import settle_groups
from bandwise.workflows.preparation import Merge, refuse_flat, tidy_labels
from bandwise.workflows.train import as_lists


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Reportable):
    """How a model did on `spectra`, which are as it saw them. `answers` has a row for each."""

    model: Model
    spectra: LabelledSpectra
    answers: pd.DataFrame
    validation: Validation | None
    """For the classes that the model knows."""
    challenge: Challenge | None
    """For those that it does not."""
    seen: list[str]
    """The names of spectra that were in the training data."""
    independent: bool
    """False if every spectrum was. Otherwise those that were have been left out."""

    @property
    def accuracy(self) -> float | None:
        return self.validation.accuracy if self.validation else None

    @property
    def accuracy_name(self) -> str:
        name = "Genuine spectra that pass" if len(self.model.classes) == 1 else "Accuracy"
        return name if self.independent else f"{name}, on the training data (not a test)"

    def to_json(self) -> dict[str, Any]:
        nothing: dict[str, Any] = {"accuracy": None, "n_spectra": 0, "n_groups": 0, "classes": []}
        return (self.validation.to_json() if self.validation else nothing) | {
            "challenge": self.challenge.to_json() if self.challenge else None,
            "independent": self.independent,
            "seen_in_training": self.seen,
            "model_sha256": self.model.sha256,
            "notes": list(self.spectra.notes),
        }

    def __repr__(self) -> str:
        accuracy = "no known class" if self.accuracy is None else f"accuracy {self.accuracy:.1%}"
        seen = "" if self.independent else ", all seen in training"
        return f"<Assessment: {counted(len(self.spectra))}{seen}, {accuracy}>"


def validate(
    model: Model, spectra: Spectra | pd.DataFrame, merge: Merge | None = None
) -> Assessment:
    """Score a model on an independent set. Classes that it never saw ought to be rejected.

    Parameters
    ----------
    model : Model
    spectra : Spectra or DataFrame
        With labels. Those that were in the training data are left out.
    merge : mapping of str to list of str, optional
        Labels to take as one class, such as ``{"PE": ["HDPE", "LDPE"]}``.

    Returns
    -------
    Assessment
    """
    spectra = settle_groups(model.intake.admit(_tidied(spectra, model, merge)))
    seen = model.training.holds(spectra.values)
    seen_names = spectra.names[seen].tolist()
    related = np.isin(spectra.groups, spectra.groups[seen])
    if related.all():
        spectra = spectra.noting(
            "Every sample was in the training data, so this is not an independent test, and the "
            "accuracy is too high. Measure new samples, or report the accuracy that train gave."
        )
    elif related.any():
        spectra = spectra[~related].noting(
            f"Left out {counted(int(related.sum()))} of samples that were in the training data: "
            f"{listed(spectra.names[related])}."
        )
    if len(spectra.axis) > 2:
        refuse_flat(spectra)
    if model.options["averaged"]:
        spectra = spectra.averaged()
    answers = model.identifier.answers(spectra.values)
    answers.insert(0, "name", spectra.names)
    known = np.isin(spectra.labels, model.classes)
    validation = challenge = None
    if known.any():
        validation = Validation.of_answers(
            spectra, np.flatnonzero(known), answers[known], len(model.classes) == 1
        )
    if not known.all():
        challenge = Challenge.of_answers(spectra.labels[~known], answers[~known])
    return Assessment(model, spectra, answers, validation, challenge, seen_names, not related.all())


def _tidied(spectra: Spectra | pd.DataFrame, model: Model, merge: Merge | None) -> LabelledSpectra:
    """Labels in the model's spelling. Classes that were merged for training are merged here."""
    if merge:
        _check_merge(merge, model)
        spectra = tidy_labels(spectra, merge=merge)
    spectra = tidy_labels(spectra, known=model.classes)
    for new, olds in model.options["merged"].items():
        present = set(map(spelling_key, spectra.labels.tolist()))
        if olds := [old for old in olds if spelling_key(old) in present]:
            spectra = tidy_labels(spectra, merge={new: olds})
    return spectra


def _check_merge(merge: Merge, model: Model) -> None:
    """The model would go on naming a class of its own, and be counted wrong."""
    classes = {spelling_key(name): name for name in model.classes}
    for new, olds in as_lists(merge).items():
        renamed = {spelling_key(old) for old in olds} - {spelling_key(new)}
        if own := sorted(classes[key] for key in renamed & classes.keys()):
            raise BandwiseError(
                f"The model has {listed(own)} among its classes, and never answers '{new}' for it.",
                "Give {} to train or update. Here it only renames other labels.",
                Option("merge"),
            )
