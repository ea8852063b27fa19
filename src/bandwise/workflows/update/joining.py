"""The spectra that a model holds and some new ones, as one set."""

from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.model.claims import KnownClasses
from bandwise.model.intake import Intake
from bandwise.model.model import Model
from bandwise.model.training_set import held_already, signatures_of
from bandwise.spectra import LabelledSpectra, Spectra, axes
from bandwise.spectra.metadata import spelling_key
from bandwise.spectra.segments import cut_at_splices
from bandwise.spectra.spectra import sample_name
from bandwise.utils.wording import counted, listed, span
from bandwise.validation.replicates import settle_groups
from bandwise.workflows import preparation

LEAST_RANGE = 0.5
"""The share of a model's points that new spectra must cover."""


def kept_spectra(model: Model) -> LabelledSpectra:
    """The spectra that a model holds."""
    if not isinstance(model, Model):
        raise BandwiseError(
            f"A model is needed, not a {type(model).__name__}.", "Open one with bandwise.load."
        )
    if model.training.kept is None:
        raise BandwiseError(
            "This model is from Bandwise 0.1, and does not hold its training spectra.",
            "Train it again from its files once. That model can be updated.",
        )
    return model.training.kept.as_spectra(model.training.source)


def held_and_other(model: Model, names: list[str]) -> tuple[list[str], list[str]]:
    """The names that belong to spectra which the model holds, and the rest."""
    earlier = kept_spectra(model)
    held = [name for name in names if called(earlier, name).any()]
    return held, [name for name in names if name not in held]


def called(spectra: LabelledSpectra, name: str) -> np.ndarray:
    """Which rows have that name, with or without its folders and extension, or group or class."""
    paths = [PurePosixPath(own) for own in spectra.names.tolist()]
    files = [[path.name for path in paths], [path.stem for path in paths]]
    columns = [spectra.names.tolist(), spectra.groups.tolist(), spectra.labels.tolist(), *files]
    key = spelling_key(name.replace("\\", "/"))
    return np.any([[spelling_key(cell) == key for cell in column] for column in columns], axis=0)


def joined_with(
    model: Model, earlier: LabelledSpectra, spectra: Spectra, number: int
) -> LabelledSpectra:
    """The earlier spectra and then the new, on one axis and with one spelling for each class."""
    new = preparation.tidy_labels(spectra, known=model.classes)
    preparation.refuse_flat(new)
    known = KnownClasses(model.classes, model.options["merged"])
    new = cut_at_splices(new.replace(labels=known.spelled(new.labels.tolist()).astype(str)))
    earlier = _on_common_axis(earlier, axes.in_unit(new, earlier.unit))
    named_groups = set(new.groups) | {sample_name(name) for name in new.names.tolist()}
    intake = replace(Intake.of(earlier), converted_from=model.intake.converted_from)
    new = settle_groups(intake.admit(new)).as_addition(number)
    new = new.replace(groups=_own_groups(new, earlier, named_groups, number))

    again = held_already(signatures_of(earlier.values), new.values)
    notes = [*new.notes, *earlier.notes]
    if again.any():
        notes.append(
            f"Left out {counted(int(again.sum()))} that the model already holds: "
            f"{listed(new.names[again])}."
        )
    source = f"{model.training.source}, updated with {spectra.source}"
    files = (*model.training.files, *spectra.files)
    return earlier.followed_by(new[~again]).replace(source=source, files=files, notes=tuple(notes))


def without(spectra: LabelledSpectra, exclude: list[str]) -> LabelledSpectra:
    matches = {name: called(spectra, name) for name in exclude}
    for name, rows in matches.items():
        if not rows.any():
            cause = f"No spectrum, sample or class is called '{name}'."
            raise BandwiseError(cause, "Check {}.", Option("exclude"))
        spectra = spectra.noting(f"Left out '{name}' ({counted(int(rows.sum()))}), as asked.")
    left_out = np.any([np.zeros(len(spectra), dtype=bool), *matches.values()], axis=0)
    if left_out.all():
        raise BandwiseError("Every spectrum is left out.", "Check {}.", Option("exclude"))
    return spectra[~left_out]


def _on_common_axis(earlier: LabelledSpectra, new: LabelledSpectra) -> LabelledSpectra:
    """The earlier spectra where the new ones were measured too, and no finer than those allow."""
    steps = axes.local_steps(earlier.axis)
    covered = axes.within(new.axis, earlier.axis, steps)
    if covered.mean() < LEAST_RANGE:
        raise BandwiseError(
            f"covers {span(new.axis, new.unit)}, which is under half of the model's "
            f"{span(earlier.axis, earlier.unit)}.",
            "Check {}, or train a new model for that range.",
            Option("unit"),
            source=new.source,
        )
    reached = axes.reachable(new.axis, earlier.axis, steps)
    if reached.all():
        return earlier
    if reached.sum() >= 0.9 * covered.sum():
        earlier = earlier.at(np.flatnonzero(reached))
    else:
        new_steps = np.interp(new.axis, earlier.axis, steps)
        shared = axes.reachable(earlier.axis, new.axis, new_steps)
        earlier = axes.resampled(earlier, new.axis[shared], new_steps[shared])
    return earlier.noting(
        f"The new spectra have fewer points, so the model now uses {len(earlier.axis):,}, from "
        f"{span(earlier.axis, earlier.unit)}."
    )


def _own_groups(
    new: LabelledSpectra, earlier: LabelledSpectra, named: set[str], number: int
) -> np.ndarray:
    """A group is an earlier sample if it was named so and is of that class, and not by chance."""
    samples = set(zip(earlier.groups, earlier.labels, strict=True))
    same = {
        group
        for group, label in zip(new.groups, new.labels, strict=True)
        if (group, label) in samples
    }
    by_chance = np.isin(new.groups, list(set(earlier.groups) - (same & named)))
    return np.where(by_chance, np.char.add(new.groups, f" (update {number})"), new.groups)
