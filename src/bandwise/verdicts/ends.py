"""Spectra that stop a little short of a model's range, and whether the missing end matters.

No single guess at the end is trusted. Each likely class lends its own, and a spectrum is answered
only if none of them makes it a sample of another class.
"""

from collections.abc import Callable

import numpy as np

from bandwise.linalg.factors import Factors
from bandwise.preprocessing.scatter import snv
from bandwise.utils.chunks import chunks
from bandwise.verdicts.findings import FAR_OUT, SURE, Fault, Findings
from bandwise.verdicts.profiles import Profiles

MOST_MISSING = 0.05
"""The share of the model's points, at both ends together."""
RIVALS = 6
"""How many of the classes that are nearest in the measured part lend their ends."""
CLEARLY_BETTER = 1.0
"""A difference in strangeness."""
SEAM_POINTS = 3
CHUNK_ROWS = 128


class StandIns:
    """Ends for spectra of which only a stretch of the model's `axis` was `measured`."""

    def __init__(
        self, profiles: Profiles, factors: Factors | None, axis: np.ndarray, measured: slice
    ) -> None:
        self.shapes = np.array([np.interp(axis, profiles.axis, mean) for mean in profiles.means])
        self.factors = factors
        self.measured = measured

    def judged(
        self, values: np.ndarray, examine: Callable[[np.ndarray], Findings], undecided: Fault
    ) -> tuple[np.ndarray, Findings]:
        """The rows with the end that suits them best, and what is found in them."""
        batches = chunks(len(values), CHUNK_ROWS)
        parts = [self._judged(values[rows], examine, undecided) for rows in batches]
        completed, findings = zip(*parts, strict=True)
        return np.concatenate(completed), Findings.joined(findings)

    def _judged(
        self, values: np.ndarray, examine: Callable[[np.ndarray], Findings], undecided: Fault
    ) -> tuple[np.ndarray, Findings]:
        # Plain ends keep the classes apart. Adjusted ones suit a model that notices any misfit.
        adjustments = [None, self.factors] if self.factors else [None]
        rivals = self._rivals(values)
        trials = np.concatenate(
            [self._completed(values, codes, factors) for factors in adjustments for codes in rivals]
        )
        found = examine(trials)
        strangeness = found.strangeness.reshape(len(adjustments), len(rivals), len(values))
        labels = found.ranking[:, 0].reshape(strangeness.shape)
        sure = (found.probabilities.max(axis=1) >= SURE).reshape(strangeness.shape)

        # The plain end of its own class comes first: the least strange trial lets too much pass.
        costs = strangeness + np.where(labels == rivals, 0, 2 * CLEARLY_BETTER)
        costs[1:] += CLEARLY_BETTER
        best = costs.reshape(-1, len(values)).argmin(axis=0) * len(values) + np.arange(len(values))
        findings = found[best]

        among_the_best = strangeness <= strangeness.min(axis=1, keepdims=True) + CLEARLY_BETTER
        possible = (strangeness <= 1) | (sure & among_the_best & (findings.strangeness <= FAR_OUT))
        contested = (possible & (labels != findings.ranking[:, 0])).any(axis=(0, 1))
        findings.faults[contested & ~findings.faults.astype(bool)] = undecided
        return trials[best], findings

    def _rivals(self, values: np.ndarray) -> np.ndarray:
        """Ranks x rows: the numbers of the classes, from the nearest on."""
        likeness = snv(self.shapes[:, self.measured]) @ snv(values).T
        return np.argsort(-likeness, axis=0)[:RIVALS]

    def _completed(
        self, values: np.ndarray, codes: np.ndarray, factors: Factors | None
    ) -> np.ndarray:
        """Each row with the ends of the class in `codes`, at its scale and joined to it."""
        shapes = self.shapes[codes]
        shapes -= shapes[:, self.measured].mean(axis=1, keepdims=True)
        scales = values.std(axis=1) / (shapes[:, self.measured].std(axis=1) + 1e-300)
        whole = values.mean(axis=1, keepdims=True) + scales[:, None] * shapes
        if factors:
            whole += _variation(factors, values - whole[:, self.measured], self.measured)
        offsets = values - whole[:, self.measured]
        whole[:, : self.measured.start] += offsets[:, :SEAM_POINTS].mean(axis=1, keepdims=True)
        whole[:, self.measured.stop :] += offsets[:, -SEAM_POINTS:].mean(axis=1, keepdims=True)
        whole[:, self.measured] = values
        return whole


def _variation(factors: Factors, departures: np.ndarray, measured: slice) -> np.ndarray:
    """The variation among the training spectra that best explains the measured departures."""
    loadings = factors.loadings[measured]
    prior = np.diag(1 / np.maximum(factors.reliability, 1e-12) - 1)
    evidence = departures / factors.noise[measured] @ loadings
    scores = np.linalg.lstsq(loadings.T @ loadings + prior, evidence.T)[0]
    return scores.T @ factors.curves[1:]
