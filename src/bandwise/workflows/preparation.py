"""From spectra as read to spectra that can be modelled and validated honestly."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from bandwise import limits
from bandwise.errors import BandwiseError, Option
from bandwise.io import read
from bandwise.preprocessing.ranges import RangesLike, points_in
from bandwise.spectra import LabelledSpectra, Spectra, kinds
from bandwise.spectra.metadata import label_candidates, spelling_key
from bandwise.spectra.segments import cut_at_splices
from bandwise.spectra.spectra import as_text, is_flat
from bandwise.utils.wording import counted, listed
from bandwise.validation.replicates import settle_groups

Merge = Mapping[str, Sequence[str]]
"""Each new class, and the classes that it replaces."""


FEWEST_OF_ONE_CLASS = 5


def prepare(
    spectra: Spectra | pd.DataFrame, *, merge: Merge | None = None, one_class: bool = False
) -> LabelledSpectra:
    """Spectra with tidy labels and settled groups, in absorbance where their kind allows.

    `one_class` says whether a single class will do.
    """
    labelled = tidy_labels(spectra, merge=merge)
    _check_values(labelled)
    check_size(labelled)
    labelled = labelled.noting(*_doubts_about_labels(labelled))
    absorbance = cut_at_splices(kinds.as_absorbance(labelled))
    return without_lone_samples(settle_groups(absorbance), one_class)


def as_spectra(data: Spectra | pd.DataFrame) -> Spectra:
    """Spectra as they are, and a frame as `read` gives it without options."""
    if isinstance(data, pd.DataFrame):
        return read(data)
    if not isinstance(data, Spectra):
        raise BandwiseError(
            f"Spectra are needed, not a {type(data).__name__}.",
            "Make them with bandwise.read or bandwise.Spectra, or give a DataFrame.",
        )
    return data


def check_size(spectra: LabelledSpectra) -> None:
    limits.check_training(len(spectra), len(set(spectra.labels.tolist())), spectra.source)


def narrowed(prepared: LabelledSpectra, ranges: RangesLike, average: bool) -> LabelledSpectra:
    """What is modelled: the spectra or their samples' means, within the ranges."""
    spectra = (prepared.averaged() if average else prepared).at(points_in(prepared.axis, ranges))
    if 2 < len(spectra.axis) < len(prepared.axis):
        refuse_flat(spectra, "the range")
    return spectra


def tidy_labels(
    spectra: Spectra | pd.DataFrame, *, merge: Merge | None = None, known: Sequence[str] = ()
) -> LabelledSpectra:
    """The labelled rows, with one spelling per class: the one in `known`, or else the commonest."""
    spectra = as_spectra(spectra)
    if spectra.labels is None:
        raise _no_labels(spectra).about(spectra.source)
    typed = as_text(spectra.labels).tolist()
    classes, notes = _spellings(typed, known)
    for new, olds in (merge or {}).items():
        notes.append(_merge(classes, str(new), np.ravel(olds).astype(str).tolist(), spectra.source))
    labels = np.array([classes[spelling_key(label)] for label in typed], dtype=str)
    labelled = LabelledSpectra.of(spectra, labels).noting(*notes)
    blank = labels == ""
    if blank.all():
        options = Option("label"), Option("labels")
        raise BandwiseError(
            "every label is blank.", "Check {} or {}.", *options, source=spectra.source
        )
    if not blank.any():
        return labelled
    return labelled[~blank].noting(
        f"Left out {counted(int(blank.sum()))} with no label: {listed(spectra.names[blank])}."
    )


