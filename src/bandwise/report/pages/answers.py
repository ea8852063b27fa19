"""The plain words with which a report opens."""

from collections.abc import Collection

import numpy as np

from bandwise.model import narrative
from bandwise.model.results import Validation
from bandwise.utils.wording import counted, listed
from bandwise.validation.metrics import Performance
from bandwise.verdicts.findings import IDENTIFIED

NAMED_CONFUSIONS = 3
PER_CLASS = (
    "Sensitivity is the share of a class's spectra that were predicted as that class. Precision "
    "is the share of the predictions of a class that were correct. Specificity is the share of "
    "the other spectra that were not predicted as that class."
)
TO_CHECK = "Which samples should be checked?"


def headlines(validation: Validation | None, name: str) -> dict[str, str]:
    if validation is None:
        return {}
    figures = {
        **accuracy_headline(validation, f"{name.lower()}, 95% interval {interval(validation)}"),
        "of the spectra were identified": f"{validation.shares[IDENTIFIED]:.1%}",
    }
    if validation.error_among_identified is not None:
        figures["of the identified were wrong"] = f"{validation.error_among_identified:.1%}"
    return figures


def accuracy_headline(performance: Performance, meaning: str) -> dict[str, str]:
    """The accuracy, which large classes decide, with the classes that it hides."""
    missed = performance.missed_in_words
    return {f"{meaning}, but {missed}" if missed else meaning: f"{performance.accuracy:.1%}"}


def about(validation: Validation | None, name: str) -> dict[str, str]:
    if validation is None:
        return {}
    _, class_sizes = np.unique(validation.labels, return_counts=True)
    largest = class_sizes.max() / class_sizes.sum()
    return {
        "How accurate is it?": f"{narrative.accuracy_in_words(validation, name)} "
        f"Always answering with the largest class would give {largest:.1%}.",
        "How often does it give an answer?": narrative.verdicts_in_words(validation),
        "Which classes get confused?": confusions(validation),
        TO_CHECK: _suspects(validation),
    }


def interval(performance: Performance) -> str:
    low, high = performance.interval
    return f"{low:.1%} to {high:.1%}"


def cross_validation(folds: int, rounds: int) -> str:
    return (
        f"{folds}-fold cross-validation, stratified, with each sample's replicates kept together; "
        f"{counted(rounds, 'round')}"
    )


def confusions(performance: Performance) -> str:
    counts, classes = performance.confusion.to_numpy(), performance.classes
    errors = counts.copy()
    np.fill_diagonal(errors, 0)
    pairs = np.count_nonzero(errors)
    if not pairs:
        return "No classes were confused."
    totals = counts.sum(axis=1)
    shares = errors / np.maximum(totals, 1)[:, None]
    worst = np.lexsort((-errors.ravel(), -shares.ravel()))[: min(pairs, NAMED_CONFUSIONS)]
    named = [
        f"'{classes[true]}' was predicted as '{classes[taken]}' in "
        f"{shares[true, taken]:.1%} of its tests ({errors[true, taken]:,} of {totals[true]:,})"
        for true, taken in zip(*np.unravel_index(worst, errors.shape), strict=True)
    ]
    rest = pairs - len(named)
    more = f" The confusion matrix shows {counted(int(rest), 'more such pair')}." if rest else ""
    return f"{'; '.join(named)}.{more}"


def counted_by_name(names: Collection[str]) -> str:
    """How many spectra these are. Where replicates share a name, also how many names."""
    n_names = len(set(names))
    samples = f" of {counted(n_names, 'sample')}" if n_names < len(names) else ""
    return f"{counted(len(names))}{samples}"


def _suspects(validation: Validation) -> str:
    suspects = validation.suspects
    if len(suspects):
        return (
            f"{counted_by_name(suspects['name'])} may be mislabelled or faulty: "
            f"{listed(suspects['name'], 5)}. The accuracy includes them all."
        )
    wrong = len(validation.misclassified)
    missed = f" Misclassified at least once: {counted(wrong)}." if wrong else ""
    return f"None looks mislabelled or faulty.{missed}"
