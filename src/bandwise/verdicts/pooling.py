"""One finding for a sample, from those of its replicates."""

from collections import Counter
from dataclasses import replace

import numpy as np

from bandwise.utils.codes import rows_by_code
from bandwise.verdicts.findings import FAR_OUT, IDENTIFIED, MIXTURE, UNUSABLE, Findings

LARGE_SHARE = 0.25
"""A blend this strong in one replicate is no false alarm."""


def pooled(findings: Findings, samples: np.ndarray, classes: np.ndarray) -> Findings:
    """A row per sample, in order of first appearance. Unusable replicates are passed over."""
    members = rows_by_code(samples)
    result = findings[np.array([rows[0] for rows in members])]
    for sample, rows in enumerate(members):
        usable = rows[findings.verdicts[rows] != UNUSABLE]
        if len(rows) > 1 and len(usable):
            _pool(findings[usable], result, sample, classes)
    return result


def disagreeing(findings: Findings, samples: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """For each sample, whether one of its replicates is clearly something else."""
    usable = findings.verdicts != UNUSABLE
    parts = (findings[rows[usable[rows]]] for rows in rows_by_code(samples))
    return np.array([_disagree(part, classes) for part in parts], dtype=bool)


def _disagree(replicates: Findings, classes: np.ndarray) -> bool:
    if len(replicates.strangeness) < 2:
        return False
    best = int(replicates.probabilities.mean(axis=0).argmax())
    # To a model of means all single spectra are strange, so each is measured from the others.
    strangeness = replicates.strangeness - max(np.median(replicates.strangeness), 0)
    return bool(_disagreement(replace(replicates, strangeness=strangeness), best, classes))


def _pool(replicates: Findings, result: Findings, sample: int, classes: np.ndarray) -> None:
    result.faults[sample] = None
    result.probabilities[sample] = replicates.probabilities.mean(axis=0)
    result.strangeness[sample] = np.median(replicates.strangeness)
    result.differences[sample] = replicates.differences[replicates.strangeness.argmax()]
    best = int(result.probabilities[sample].argmax())
    doubts = [dispute for dispute in replicates.disputes if dispute]
    shared_doubt = doubts[0] if 2 * len(doubts) > len(replicates.disputes) else ""
    result.disputes[sample] = _disagreement(replicates, best, classes) or shared_doubt
    result.mixed_with[sample], result.mixed_share[sample] = _blend(replicates, best)


def _blend(replicates: Findings, best: int) -> tuple[int, float]:
    """The second class and its share, if half of the replicates are blends and none is another."""
    mixed = replicates[replicates.verdicts == MIXTURE]
    if 2 * len(mixed.strangeness) < len(replicates.strangeness) or _another_class(replicates, best):
        return -1, np.nan
    # Near half and half, replicates differ in which of the two classes they call the main one.
    shares = np.zeros(replicates.probabilities.shape[1])
    np.add.at(shares, mixed.ranking[:, 0], 1 - mixed.mixed_share)
    np.add.at(shares, mixed.mixed_with, mixed.mixed_share)
    shares[best] = -1
    return int(shares.argmax()), shares.max() / len(mixed.strangeness)


def _another_class(replicates: Findings, best: int) -> bool:
    return bool(((replicates.verdicts == IDENTIFIED) & (replicates.ranking[:, 0] != best)).any())


def _disagreement(replicates: Findings, best: int, classes: np.ndarray) -> str:
    """Empty unless a replicate is clearly something else. One that is just past a limit is not."""
    labels, verdicts = replicates.ranking[:, 0], replicates.verdicts
    strong_blend = (verdicts == MIXTURE) & (replicates.mixed_share >= LARGE_SHARE)
    far_out = replicates.strangeness > FAR_OUT
    if not (_another_class(replicates, best) or (strong_blend | far_out).any()):
        return ""
    answers = Counter(
        f"'{classes[label]}'" if verdict == IDENTIFIED else verdict
        for label, verdict in zip(labels, verdicts, strict=True)
    )
    counts = ", ".join(f"{count} {answer}" for answer, count in answers.most_common())
    return f"its replicates disagree: {counts}"
