"""Adding samples, classes or another instrument to a model, without its old files."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError
from bandwise.model.model import Model
from bandwise.preprocessing.transfer import instruments_of
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.parallel import cores
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import listed
from bandwise.validation.splits import outer_folds
from bandwise.workflows import preparation
from bandwise.workflows.preparation import Merge
from bandwise.workflows.train import as_lists, default_alpha, fitted_model
from bandwise.workflows.update.changes import changes_between
from bandwise.workflows.update.joining import joined_with, kept_spectra, without


def update(
    model: Model,
    spectra: Spectra | pd.DataFrame,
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
    spectra : Spectra or DataFrame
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
    spectra = preparation.as_spectra(spectra)
    earlier = kept_spectra(model)
    number = len(model.training.history) + 1
    together = joined_with(model, earlier, spectra, number)
    together = preparation.tidy_labels(without(together, exclude), merge=merge)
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
    # Going from one class to several, or back, changes what the limit has to do.
    same_job = (len(model.classes) == 1) == (len(set(modelled.labels)) == 1)
    options = model.options | {
        "alpha": model.options["alpha"] if same_job else default_alpha(modelled),
        "folds": folds if validate else None,
        "across": None,
        "merged": _all_merges(model.options["merged"], as_lists(merge or {})),
    }
    with cores(jobs):
        updated = fitted_model(model.recipe, measured, modelled, options, splits, [], progress)
        if updated.validation:
            updated.changes = changes_between(model, updated, updated.validation, modelled, is_new)
    step = {
        "ancestor_sha256": model.sha256,
        "data": spectra.source,
        "n_spectra": int(np.sum(measured.additions == number)),
        "new_classes": sorted(set(updated.classes) - set(model.classes)),
        "excluded": exclude,
        "merged": as_lists(merge or {}),
        "differed_systematically": systematic,
    }
    updated.intake = replace(updated.intake, converted_from=model.intake.converted_from)
    updated.training = replace(updated.training, history=[*model.training.history, step])
    return updated


def _all_merges(earlier: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
    return earlier | {name: [*earlier.get(name, []), *olds] for name, olds in new.items()}


def _on_the_difference(spectra: LabelledSpectra, is_new: np.ndarray, systematic: bool) -> list[str]:
    if not is_new.any():
        return []
    classes, earlier_classes = set(spectra.labels[is_new]), set(spectra.labels[~is_new])
    if classes.isdisjoint(earlier_classes):
        return [
            "No new sample is of an earlier class, so a difference of the instrument cannot be "
            "separated from one of the material. If the instrument is another one, also add "
            "samples of earlier classes."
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
