"""From spectra as read to spectra that can be modelled and validated honestly."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.preprocessing.ranges import RangesLike, points_in
from bandwise.spectra import LabelledSpectra, Spectra, kinds
from bandwise.spectra.metadata import label_candidates, spelling_key
from bandwise.spectra.spectra import as_text, is_flat
from bandwise.utils.wording import counted, listed
from bandwise.validation.replicates import settle_groups

Merge = Mapping[str, Sequence[str]]
"""Each new class, and the classes that it replaces."""


def prepare(spectra: Spectra, *, merge: Merge | None = None) -> LabelledSpectra:
    """Spectra with tidy labels and settled groups, in absorbance where their kind allows."""
    spectra = tidy_labels(spectra, merge=merge)
    _check_values(spectra)
    limits.check_training(len(spectra), len(set(spectra.labels.tolist())), spectra.source)
    return _without_lone_samples(settle_groups(kinds.as_absorbance(spectra)))


def narrowed(prepared: LabelledSpectra, ranges: RangesLike, average: bool) -> LabelledSpectra:
    """What is modelled: the spectra or their samples' means, within the ranges."""
    spectra = (prepared.averaged() if average else prepared).at(points_in(prepared.axis, ranges))
    if 2 < len(spectra.axis) < len(prepared.axis):
        refuse_flat(spectra, "the range")
    return spectra


def tidy_labels(
    spectra: Spectra, *, merge: Merge | None = None, known: Sequence[str] = ()
) -> LabelledSpectra:
    """The labelled rows, with one spelling per class: the one in `known`, or else the commonest."""
    if not isinstance(spectra, Spectra):
        raise BandwiseError(
            f"Spectra are needed, not a {type(spectra).__name__}. Make them with bandwise.read "
            "or bandwise.Spectra."
        )
    if spectra.labels is None:
        raise BandwiseError(f"{spectra.source}: {_how_to_label(spectra)}")
    typed = as_text(spectra.labels).tolist()
    spellings: dict[str, list[str]] = {}
    for label, _ in Counter(typed).most_common():
        spellings.setdefault(spelling_key(label), []).append(label)
    classes = {key: " ".join(variants[0].split()) for key, variants in spellings.items()}
    classes |= {key: name for name in known if (key := spelling_key(name)) in classes}
    notes = [
        f"Took {listed(variants)} as one class, '{classes[key]}'."
        for key, variants in spellings.items()
        if key and len(variants) > 1
    ]
    for new, olds in (merge or {}).items():
        olds = [olds] if isinstance(olds, str) else [str(old) for old in olds]
        if missing := [old for old in olds if spelling_key(old) not in classes]:
            raise BandwiseError(
                f"{spectra.source}: there is no class {listed(missing)} to merge. "
                f"The classes are {listed(filter(None, classes.values()), 30)}."
            )
        joined = {classes.get(spelling_key(old)) for old in (*olds, str(new))}
        classes |= {key: str(new) for key, name in classes.items() if name in joined}
        classes[spelling_key(str(new))] = str(new)
        notes.append(f"Merged {listed(olds)} into '{new}'.")
    labels = np.array([classes[spelling_key(label)] for label in typed], dtype=str)
    spectra = LabelledSpectra.of(spectra, labels).noting(*notes)
    if not (blank := labels == "").any():
        return spectra
    if blank.all():
        raise BandwiseError(f"{spectra.source}: every label is blank. Check --label or --labels.")
    return spectra[~blank].noting(
        f"Left out {counted(int(blank.sum()))} with no label: {listed(spectra.names[blank])}."
    )


def _how_to_label(spectra: Spectra) -> str:
    if candidates := label_candidates(spectra.metadata):
        return (
            f"say which column holds the classes, with --label. It could be {listed(candidates)}."
        )
    others = f" (it has {listed(spectra.metadata)})" if spectra.metadata else ""
    return (
        f"no class labels were found. Name a column with --label{others}, keep one folder per "
        "class, or give a sheet of names and labels with --labels."
    )


def refuse_flat(spectra: Spectra, where: str = "the axis") -> None:
    if (flat := is_flat(spectra.values)).any():
        raise BandwiseError(
            f"{spectra.source}: {counted(int(flat.sum()), 'spectrum is', 'spectra are')} flat, "
            f"with one value throughout {where}: {listed(spectra.names[flat])}. Measure again, "
            "or leave out with --exclude."
        )


def _check_values(spectra: LabelledSpectra) -> None:
    refuse_flat(spectra)
    if spectra.kind is None and kinds.look_like_percentages(spectra.values):
        raise BandwiseError(
            f"{spectra.source}: the values look like percentages, and nothing says of what. Give "
            "--kind transmittance or --kind reflectance, or --kind intensity to use them as "
            "they are."
        )


def _without_lone_samples(spectra: LabelledSpectra) -> LabelledSpectra:
    """A class of one sample cannot be both learnt and tested."""
    pairs = dict.fromkeys(zip(spectra.labels.tolist(), spectra.groups.tolist(), strict=True))
    samples = Counter(label for label, _ in pairs)
    lone = [label for label, count in samples.items() if count == 1]
    if len(samples) == 1:
        raise BandwiseError(
            f"{spectra.source}: has only one class, {listed(samples)}. At least two are needed: "
            "add spectra of another class, or check --label."
        )
    if len(samples) - len(lone) < 2:
        raise BandwiseError(
            f"{spectra.source}: two classes with two samples each are needed, and there is only "
            f"one sample of {listed(lone)} (replicates count as one). Add samples, or check "
            "--label and --group."
        )
    if not lone:
        return spectra
    return spectra[~np.isin(spectra.labels, lone)].noting(
        f"Left out each class with only one sample: {listed(lone, 30)}."
    )
