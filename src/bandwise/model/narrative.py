"""Validation results in a chemist's words, the same in the terminal and in the report."""

from typing import Any

import numpy as np

from bandwise.errors import Option
from bandwise.model.model import OLD_MODEL, Model
from bandwise.model.results import Challenge, Changes, Validation
from bandwise.utils.wording import counted, listed
from bandwise.validation.permutation import PermutationTest
from bandwise.verdicts.findings import IDENTIFIED, MIXTURE, UNUSABLE


def accuracy_in_words(validation: Validation, name: str = "Held-out accuracy") -> str:
    low, high = validation.interval
    tested = f"{counted(validation.n_spectra)} of {counted(validation.n_groups, 'sample')}"
    found = (
        f"{name}: {validation.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}), on {tested}."
    )
    if validation.one_class:
        return f"{found} So {validation.rejected:.1%} of genuine spectra are rejected."
    missed = f" But {validation.missed_in_words}." if validation.missed_classes else ""
    return f"{found} Balanced over the classes: {validation.balanced_accuracy:.1%}.{missed}"


def verdicts_in_words(validation: Validation) -> str:
    error = validation.error_among_identified
    silent = error is None or validation.one_class
    wrong = "" if silent else f" Of the identified, {error:.1%} were wrong."
    return f"Verdicts: {_shares(validation.shares)}.{wrong}"


def challenge_in_words(challenge: Challenge) -> str:
    passing = challenge.per_class.sort_values(IDENTIFIED, ascending=False, kind="stable")
    about = "about " if challenge.estimated else ""
    text = (
        f"Of a class that the model does not know, {about}{passing[IDENTIFIED].mean():.0%} of the "
        f"spectra pass as a known one (tried with {counted(len(passing), 'class', 'classes')})."
    )
    worst = passing.iloc[0]
    if worst[IDENTIFIED]:
        name, other, share = worst[["class", "passes_as", IDENTIFIED]]
        text += f" Most often '{name}' passes, as '{other}' ({share:.0%})."
    if unusable := challenge.shares[UNUSABLE]:
        text += (
            f" But {unusable:.0%} of these spectra were unusable, so they do not count as a test."
        )
    if challenge.estimated:
        text += f" This is an estimate. To measure it, use {Option('challenge')}."
    return text


def blends_in_words(model: Model) -> str:
    """Which blends are caught, and at what cost in false alarms."""
    if len(model.classes) == 1:
        return (
            "A model of one class does not look for blends, and a blend or a similar material may "
            "pass. To measure how often, test such samples with the command validate."
        )
    if model.identifier.blends is None:
        return OLD_MODEL
    pairs = model.blend_limits.to_numpy()[~np.eye(len(model.classes), dtype=bool)]
    limits = pairs[~np.isnan(pairs)]
    sentences = []
    if len(limits) < len(pairs):
        count = f"{len(pairs) - len(limits):,} of {len(pairs):,}"
        sentences.append(f"For {count} pairs of classes, even a blend of 50% may pass.")
    if len(limits):
        low, high = f"{limits.min():.0%}", f"{limits.max():.0%}"
        share = low if low == high else f"{low} to {high}, depending on the two classes"
        which = "Other blends" if sentences else "Blends"
        sentences.append(f"{which} are detected from an added share of {share}.")
    if model.validation:
        rate = model.validation.shares[MIXTURE]
        sentences.append(f"Of the pure spectra, {rate:.1%} were called a mixture.")
        if rate > 0.07:
            sentences.append("That is high. More samples of each class usually lower it.")
    return " ".join(sentences)


def changes_in_words(changes: Changes, classes: list[str]) -> str:
    """What an update did to the classes, and to the share that is rightly identified."""
    added = sorted(set(classes) - set(changes.classes_before))
    gone = sorted(set(changes.classes_before) - set(classes))
    sentences = [f"Classes: {len(changes.classes_before)} before, {len(classes)} now."]
    sentences += [f"New: {listed(added, 30)}."] if added else []
    sentences += [f"Merged or left out: {listed(gone, 30)}."] if gone else []
    for which, rows in changes.overview.groupby("spectra", sort=False):
        shares = zip(rows["when"], rows[IDENTIFIED], strict=True)
        parts = [f"{share:.0%} {when}" for when, share in shares]
        sentences.append(f"Identified, of the {which} spectra: {', '.join(parts)}.")
    return " ".join(sentences)


def history_in_words(step: dict[str, Any]) -> str:
    """One update of a model."""
    parts = [f"{counted(step['n_spectra'])} from {step['data']}"]
    parts += ["which differed systematically"] if step["differed_systematically"] else []
    for title, key in (("new", "new_classes"), ("left out", "excluded"), ("merged into", "merged")):
        parts += [f"{title} {listed(step[key], 30)}"] if step[key] else []
    return f"{', '.join(parts)}. The model before it had SHA-256 {step['ancestor_sha256']}"


def permutation_in_words(test: PermutationTest) -> str:
    return (
        f"In one round of validating the method alone, the true labels gave {test.accuracy:.1%}. "
        f"With the labels shuffled {counted(len(test.shuffled), 'time')}, the accuracy was "
        f"{test.shuffled.mean():.1%} on average and {test.shuffled.max():.1%} at best "
        f"(p = {test.p_value:.2g}; the least possible is {1 / (len(test.shuffled) + 1):.2g})."
    )


def _shares(shares: dict[str, float]) -> str:
    return ", ".join(f"{share:.1%} {verdict}" for verdict, share in shares.items() if share)
