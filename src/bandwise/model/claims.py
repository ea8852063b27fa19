"""What samples are claimed to be, and whether their verdicts bear that out."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.spectra.metadata import spelling_key
from bandwise.utils.wording import counted, listed
from bandwise.verdicts.findings import AMBIGUOUS, IDENTIFIED, MIXTURE, UNKNOWN, UNUSABLE

PASS, FAIL = "pass", "fail"


class KnownClasses:
    """A model's classes in any spelling, and by the names of those that were merged into them."""

    def __init__(self, classes: list[str], merged: Mapping[str, Sequence[str]]) -> None:
        self.classes = classes
        self._by_key = {spelling_key(name): name for name in classes}
        for new, olds in reversed(list(merged.items())):
            if name := self._by_key.get(spelling_key(new)):
                self._by_key = dict.fromkeys(map(spelling_key, olds), name) | self._by_key

    def spelled(self, labels: Sequence[str]) -> np.ndarray:
        """As the model spells them. Those that it does not know stay as they are."""
        spellings = {
            label: self._by_key.get(spelling_key(label), label.strip()) for label in set(labels)
        }
        return np.array([spellings[label] for label in labels], dtype=object)

    def claims(self, labels: Sequence[str], claim: str | None) -> np.ndarray:
        """One for each spectrum: `claim`, or else its label, which may be blank."""
        if claim is None and not any(labels) and len(self.classes) == 1:
            claim = self.classes[0]
        claims = self.spelled(labels if claim is None else [str(claim)] * len(labels))
        options = Option("claim"), Option("label"), Option("labels")
        if not claims.any():
            remedy = "Give one class for all with {}, or each sample's own with {} or {}."
            raise BandwiseError("It is not stated what the samples should be.", remedy, *options)
        if strange := sorted(set(claims) - {"", *self.classes}):
            raise BandwiseError(
                f"The model does not know {listed(strange)}, and so cannot verify that claim.",
                "Check {}, {} or {}. It knows {}.",
                *options,
                listed(self.classes, 500),
            )
        return claims


def results_of(answers: pd.DataFrame, claims: np.ndarray) -> pd.DataFrame:
    """`claim`, `result` and `reason`, from the `verdict`, `label` and `reason` of the answers."""
    rows = map(_result, claims, answers["verdict"], answers["label"], answers["reason"])
    results = pd.DataFrame(rows, index=answers.index, columns=["result", "reason"])
    results.insert(0, "claim", [claim or None for claim in claims])
    return results


def _result(claim: str, verdict: str, label: str, reason: str) -> tuple[str, str]:
    if verdict == UNUSABLE:
        return UNUSABLE, reason
    if not claim:
        return UNUSABLE, "it has no label, so there is no claim to verify"
    if verdict == IDENTIFIED and label == claim:
        return PASS, reason
    openings = {
        IDENTIFIED: f"it is '{label}', and not '{claim}'",
        AMBIGUOUS: f"not confirmed as '{claim}': {reason}",
        MIXTURE: f"not pure '{claim}': {reason}",
        UNKNOWN: f"not confirmed as '{claim}': {reason}",
    }
    return FAIL, openings[verdict]


def sample_results(answers: pd.DataFrame, claims: np.ndarray) -> pd.DataFrame:
    """The same for the sample of each row. A sample with several claims fails."""
    samples = answers.filter(regex="^sample_").rename(columns=lambda n: n.removeprefix("sample_"))
    stated = pd.Series(claims, answers.index).mask(claims == "").groupby(answers["sample"])
    results = results_of(samples, stated.transform("first").fillna("").to_numpy(object))
    torn = stated.transform("nunique") > 1
    results.loc[torn, ["result", "reason"]] = FAIL, "its replicates have different labels"
    return results[["result", "reason"]].add_prefix("sample_")


def mismatches(answers: pd.DataFrame, labels: np.ndarray) -> np.ndarray:
    """Which spectra are another class than their label says, or mostly so."""
    named = answers["verdict"].isin([IDENTIFIED, MIXTURE]).to_numpy()
    return named & (labels != "") & (answers["label"].to_numpy(object) != labels)


def mismatch_note(answers: pd.DataFrame, labels: np.ndarray) -> list[str]:
    wrong = mismatches(answers, labels)
    if not wrong.any():
        return []
    rows = zip(answers["name"][wrong], labels[wrong], answers["label"][wrong], strict=True)
    examples = [f"'{name}' is labelled '{label}' and is '{found}'" for name, label, found in rows]
    more = f"; and {len(examples) - 5:,} more" if len(examples) > 5 else ""
    count = counted(len(examples), "label does", "labels do")
    return [f"{count} not match what was identified: {'; '.join(examples[:5])}{more}."]
