"""Whether a spectrum holds a second class: several filters, averaged by their precision."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bandwise.spectra.binning import binned
from bandwise.verdicts.blends.filters import Estimates, MatchedFilter, Projection
from bandwise.verdicts.findings import IDENTIFIED, Findings

LEAST_SHARE = 0.04
"""No smaller share is reported. An instrument's own changes can look like one."""
LARGEST_ERROR = 0.3
"""Classes whose shares are less certain than this overlap, and a blend of them cannot be seen."""
LARGEST_SHARE = 0.8
"""More of the added class suggests that it is the main one, and no mixture."""
EXPLAINED = 0.8
"""A spectrum is on the line between two classes if that explains this much of its distance."""


class Suspicion(NamedTuple):
    """For each row, the class that is most likely mixed in."""

    added: np.ndarray
    share: np.ndarray
    score: np.ndarray
    """The share in units of its error."""
    on_the_line: np.ndarray
    """Whether the two classes together account for the spectrum."""


@dataclass(frozen=True, eq=False)
class BlendCheck:
    """Arrays over pairs have the main class in rows, and the added class in columns."""

    bin_starts: np.ndarray
    segment_starts: np.ndarray
    projections: list[Projection]
    filters: list[MatchedFilter]
    weights: np.ndarray
    """Views x pairs."""
    errors: np.ndarray
    """The standard deviation of the share in a pure spectrum of the usual residual."""
    usual_log_residuals: np.ndarray
    log_strengths: np.ndarray
    """How much stronger the added class shows in the filters than the main one."""
    doubt_limit: float
    """The score from which a spectrum is not identified."""
    mixture_limit: float
    """The score from which it is a mixture."""
    residual_limit: float
    blend_limits: np.ndarray
    """The share from which nine blends in ten are caught, or NaN if half and half may pass."""

    def applied(
        self,
        findings: Findings,
        values: np.ndarray,
        classes: np.ndarray,
        absent: np.ndarray | None = None,
    ) -> Findings:
        """The findings for corrected spectra, with the mixtures and the doubtful ones marked."""
        added, share, score, on_the_line = self.suspicions(values, findings.ranking[:, 0], absent)
        fits = on_the_line | (findings.strangeness <= 1)
        mixed = (score > self.mixture_limit) & fits & (share <= LARGEST_SHARE)
        disputes = findings.disputes.copy()
        for row in np.flatnonzero((score > self.doubt_limit) & (findings.verdicts == IDENTIFIED)):
            label, other = classes[[findings.ranking[row, 0], added[row]]]
            disputes[row] = f"like '{label}', but it may hold about {share[row]:.0%} of '{other}'"
        return replace(
            findings,
            mixed_with=np.where(mixed, added, -1),
            mixed_share=np.where(mixed, share, np.nan),
            disputes=disputes,
        )

    def estimates(self, values: np.ndarray, main: np.ndarray) -> Estimates:
        """Of all views together, for corrected spectra and the classes that they were taken for."""
        values = binned(values, self.bin_starts)
        shares, log_residuals = np.zeros((2, len(values), len(self.errors)))
        log_distances = np.zeros((len(values), 1))
        for projection, matched, weights in zip(
            self.projections, self.filters, self.weights, strict=True
        ):
            scores = projection(projection.view.of(values, self.segment_starts))
            for code in np.unique(main):
                rows = np.flatnonzero(main == code)
                found = matched.estimates(scores.of_rows(rows), code)
                shares[rows] += weights[code] * found.shares
                log_residuals[rows] += np.log(found.residuals) / len(self.filters)
                log_distances[rows] += np.log(found.distances) / len(self.filters)
        return Estimates(shares, np.exp(log_residuals), np.exp(log_distances))

    def suspicions(
        self, values: np.ndarray, main: np.ndarray, absent: np.ndarray | None = None
    ) -> Suspicion:
        """`absent` gives for each row a class that is not to be suspected."""
        shares, residuals, distances = self.estimates(values, main)
        excess = np.log(residuals) - self.usual_log_residuals[main]
        scores = blend_scores(shares, self.errors[main], excess)
        rows = np.arange(len(main))
        if absent is not None:
            scores[rows, absent] = -np.inf
        added = scores.argmax(axis=1)
        explained = 1 - residuals[rows, added] / distances[:, 0]
        on_the_line = (excess[rows, added] <= self.residual_limit) | (explained >= EXPLAINED)
        seen = np.clip(shares[rows, added], 0.01, 0.95)
        share = weighed_share(seen, -self.log_strengths[main, added])
        return Suspicion(added, share, scores[rows, added], on_the_line)


def blend_scores(shares: np.ndarray, errors: np.ndarray, excess: np.ndarray) -> np.ndarray:
    """Shares in units of their error, which is larger for a spectrum that is odd in other ways too.

    `excess` is the logarithm of its residual over the usual one.
    """
    scores = shares / (errors * np.exp(excess / 2))
    telling = (shares >= LEAST_SHARE) & (errors <= LARGEST_ERROR)
    return np.where(telling, scores, np.minimum(scores, 0))


def weighed_share(share: np.ndarray, log_strength: np.ndarray) -> np.ndarray:
    """What a share becomes if the added class counts exp(`log_strength`) times as much."""
    weighed = share * np.exp(log_strength)
    return weighed / (weighed + 1 - share)