def _spellings(typed: list[str], known: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Each class by its spelling key, and notes on those that were spelled in several ways."""
    variants: dict[str, list[str]] = {}
    for label, _ in Counter(typed).most_common():
        variants.setdefault(spelling_key(label), []).append(label)
    classes = {key: " ".join(labels[0].split()) for key, labels in variants.items()}
    classes |= {spelling_key(name): name for name in known if spelling_key(name) in classes}
    notes = [
        f"Treated {listed(labels)} as one class, '{classes[key]}'."
        for key, labels in variants.items()
        if key and len(labels) > 1
    ]
    return classes, notes


def _merge(classes: dict[str, str], new: str, olds: list[str], source: str) -> str:
    """Rename the classes in place, and return the note that says so."""
    if missing := [old for old in olds if spelling_key(old) not in classes]:
        raise BandwiseError(
            f"there is no class {listed(missing)} to merge.",
            "Check {}: the classes are {}.",
            Option("merge"),
            listed(filter(None, classes.values()), 30),
            source=source,
        )
    joined = {classes.get(spelling_key(old)) for old in (*olds, new)}
    classes |= {key: new for key, name in classes.items() if name in joined}
    classes[spelling_key(new)] = new
    return f"Merged {listed(olds)} into '{new}'."


def _no_labels(spectra: Spectra) -> BandwiseError:
    if candidates := label_candidates(spectra.metadata):
        remedy = "Name it with {}. It could be {}."
        cause = "it is not clear which column holds the classes."
        return BandwiseError(cause, remedy, Option("label"), listed(candidates))
    others = f" (it has {listed(spectra.metadata)})" if spectra.metadata else ""
    return BandwiseError(
        "no class labels were found.",
        "Name a column with {}{}, keep one folder per class, or give a sheet of names and labels "
        "with {}. A single material needs a label too.",
        Option("label"),
        others,
        Option("labels"),
    )


def refuse_flat(spectra: Spectra, where: str = "the axis") -> None:
    flat = is_flat(spectra.values)
    if flat.any():
        raise BandwiseError(
            f"{counted(int(flat.sum()), 'spectrum is', 'spectra are')} flat, with one value "
            f"throughout {where}: {listed(spectra.names[flat])}.",
            "Measure again, or leave out with {}.",
            Option("exclude"),
            source=spectra.source,
        )


def _check_values(spectra: Spectra) -> None:
    refuse_flat(spectra)
    if spectra.kind is None and kinds.look_like_percentages(spectra.values):
        raise BandwiseError(
            "the values look like percentages, and their kind is not stated.",
            "Give {} or {}, or {} to use them as they are.",
            *(Option("kind", kind) for kind in ("transmittance", "reflectance", "intensity")),
            source=spectra.source,
        )


def without_lone_samples(spectra: LabelledSpectra, one_class: bool) -> LabelledSpectra:
    """A class of one sample cannot be both learnt and tested."""
    pairs = dict.fromkeys(zip(spectra.labels.tolist(), spectra.groups.tolist(), strict=True))
    samples = Counter(label for label, _ in pairs)
    if len(samples) == 1:
        _check_one_class(spectra, one_class)
        return spectra
    lone = [label for label, count in samples.items() if count == 1]
    search = "With one sample of each substance, use search in place of train."
    if len(samples) - len(lone) < 2:
        raise BandwiseError(
            "two classes with two samples each are needed, and there is only one sample of "
            f"{listed(lone)} (replicates count as one).",
            "Add samples, or check {} and {}. {}",
            Option("label"),
            Option("group"),
            search,
            source=spectra.source,
        )
    if not lone:
        return spectra
    return spectra[~np.isin(spectra.labels, lone)].noting(
        f"Left out each class with only one sample: {listed(lone, 30)}. Replicates count as one; "
        f"if they are separate samples, say so with {Option('group')}. {search}"
    )


def _check_one_class(spectra: LabelledSpectra, allowed: bool) -> None:
    name = listed(spectra.labels[:1])
    if not allowed:
        raise BandwiseError(
            f"has only one class, {name}, and this needs two or more.",
            "Add spectra of another class, or check {}. To model one class alone, train with the "
            "default method or SIMCA, and no band selection.",
            Option("label"),
            source=spectra.source,
        )
    count = len(set(spectra.groups.tolist()))
    if count < FEWEST_OF_ONE_CLASS:
        raise BandwiseError(
            f"has only one class, {name}, with {counted(count, 'sample')} (replicates count as "
            f"one). A model of one class needs {FEWEST_OF_ONE_CLASS} or more.",
            "Add samples or another class, or check {} and {}.",
            Option("label"),
            Option("group"),
            source=spectra.source,
        )


def _doubts_about_labels(spectra: LabelledSpectra) -> list[str]:
    """Many classes of two or three spectra are more often samples and their replicates."""
    n_classes = len(set(spectra.labels.tolist()))
    if n_classes < 10 or len(spectra) > 3 * n_classes:
        return []
    return [
        f"There are {n_classes:,} classes among only {counted(len(spectra))}, so the labels may be "
        f"sample ids. If they are, give that column as {Option('group')}, and name the classes "
        f"with {Option('label')}."
    ]
