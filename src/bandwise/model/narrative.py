"""Validation results in a chemist's words, the same in the terminal and in the report."""

from bandwise.model.results import Challenge, Validation
from bandwise.utils.wording import counted
from bandwise.validation.permutation import PermutationTest


def accuracy_in_words(validation: Validation, name: str = "Held-out accuracy") -> str:
    low, high = validation.interval
    missed = f" But {validation.missed_in_words}." if validation.missed_classes else ""
    return (
        f"{name}: {validation.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}), on "
        f"{counted(validation.n_spectra)} of {counted(validation.n_groups, 'sample')}. "
        f"Balanced over the classes: {validation.balanced_accuracy:.1%}.{missed}"
    )


def verdicts_in_words(validation: Validation) -> str:
    error = validation.error_among_identified
    wrong = "" if error is None else f" Of the identified, {error:.1%} were wrong."
    return f"Verdicts: {_shares(validation.shares)}.{wrong}"


def challenge_in_words(challenge: Challenge) -> str:
    return (
        f"Of {counted(len(challenge.labels))} from classes that the model did not know, which "
        f"ought to be rejected: {_shares(challenge.shares)}."
    )


def permutation_in_words(test: PermutationTest) -> str:
    return (
        f"In one round of validating the method alone, the true labels gave {test.accuracy:.1%}. "
        f"With the labels shuffled {counted(len(test.shuffled), 'time')}, the accuracy was "
        f"{test.shuffled.mean():.1%} on average and {test.shuffled.max():.1%} at best "
        f"(p = {test.p_value:.2g}; the least possible is {1 / (len(test.shuffled) + 1):.2g})."
    )


def _shares(shares: dict[str, float]) -> str:
    return ", ".join(f"{share:.1%} {verdict}" for verdict, share in shares.items() if share)
