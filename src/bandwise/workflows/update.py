"""Adding samples, classes or another instrument to a model, without its old files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.model.claims import KnownClasses
from bandwise.model.intake import Intake
from bandwise.model.model import Model
from bandwise.model.results import Changes, Validation
from bandwise.model.training_set import held_already, signatures_of
from bandwise.preprocessing.transfer import instruments_of
from bandwise.spectra import LabelledSpectra, Spectra, axes
from bandwise.spectra.metadata import spelling_key
from bandwise.spectra.segments import cut_at_splices
from bandwise.spectra.spectra import sample_name
from bandwise.utils.parallel import cores
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import counted, listed, span
from bandwise.validation.replicates import settle_groups
from bandwise.validation.splits import outer_folds
from bandwise.workflows import preparation
from bandwise.workflows.preparation import Merge
from bandwise.workflows.train import as_lists, fitted_model

LEAST_RANGE = 0.5
"""The share of a model's points that new spectra must cover."""


def update(
    model: Model,
    spectra: Spectra,
    validate: bool = True,
    *,
    exclude: Sequence[str] = (),
    merge: Merge | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Model:
    """A new model, from the spectra that `model` holds and some more.

    If the new spectra differ systematically, as another instrument's do, the new model works for
    both. The method and its options stay as they were, and `model` is not changed.

    Parameters
    ----------
    model : Model
    spectra : Spectra
        With labels. A sample that was measured before should have the same group as then.
    validate : bool
        Whether to cross-validate, and to compare the answers before and after in ``changes``.
    exclude : list of str
        Spectra, samples or classes to leave out, earlier or new.
    merge : dict, optional
        Classes to take as one, such as ``{"PE": ["HDPE", "LDPE"]}``.
    jobs : int, optional
        The cores to use. By default all.
    progress : callable, optional
        Called with a stage's name, the steps done and the steps in all.

    Returns
    -------
    Model
    """
    exclude = [exclude] if isinstance(exclude, str) else list(exclude)
    number = len(model.training.history) + 1
    together = _together(model, spectra, number)
    together = preparation.tidy_labels(_without(together, exclude), merge=merge)
    preparation.check_size(together)
    measured = preparation.without_lone_samples(together, model.recipe.takes_one_class)
    modelled = preparation.narrowed(measured, (), model.options["averaged"])
    is_new = modelled.additions == number
    if not (is_new.any() or exclude or merge):
        raise BandwiseError(
            "has nothing to add: the model already holds these spectra, or each is the only "
            "sample of a new class.",
            "Give other samples, and two or more of a new class.",
            source=spectra.source,
        )
    instruments = instruments_of(modelled)
    systematic = not np.isin(instruments[is_new], instruments[~is_new]).all()
    modelled = modelled.noting(*_on_the_difference(modelled, is_new, systematic))

    folds = min(model.options["folds"] or 3, len(set(modelled.groups)))
    splits = outer_folds(modelled, folds, model.recipe.seed, repeated=False) if validate else []
    options = model.options | {
        "folds": folds if validate else None,
        "across": None,
        "merged": _all_merges(model.options["merged"], as_lists(merge or {})),
    }
    with cores(jobs):
        updated = fitted_model(model.recipe, measured, modelled, options, splits, [], progress)
        if updated.validation:
            updated.changes = _changes(model, updated, updated.validation, modelled, is_new)
    step = {
        "ancestor_sha256": model.sha256,
        "data": spectra.source,
        "n_spectra": int(np.sum(measured.additions == number)),
        "new_classes": sorted(set(updated.classes) - set(model.classes)),
        "excluded": exclude,
        "merged": as_lists(merge or {}),
        "differed_systematically": systematic,
    }
    updated.training = replace(updated.training, history=[*model.training.history, step])
    return updated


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


def called(spectra: LabelledSpectra, name: str) -> np.ndarray:
    """Which rows have that name, with or without its folders and extension, or group or class."""
    paths = [PurePosixPath(own) for own in spectra.names.tolist()]
    files = [[path.name for path in paths], [path.stem for path in paths]]
    columns = [spectra.names.tolist(), spectra.groups.tolist(), spectra.labels.tolist(), *files]
    key = spelling_key(name.replace("\\", "/"))
    return np.any([[spelling_key(cell) == key for cell in column] for column in columns], axis=0)


def _together(model: Model, spectra: Spectra, number: int) -> LabelledSpectra:
    """The earlier spectra and then the new, on one axis and with one spelling for each class."""
    earlier = kept_spectra(model)
    new = preparation.tidy_labels(spectra, known=model.classes)
    preparation.refuse_flat(new)
    known = KnownClasses(model.classes, model.options["merged"])
    new = cut_at_splices(new.replace(labels=known.spelled(new.labels.tolist()).astype(str)))
    earlier = _on_common_axis(earlier, axes.in_unit(new, earlier.unit))
    named_groups = set(new.groups) | {sample_name(name) for name in new.names.tolist()}
    new = settle_groups(Intake.of(earlier).admit(new)).as_addition(number)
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


def _without(spectra: LabelledSpectra, exclude: list[str]) -> LabelledSpectra:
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


def _all_merges(earlier: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
    return earlier | {name: [*earlier.get(name, []), *olds] for name, olds in new.items()}


def _on_the_difference(spectra: LabelledSpectra, is_new: np.ndarray, systematic: bool) -> list[str]:
    if not is_new.any():
        return []
    classes, earlier_classes = set(spectra.labels[is_new]), set(spectra.labels[~is_new])
    if classes.isdisjoint(earlier_classes):
        return [
            "No new sample is of an earlier class, so a difference of the instrument cannot be "
            "told from one of the material. If the instrument is another, add such samples too."
        ]
    if not systematic:
        return []
    note = (
        "The new spectra differ systematically from the earlier ones, as those of another "
        "instrument do. The model has learnt that difference, and is meant for both."
    )
    if missing := sorted(earlier_classes - classes):
        note += f" It is not tested for the classes with no new sample: {listed(missing, 30)}."
    return [note]


def _changes(
    model: Model, updated: Model, held_out: Validation, spectra: LabelledSpectra, is_new: np.ndarray
) -> Changes:
    """Before: the old model's validation for the earlier rows, and its answers for the new."""
    blank = {"verdict": "", "label": "", "probability": np.nan, "strangeness": np.nan, "reason": ""}
    answers = pd.DataFrame(blank, index=range(len(spectra)))
    if model.validation:
        earlier = _answers_by_name(model.validation)
        keys = zip(spectra.groups, spectra.names, strict=True)
        found = {row: earlier[key] for row, key in enumerate(keys) if key in earlier}
        if found:
            answers.loc[list(found), ["verdict", "label"]] = list(found.values())
    if is_new.any():
        new_answers = model.identify([spectra[is_new]])[["verdict", "label"]].fillna("")
        answers.loc[is_new, ["verdict", "label"]] = new_answers.to_numpy()
    known = KnownClasses(updated.classes, updated.options["merged"])
    answers["label"] = known.spelled(answers["label"].tolist())
    before = Validation.of_answers(spectra, answers.index.to_numpy(), answers, held_out.one_class)
    return Changes(model.classes, before, held_out[np.argsort(held_out.rows)], is_new)


def _answers_by_name(validation: Validation) -> dict[tuple[Any, Any], tuple[Any, Any]]:
    """The verdict and label of the first round."""
    keys = zip(validation.groups[::-1], validation.names[::-1], strict=True)
    answers = zip(validation.verdicts[::-1], validation.predicted[::-1], strict=True)
    return dict(zip(keys, answers, strict=True))
