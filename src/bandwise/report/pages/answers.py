"""The plain words with which a report opens."""

import numpy as np

from bandwise.model import narrative
from bandwise.model.results import Validation
from bandwise.utils.wording import counted, listed
from bandwise.validation.metrics import Performance
from bandwise.verdicts.findings import IDENTIFIED

NAMED_CONFUSIONS = 3
PER_CLASS = (
    "Sensitivity is the share of a class that was found, precision the share of the answers "
    "naming it that were right, and specificity the share of the others not taken for it."
)


def headlines(validation: Validation | None, name: str) -> dict[str, str]:
    if validation is None:
        return {}
    error = validation.error_among_identified
    return {
        f"{name.lower()}, 95% interval {interval(validation)}": f"{validation.accuracy:.1%}",
        "of the spectra were identified outright": f"{validation.shares[IDENTIFIED]:.1%}",
    } | ({} if error is None else {"of those were wrong": f"{error:.1%}"})


def about(validation: Validation | None, name: str) -> dict[str, str]:
    if validation is None:
        return {}
    largest = np.unique(validation.labels, return_counts=True)[1].max() / len(validation.labels)
    return {
        "How accurate is it?": f"{narrative.accuracy_in_words(validation, name)} "
        f"Always naming the largest class would score {largest:.1%}.",
        "How sure is it?": narrative.verdicts_in_words(validation),
        "Which classes get confused?": confusions(validation),
        "Which samples should be checked?": _suspects(validation),
    }


def interval(performance: Performance) -> str:
    return "{:.1%} to {:.1%}".format(*performance.interval)


def cross_validation(folds: int, rounds: int) -> str:
    return (
        f"{folds}-fold cross-validation, stratified, with each sample's replicates kept together; "
        f"{counted(rounds, 'round')}"
    )


def confusions(performance: Performance) -> str:
    counts, classes = performance.confusion.to_numpy(), performance.classes
    errors = counts * ~np.eye(len(classes), dtype=bool)
    if not (pairs := np.count_nonzero(errors)):
        return "Every spectrum got its own class."
    commonest = np.argsort(-errors, axis=None, kind="stable")[: min(pairs, NAMED_CONFUSIONS)]
    named = [
        f"'{classes[true]}' was taken for '{classes[taken]}' in "
        f"{errors[true, taken] / counts[true].sum():.1%} of its tests"
        for true, taken in zip(*np.unravel_index(commonest, errors.shape), strict=True)
    ]
    rest = pairs - len(named)
    more = f" The matrix shows {counted(int(rest), 'more such pair')}." if rest else ""
    return f"{'; '.join(named)}.{more}"


def _suspects(validation: Validation) -> str:
    if len(suspects := validation.suspects):
        return (
            f"{counted(len(suspects))} may be mislabelled or faulty: "
            f"{listed(suspects['name'], 5)}. None was removed. The reasons are listed below."
        )
    wrong = len(validation.misclassified)
    missed = f" Those that were ever misclassified ({wrong:,}) are listed below." if wrong else ""
    return f"None looks mislabelled or faulty.{missed}"
